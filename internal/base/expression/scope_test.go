package expression_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/expr-lang/expr/file"

	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/base/value"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	berlin       = must(times.LoadZone("Europe/Berlin"))
	errStoreDown = errors.New("the store is down")
)

// scope has one step, fetch, and fails to load record and any other step.
type scope struct {
	trigger any
	vars    map[string]string
}

func withBody(body any) *scope {
	return &scope{trigger: map[string]any{"body": body}, vars: map[string]string{"REGION": "eu"}}
}

const orderJSON = `{
	"id": 9007199254740993, "huge": 123456789012345678901234567890, "n": 4500000.0, "price": 2.5, "name": "Köln & <co>",
	"ok": true, "nothing": null, "digits": "12", "at": "2027-03-27T12:00:00+01:00", "note": "${{ secrets.KEY }}",
	"items": [{"sku": "b", "qty": 2, "gift": true}, {"sku": "a", "qty": 1}, {"sku": "c", "qty": 2}]
}`

var order = withBody(must(value.Decode([]byte(orderJSON))))

func (s *scope) Root(name string) (any, error) {
	switch name {
	case "trigger":
		return s.trigger, nil
	case "run":
		return map[string]any{"id": "r1", "workflow": "w", "version": 3}, nil
	case "record":
		return nil, errStoreDown
	}
	return nil, nil
}

func (*scope) Step(id, field string) (any, error) {
	if id != "fetch" {
		return nil, errStoreDown
	}
	return map[string]any{"status": "succeeded", "output": map[string]any{"status": 200}}[field], nil
}

func (*scope) Secret(name string) (string, bool) { return "k3y/+x9", name == "KEY" }
func (*scope) Now() time.Time                    { return time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC) }
func (*scope) Zone() *time.Location              { return berlin }

func (s *scope) Var(name string) (string, bool) {
	v, ok := s.vars[name]
	return v, ok
}

func (*scope) CallbackURL(name string) (string, error) { return "https://bide.test/c/" + name, nil }

// expand takes b. as short for trigger.body.
func expand(src string) string {
	return strings.ReplaceAll(src, "b.", "trigger.body.")
}

func evaluate(src string, s expression.Scope) (any, error) {
	e, err := expression.Compile(expand(src))
	if err != nil {
		return nil, err
	}
	return e.Value(s)
}

// wantValues checks that each expression gives that JSON for the order.
func wantValues(t *testing.T, cases map[string]string) {
	t.Helper()
	for src, want := range cases {
		v, err := evaluate(src, order)
		if got := string(must(value.Encode(v))); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", src, got, err, want)
		}
	}
}

// wantErrors checks that each expression fails for the order with those words.
func wantErrors(t *testing.T, cases map[string]string) {
	t.Helper()
	for src, want := range cases {
		_, err := evaluate(src, order)
		wantError(t, src, err, want)
	}
}

func wantError(t *testing.T, src string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%.200s\n got error %v\nwant one line with %q", src, err, want)
	}
}

// panicked reports whether err is a panic that expr's machine recovered from.
func panicked(err error) bool {
	_, inGo := errors.AsType[runtime.Error](err)
	_, inExpr := errors.AsType[*file.Error](err)
	return inGo || inExpr
}

func (*scope) UUID() (string, error) { return "3f2b8c1e-7a54-4d09-9b6e-0c5d1a8e4f72", nil }
