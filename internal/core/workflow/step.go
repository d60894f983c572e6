package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// DefaultTimeout bounds an attempt of a task that sets no timeout.
const DefaultTimeout = 30 * time.Second

// timeoutSpan ends a minute short of a Lambda's longest invocation.
var timeoutSpan = document.Span{Shortest: "1ms", Longest: "14m"}

var idPattern = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// Step is one compiled step.
type Step struct {
	ID string
	// Kind is the step's key in the document: "http".
	Kind     string
	Action   Action
	If       Condition
	Optional bool
	Gate     Gate
	// Retry and Timeout are those in force for a task, defaults filled in.
	Retry   Retry
	Timeout time.Duration

	// Relies is what must not have failed for the step to run.
	Relies Reliance
	// Parent is the container that holds the step, if any.
	Parent *Step
	// Loops counts the loops around the step.
	Loops int
	// Watched says that a later step looks at how this one ended, and Read that it reads its output or error.
	Watched, Read bool
	// Varies says that it uses now() or uuid(), other than in a condition.
	Varies bool
	// Feeds lists the tasks and calls that the values of a set step can reach.
	Feeds []string

	// sources lists the steps whose data it reads, other than in a condition.
	sources []*Step
}

// Action is what a step does: a Task, or one of the pointer types of this package.
type Action interface {
	action()
}

// Task is an action on the outside world, made in attempts that can be retried.
type Task interface {
	Action
	// Call pipes the data in, and refuses what is past the task's limits.
	Call(s expression.Scope, origin Origin) (Call, error)
}

// Container is an action that holds steps.
type Container interface {
	Action
	// Lanes returns each list of steps inside.
	Lanes() [][]*Step
}

// Condition is an optional `if`.
type Condition struct {
	// Expression is nil if there is no condition.
	Expression *expression.Expression
	Relies     Reliance
	// ReadsSteps says that its result may change when an earlier step runs again.
	ReadsSteps bool
	// Examines lists the steps whose status or error it reads.
	Examines []string
}

// Reliance is what an expression cannot do without.
type Reliance struct {
	Steps []*Step
	// Previous stands for the last step of the loop's previous item.
	Previous bool
}

type kind struct {
	key     string
	compile func(*scope, document.Node) Action
}

// kinds is a function because containers, which it lists, refer back to it.
func kinds() []kind {
	return []kind{
		{"http", compileHTTP},
		{"email", compileEmail},
		{"slack", compileSlack},
		{"lambda", compileLambda},
		{"sqs", compileSQS},
		{"sns", compileSNS},
		{"emit", compileEmit},
		{"record", compileRecord},
		{"signal", compileSignal},
		{"set", compileSet},
		{"wait", compileWait},
		{"branch", compileBranch},
		{"loop", compileLoop},
		{"parallel", compileParallel},
		{"call", compileChild},
		{"respond", compileRespond},
		{"end", compileEnd},
	}
}

// steps compiles a list of steps. Each one that a later step may see is added to the scope.
func (c *compiler) steps(n document.Node, outer *scope) []*Step {
	items := n.List()
	if len(items) == 0 && (n.IsList() || n.IsNull()) {
		n.Errorf("%s is empty; add at least one step", n.Name)
	}
	if outer.depth > MaxNesting && n.Present() {
		n.Errorf("%s is nested %d deep, past the limit of %d; move some steps to a workflow of their own, and call it", n.Name, outer.depth, MaxNesting)
		return nil
	}
	var steps []*Step
	for _, item := range items {
		if c.stepCount++; c.stepCount == MaxSteps+1 {
			item.Errorf("the workflow has more steps than the limit of %d; move some to a workflow of their own, and call it", MaxSteps)
		}
		steps = append(steps, c.step(item, outer))
	}
	return steps
}

func (c *compiler) step(n document.Node, outer *scope) *Step {
	step := &Step{Parent: outer.step, Loops: outer.loops}
	if id := n.Field("id"); id.Present() {
		step.ID = id.Named("a step's id").Matching(idPattern, "1 to 64 of a-z, 0-9 and _")
		if first, taken := c.declared[step.ID]; taken && step.ID != "" {
			id.Errorf("the id %q is already used on line %d; each step needs its own", step.ID, first.Line())
		}
		c.declared[step.ID], c.workflow.ByID[step.ID] = id, step
		n = n.Named("step " + cmp.Or(step.ID, "without an id"))
	}

	all := kinds()
	keys := make([]string, len(all))
	for i, k := range all {
		keys[i] = k.key
	}
	f := n.Fields(append([]string{"id", "if", "needs", "optional", "retry", "timeout"}, keys...)...)
	f.Require("id")

	s := outer.forStep(step)
	step.Optional = f.Get("optional").Bool(false)
	step.If = s.condition(f.Get("if"))
	for _, item := range f.Get("needs").OneOrMany() {
		if id, ok := item.Text(); ok {
			s.relies.add(s.watch(id, item, -1))
		}
	}
	if step.Kind = f.ExactlyOne(keys...); step.Kind != "" {
		step.Action = all[slices.Index(keys, step.Kind)].compile(s, f.Get(step.Kind))
		step.Gate = gateOf(step.Action)
		c.attempts(step, f)
		c.review.addStep(step, f.Get(step.Kind))
		if _, isTask := step.Action.(Task); isTask || step.Kind == "call" {
			noteFeeds(step)
		}
	}
	outer.visible[step.ID] = true
	return step
}

// attempts settles how often and how long a task is tried.
func (c *compiler) attempts(step *Step, f document.Fields) {
	if _, isTask := step.Action.(Task); !isTask {
		context := "to a " + step.Kind + " step, only to a task"
		if step.Kind == "wait" && f.Has("timeout") {
			f.Get("timeout").Errorf("%s belongs inside wait; indent it", f.Get("timeout").Name)
		} else {
			f.Forbid(context, "timeout")
		}
		f.Forbid(context, "retry")
		return
	}
	inherited := c.workflow.Settings.Retry
	if step.Optional {
		inherited = Retry{}
	}
	step.Retry = compileRetry(f.Get("retry"), inherited)
	step.Timeout = f.Get("timeout").Duration(timeoutSpan, DefaultTimeout)
}

func (r *Reliance) add(step *Step) {
	if step != nil && !slices.Contains(r.Steps, step) {
		r.Steps = append(r.Steps, step)
	}
}

// Last returns the last step of a list, whose output stands for the list's.
func Last(steps []*Step) *Step { return steps[len(steps)-1] }
