package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"

	"bide/internal/base/value"
)

const compareHint = `compare it, as in x != null or x == "yes"`

// A param is what a function takes in one position. Its convert checks an argument,
// gives it the Go type that the function expects, and pays for going through it.
type param struct {
	want    string
	convert func(ev *evaluation, v any) (any, error)
	hint    string
	// once says that a literal argument is converted when it is compiled, and not again.
	once bool
}

// errWrongKind is convert's answer to an argument of another type.
var errWrongKind = errors.New("wrong kind of argument")

var (
	anything = param{convert: func(_ *evaluation, v any) (any, error) { return v, nil }}

	aValue = param{want: "a value", convert: func(_ *evaluation, v any) (any, error) {
		return accept(v, v != nil)
	}}
	aCondition = param{want: "true or false", hint: compareHint, convert: func(_ *evaluation, v any) (any, error) {
		holds, ok := v.(bool)
		return accept(holds, ok || v == nil)
	}}
	aNumber = param{want: "a number", hint: "convert it with int() or float()", convert: func(ev *evaluation, v any) (any, error) {
		if n, ok := v.(json.Number); ok {
			return v, ev.spend(len(n) * decodeCost)
		}
		return accept(v, value.IsNumber(v))
	}}
	anInteger = param{want: "a whole number", hint: "convert it with int()", convert: func(_ *evaluation, v any) (any, error) {
		if isBigInteger(v) {
			return nil, errPast64Bits
		}
		return accept(v, is[int](v))
	}}
	aText = typed("text", "convert it with string()", func(ev *evaluation, s string) error {
		return ev.spend(len(s) * scanCost)
	})
	aKey  = param{convert: func(ev *evaluation, v any) (any, error) { return ev.key(v) }}
	aList = typed("a list", "", func(*evaluation, []any) error { return nil })
	// aListToCopy is for a function that builds something of the list's size.
	aListToCopy = typed("a list", "", func(ev *evaluation, list []any) error {
		return ev.allocate(listBytes(len(list)))
	})
	anObjectToCopy = typed("an object", "", (*evaluation).copying)
)

// isBigInteger reports whether v is a whole number that no int can hold.
func isBigInteger(v any) bool {
	return is[json.Number](v) && value.DigitsOf(v).IsWhole()
}

func typed[T any](want, hint string, pay func(*evaluation, T) error) param {
	return param{want: want, hint: hint, convert: func(ev *evaluation, v any) (any, error) {
		arg, ok := v.(T)
		if !ok {
			return nil, errWrongKind
		}
		return v, pay(ev, arg)
	}}
}

func accept[T any](v T, ok bool) (any, error) {
	if !ok {
		return nil, errWrongKind
	}
	return v, nil
}

// explain turns convert's error into one that names the function and, if it is a
// path, the argument as the user wrote it.
func (p param) explain(err error, name string, written ast.Node, got any) error {
	if !errors.Is(err, errWrongKind) {
		return err
	}
	subject := "got"
	if path := pathText(written); path != "" {
		subject = path + " is"
	}
	found, hint := kind(got), p.hint
	if got == nil {
		found, hint = "missing or null", "supply a default with ??"
		if subject == "got" {
			found = "null"
		}
	} else if n, ok := got.(json.Number); ok && p.want == anInteger.want {
		found = fmt.Sprintf("%.40s", n)
	}
	return errors.New(strings.TrimSuffix(fmt.Sprintf("%s needs %s, but %s %s; %s", name, p.want, subject, found, hint), "; "))
}

// pathText returns node as written if it is a name with accesses, and else nothing.
func pathText(node ast.Node) string {
	switch base, _ := splitPath(node); base.(type) {
	case *ast.IdentifierNode, *ast.PointerNode:
		return node.String()
	}
	return ""
}
