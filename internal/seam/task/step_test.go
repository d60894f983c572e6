package task_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

type object = map[string]any

var origin = workflow.Origin{Key: "key-1", Depth: 3}

// data is a run's trigger.body, and also its vars.
type data object

func (d data) Root(string) (any, error)         { return object{"body": object(d)}, nil }
func (data) Step(string, string) (any, error)   { return nil, nil }
func (data) Secret(string) (string, bool)       { return "", false }
func (data) Now() time.Time                     { return time.Time{} }
func (data) Zone() *time.Location               { return time.UTC }
func (data) UUID() (string, error)              { return "", nil }
func (data) CallbackURL(string) (string, error) { return "", nil }
func (d data) Var(name string) (string, bool) {
	text, ok := d[name].(string)
	return text, ok
}

// parseStep compiles a workflow of one step, in which $X stands for trigger.body.x piped in.
func parseStep(step string) (*workflow.Workflow, error) {
	step = strings.ReplaceAll(step, "$X", "${{ trigger.body.x }}")
	w, _, err := workflow.Parse("w.yaml", []byte("name: w\nsteps:\n  - id: s\n    "+step))
	return w, err
}

func pipe(t testing.TB, step string, d data) (workflow.Call, error) {
	t.Helper()
	w, err := parseStep(step)
	if err != nil {
		t.Fatal(err)
	}
	return w.Steps[0].Action.(workflow.Task).Call(d, origin)
}

func callOf(t testing.TB, step string, d data) workflow.Call {
	t.Helper()
	call, err := pipe(t, step, d)
	if err == nil {
		err = value.Check(call.Input())
	}
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func expectEqual(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestValidationFindsWhatIsWrongInATaskAsWritten(t *testing.T) {
	for step, want := range map[string]string{
		`email: {subject: s}`:                                         "to",
		`email: {to: [], subject: s}`:                                 "add an address",
		`email: {to: ada, subject: s}`:                                "not a mail address",
		`email: {to: "a@example.com; B <b@example.com>", subject: s}`: "commas between them",
		`email: {to: a@example.com, subject: "a\nb"}`:                 "line break",
		`slack: {url: "ftp://x", text: hi}`:                           "http",
		`lambda: {function: "a b"}`:                                   "not a function's name or ARN",
		`lambda: {function: "arn:aws:sns:eu-west-1:123456789012:a"}`:  "not a function's name or ARN",
		`sqs: {queue: q}`:                                             "body",
		`sqs: {queue: q, body: a, json: 1}`:                           "json",
		`sqs: {queue: q, body: a, delay: 15m1s}`:                      "between 0s and 15m",
		`sqs: {queue: q.fifo, body: a}`:                               "needs a group",
		`sqs: {queue: q.fifo, body: a, group: g, delay: 1s}`:          "FIFO queue",
		`sqs: {queue: q, body: a, dedupe: d}`:                         "only with a FIFO queue",
		`sns: {topic: t, message: a, group: "a b"}`:                   "no space",
		`emit: {source: aws.s3, detail_type: t}`:                      "AWS's own",
		`emit: {source: s, detail_type: ""}`:                          "empty",
		`emit: {source: s, detail_type: t, detail: [1]}`:              "mapping",
	} {
		if _, err := parseStep(step); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", step, err, want)
		}
	}
}

func TestDataThatAServiceCannotTakeFailsTheStepWithoutBeingQuoted(t *testing.T) {
	for _, c := range []struct {
		step string
		x    any
		want string
	}{
		{`email: {to: "$X", subject: s}`, "s3cret@example.com\r\nBcc: b@example.com", "line break"},
		{`email: {to: "$X", subject: s}`, "s3cret@example.com, b@example.com", "use a list"},
		{`email: {to: "$X <ops@example.com>", subject: s}`, "s3cret@example.com, Bob", "use a list"},
		{`email: {to: "$X", subject: s}`, "s3cret", "not a mail address"},
		{`email: {to: "$X", subject: s}`, nil, "trigger.body.x is missing"},
		{`email: {to: "$X", subject: s}`, []any{}, "no address"},
		{`email: {to: "$X", subject: s}`, []any{7}, "a number"},
		{`email: {to: a@example.com, subject: "Hi $X"}`, "s3cret\nBcc: b@example.com", "line break"},
		{`slack: {url: "https://slack.test/x", text: "$X"}`, " ", "empty"},
		{`lambda: {function: "$X"}`, "s3cret/../x", "not a function's name"},
		{`sqs: {queue: "$X", body: a}`, "s3cret.fifo", "needs a group"},
		{`sqs: {queue: "$X", body: a, group: g, delay: 1s}`, "s3cret.fifo", "FIFO queue"},
		{`sqs: {queue: q, body: "$X"}`, "s3cret\x00", "character that SQS refuses"},
		{`sns: {topic: t, message: "$X"}`, "", "empty"},
		{`sns: {topic: t, message: m, subject: "$X"}`, "s3cret\nb", "line break"},
		{`emit: {source: s, detail_type: t, detail: "$X"}`, "s3cret", "must be an object"},
		{`emit: {source: s, detail_type: t, detail: {n: [9223372036854775808]}}`, nil, "64 bits"},
	} {
		_, err := pipe(t, c.step, data{"x": c.x})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s with %q: got %v, want %q", c.step, c.x, err, c.want)
		}
	}
}

func TestEachLimitHoldsAtItsBoundAndRefusesOnePast(t *testing.T) {
	of := func(unit string) func(int) any { return func(n int) any { return strings.Repeat(unit, n) } }
	addresses := func(n int) any {
		list := make([]any, n)
		for i := range list {
			list[i] = "a@example.com"
		}
		return list
	}
	for _, c := range []struct {
		step  string
		x     func(int) any
		bound int
	}{
		{`email: {to: "$X", subject: s}`, addresses, 50},
		{`email: {to: "$X", bcc: b@example.com, subject: s}`, addresses, 49},
		{`email: {to: a@example.com, subject: "$X"}`, of("ü"), 900},
		{`slack: {url: "https://slack.test/x", text: "$X"}`, of("ü"), 40_000},
		{`lambda: {function: f, async: true, payload: "$X"}`, of("a"), 1<<20 - len(`""`)},
		{`lambda: {function: f, payload: "$X"}`, of("a"), value.MaxSize - len(`""`)},
		{`sqs: {queue: q, body: "$X"}`, of("ü"), 1 << 19},
		{`sns: {topic: t, message: "$X"}`, of("a"), 1 << 20},
		{`sns: {topic: t, message: m, subject: "$X"}`, of("ü"), 99},
		{`emit: {source: s, detail_type: "$X"}`, of("a"), 128},
		{`emit: {source: s, detail_type: t, detail: {a: "$X"}}`, of("a"), 1<<20 - 1 - len(`st{"a":""}bide:depth:3bide:key:key-1`)},
	} {
		if _, err := pipe(t, c.step, data{"x": c.x(c.bound)}); err != nil {
			t.Errorf("%s at the bound: %v", c.step, err)
		}
		if _, err := pipe(t, c.step, data{"x": c.x(c.bound + 1)}); !errors.Is(err, value.ErrTooLarge) || !strings.Contains(err.Error(), "limit of") {
			t.Errorf("%s past the bound: got %v", c.step, err)
		}
	}
}

func TestAWorkflowSaysWhetherItSendsMail(t *testing.T) {
	for step, want := range map[string]bool{
		`branch: [{steps: [{id: m, email: {to: a@example.com, subject: s}}]}]`:    true,
		"set: {a: 1}\nsettings: {notify: {on_failure: [{email: a@example.com}]}}": true,
		`set: {a: 1}`: false,
	} {
		if w, err := parseStep(step); err != nil || w.Uses.Mail != want {
			t.Errorf("%s: want %t; error %v", step, want, err)
		}
	}
}
