// Package expression compiles and evaluates conditions and piped text.
//
// The language is expr's, and expr parses and runs it. In between, the tree is
// rewritten so that every operator, access and function is a call into this
// package, which is where null, numbers, time and cost get Bide's rules.
//
// While an expression runs, a value is a JSON value (see package value), a
// time.Time, a time.Duration or a zone, at any depth.
package expression

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"bide/internal/base/value"
)

// Scope is all that an expression can see. Its values are JSON values, and are
// never changed. Its errors come back wrapped from the evaluation that met them.
type Scope interface {
	// Root returns trigger, run, item, index, previous or record. It is called only
	// when evaluation gets there, and perhaps many times.
	Root(name string) (any, error)
	// Step returns the status, output or error of a step.
	Step(id, field string) (any, error)
	Secret(name string) (string, bool)
	Var(name string) (string, bool)
	// Now is the only clock.
	Now() time.Time
	// Zone is where local times are read.
	Zone() *time.Location
	CallbackURL(name string) (string, error)
	// UUID returns another one each time.
	UUID() (string, error)
}

// Read is one place where an expression looks into its Scope.
type Read struct {
	// Root is trigger, steps, run, secrets, vars, item, index, previous or record,
	// or now, uuid or callback_url for a call of that function.
	Root string
	// Name is the step's id, or the name of the secret, var or callback. For other
	// roots it is the first field, if that is written literally.
	Name string
	// Field is a step's status, output or error, or empty for the whole step.
	Field string
	// Path has the fields that are written after Field, each followed by a NUL.
	Path string
	// Defaulted is true anywhere on the left of a ??.
	Defaulted bool
	// Offset counts characters from the start of the string that was compiled.
	Offset int
}

// Error says why a string does not compile. Offset counts characters from its start.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Expression is a compiled expression. It is safe for concurrent use.
type Expression struct {
	source  string
	program *vm.Program
	reads   []Read
}

// Compile compiles an expression that is bare or in one ${{ }}. Its error is an *Error.
func Compile(src string) (*Expression, error) { return new(Compiler).Expression(src) }

// Expression is Compile within the document's budget.
func (c *Compiler) Expression(src string) (*Expression, error) {
	trimmed := strings.TrimLeftFunc(src, unicode.IsSpace)
	if !strings.HasPrefix(trimmed, opening) {
		return c.compile(src, 0)
	}
	start := len(src) - len(trimmed)
	e, rest, err := c.compilePiped(trimmed, utf8.RuneCountInString(src[:start]))
	if err != nil {
		return nil, err
	}
	rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	if rest != "" {
		return nil, errorAt(utf8.RuneCountInString(src[:len(src)-len(rest)]), mixedForms)
	}
	return e, nil
}

// Source is the expression's text, without any ${{ }} around it.
func (e *Expression) Source() string { return e.source }

// Reads lists what e looks at, in the order written. The caller must not change it.
func (e *Expression) Reads() []Read { return e.reads }

// Value evaluates e to a JSON value within the limits of value.Check.
func (e *Expression) Value(s Scope) (any, error) {
	ev := &evaluation{scope: s}
	v, err := e.run(ev)
	if err != nil {
		return nil, err
	}
	if v == (absent{}) {
		return nil, cmp.Or(ev.meter(), ErrAbsent)
	}
	v, _, err = ev.toJSON(v)
	if err = cmp.Or(err, ev.meter()); err != nil {
		return nil, e.failure(err)
	}
	return v, nil
}

// Holds evaluates e as a condition, in which null is false.
func (e *Expression) Holds(s Scope) (bool, error) {
	v, err := e.run(&evaluation{scope: s})
	if err != nil {
		return false, err
	}
	holds, ok := v.(bool)
	if !ok && v != nil {
		return false, fmt.Errorf("the condition %s is %s, not true or false; %s", e.label(), kind(v), compareHint)
	}
	return holds, nil
}

func (e *Expression) run(ev *evaluation) (any, error) {
	// The evaluation keeps the budget, since expr's would miss most of the cost.
	machine := vm.VM{MemoryBudget: math.MaxUint}
	v, err := machine.Run(e.program, ev)
	err = cmp.Or(err, ev.meter())
	if err == nil {
		return v, nil
	}
	if located, ok := errors.AsType[*file.Error](err); ok && located.Prev != nil {
		err = located.Prev
	}
	return nil, e.failure(err)
}

func (e *Expression) failure(err error) error {
	return fmt.Errorf("%w (in %s)", err, e.label())
}

// label is e's source on one short line.
func (e *Expression) label() string {
	const longest = 120
	line := []rune(strings.Join(strings.Fields(e.source), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}

// kind names the type of v for a message.
func kind(v any) string {
	switch v.(type) {
	case time.Time:
		return "a time"
	case time.Duration:
		return "a duration"
	case zone:
		return "a time zone"
	}
	return value.Kind(v)
}
