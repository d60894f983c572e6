package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/expr-lang/expr/ast"
)

// A function is an operation that is given only arguments that fit its params.
// Operators and methods are functions too.
type function struct {
	params   []param
	optional int  // how many of the last params may be left out
	variadic bool // whether the last param may repeat
	run      operation
}

// unchanged is the function that only converts its argument.
func unchanged(p param) function {
	return function{params: []param{p}, run: func(_ *evaluation, args []any) (any, error) { return args[0], nil }}
}

var functions = sync.OnceValue(func() map[string]function {
	all := map[string]function{}
	for _, group := range []map[string]function{textFunctions, numberFunctions, listFunctions, objectFunctions, timeFunctions} {
		maps.Copy(all, group)
	}
	return all
})

func functionNames() []string {
	return slices.Concat(slices.Collect(maps.Keys(functions())), slices.Collect(maps.Keys(predicates)), []string{"callback_url"})
}

func (r *rewriter) call(n *ast.CallNode) ast.Node {
	if method, ok := n.Callee.(*ast.MemberNode); ok {
		return r.method(method, n.Arguments)
	}
	return r.function(n, n.Callee.String(), n.Arguments)
}

func (r *rewriter) function(at ast.Node, name string, args []ast.Node) ast.Node {
	if _, ok := predicates[name]; ok {
		return r.predicate(at, name, args)
	}
	if name == "callback_url" {
		return r.callbackURL(at, args)
	}
	if name == "now" || name == "uuid" {
		r.record(at, Read{Root: name})
	}
	f, ok := functions()[name]
	if !ok {
		return r.fail(at, "unknown function %q; %s", name, nearest(name, functionNames(), "the expressions reference lists them all"))
	}
	return r.apply(at, name+"()", f, args...)
}

func (r *rewriter) callbackURL(at ast.Node, args []ast.Node) ast.Node {
	names := writtenFields(args)
	if len(args) != 1 || len(names) != 1 {
		return r.fail(at, `callback_url() takes one written name, as in callback_url("approval")`)
	}
	r.record(at, Read{Root: "callback_url", Name: names[0]})
	return r.emit(func(ev *evaluation, _ []any) (any, error) {
		if err := ev.spend(parseCost); err != nil {
			return nil, err
		}
		return ev.scope.CallbackURL(names[0])
	})
}

// apply rewrites a call of f with args as the user wrote them.
func (r *rewriter) apply(at ast.Node, name string, f function, args ...ast.Node) ast.Node {
	tooFew := len(args) < len(f.params)-f.optional
	tooMany := len(args) > len(f.params) && !f.variadic
	if tooFew || tooMany {
		return r.fail(at, "%s takes %s, but got %d", name, f.arity(), len(args))
	}
	return r.emit(r.prepare(name, f, args).bind(name, args), r.rewriteAll(args)...)
}

// prepare converts the literals among args, which refuses now what would fail every
// run, such as a misspelt zone. It returns f for these arguments alone.
func (r *rewriter) prepare(name string, f function, args []ast.Node) function {
	params := make([]param, len(args))
	for i, arg := range args {
		params[i] = *f.param(i)
		v, ok := r.literal(arg)
		if !ok {
			continue
		}
		converted, err := params[i].convert(r.literals, v)
		if errors.Is(err, errTooMuchWork) || errors.Is(err, errTooMuchMemory) {
			r.fail(arg, "the document's patterns together are past the limit of what may be compiled; use fewer or simpler ones")
		} else if err != nil {
			r.fail(arg, "%v", params[i].explain(err, name, nil, v))
		} else if params[i].once {
			params[i].convert = func(*evaluation, any) (any, error) { return converted, nil }
		}
	}
	return function{params: params, run: f.run}
}

// anywhere is the Scope in which literals are checked, which needs only a zone.
type anywhere struct{ Scope }

func (anywhere) Zone() *time.Location { return time.UTC }

// bind returns f as an operation whose errors name the arguments as written.
func (f function) bind(name string, written []ast.Node) operation {
	return func(ev *evaluation, args []any) (_ any, err error) {
		for i, arg := range args {
			if args[i], err = f.param(i).convert(ev, arg); err != nil {
				return nil, f.param(i).explain(err, name, written[i], arg)
			}
		}
		result, err := f.run(ev, args)
		if err != nil {
			return nil, err
		}
		if t, ok := result.(time.Time); ok && (t.UTC().Year() < 0 || t.UTC().Year() > 9999) {
			return nil, fmt.Errorf("the result of %s is not between the years 0 and 9999", name)
		}
		return result, nil
	}
}

func (f function) param(i int) *param {
	return &f.params[min(i, len(f.params)-1)]
}

func (f function) arity() string {
	count := strconv.Itoa(len(f.params) - f.optional)
	switch {
	case f.variadic:
		count += " or more"
	case f.optional > 0:
		count += " to " + strconv.Itoa(len(f.params))
	case count == "1":
		return "1 argument"
	}
	return count + " arguments"
}
