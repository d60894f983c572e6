package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

var idPattern = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// IDKey declares a step's id.
var IDKey = syntax.Key{
	Name: "id", Type: syntax.Name{Pattern: idPattern}, Required: true,
	Help: "a-z, 0-9 and _, unique in the workflow. Later steps read steps.ID.",
	Hint: "Later steps read its result as steps.ID.output.",
}

// CommonStepKeys declares what a step of any kind may have.
var CommonStepKeys = syntax.Keys{
	{
		Name: "if", Type: syntax.Condition{},
		Help:  "An expression. The step is skipped unless it holds.",
		Label: "Run only if", Example: "trigger.body.total > 100",
	},
	{
		Name: "needs", Type: syntax.Texts,
		Help:    "The ids of earlier steps whose failure makes this one skip.",
		Example: "[charge, reserve]", Hint: "It is skipped if one of these steps failed.",
	},
	{
		Name: "optional", Type: syntax.Flag{}, Default: "false",
		Help: "Whether the run goes on and can succeed if this step fails.",
		Hint: "If so, its failure does not fail the run.",
	},
}

// TaskStepKeys declares what only a task may have.
var TaskStepKeys = syntax.Keys{
	{
		// The span ends a minute short of a Lambda's longest invocation.
		Name: "timeout", Type: syntax.Duration{Span: document.Span{Shortest: "1ms", Longest: "14m"}}, Default: "30s",
		Help:  "For a task, the longest time of each attempt.",
		Label: "Timeout of an attempt",
	},
	{
		Name: "retry", Type: retryType,
		Help:  "For a task, in place of settings.retry.",
		Label: "Retry for", Example: "As in the settings", Hint: "A period up to " + RetryPeriodSpan.Longest + ", or never. Or give a count and an interval.",
	},
}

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
	// Feeds lists the tasks and calls, and RunOutput, that the values of a set or record step, or the list of a loop, can reach.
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
		c.stepCount++
		if c.stepCount == MaxSteps+1 {
			item.Errorf("the workflow has more steps than the limit of %d; move some to a workflow of their own, and call it", MaxSteps)
		}
		steps = append(steps, c.step(item, outer))
	}
	return steps
}

func (c *compiler) step(n document.Node, outer *scope) *Step {
	step := &Step{Parent: outer.step, Loops: outer.loops}
	if id := n.Field("id"); id.Present() {
		c.name(step, id)
		n = n.Named("step " + cmp.Or(step.ID, "without an id"))
	}
	f := StepKeys.Read(n)

	s := outer.forStep(step)
	step.Optional = f.Flag("optional")
	step.If = s.condition(f.Get("if"))
	for _, item := range f.Get("needs").OneOrMany() {
		if id, ok := item.Text(); ok {
			s.relies.add(s.watch(id, item, -1))
		}
	}
	step.Kind = f.ExactlyOne(stepKindKeys.Names()...)
	if kind := StepKindNamed(step.Kind); kind != nil {
		step.Action = kind.action(s, f.Get(step.Kind))
		step.Gate = gateOf(step.Action)
		if kind.IsTask() {
			c.attempts(step, f)
		} else {
			forbidAttempts(step, f)
		}
		c.review.addStep(step, f.Get(step.Kind))
		if kind.IsTask() || step.Kind == "call" {
			noteFeeds(step)
		}
	}
	outer.visible[step.ID] = true
	return step
}

// name gives a step its id, and reports one that is taken.
func (c *compiler) name(step *Step, id document.Node) {
	step.ID = id.Named("a step's id").Matching(idPattern, "1 to 64 of a-z, 0-9 and _")
	if first, taken := c.declared[step.ID]; taken && step.ID != "" {
		id.Errorf("the id %q is already used on line %d; each step needs its own", step.ID, first.Line())
	}
	c.declared[step.ID] = id
	c.workflow.ByID[step.ID] = step
}

// attempts settles how often and how long a task is tried.
func (c *compiler) attempts(step *Step, f syntax.Fields) {
	inherited := c.workflow.Settings.Retry
	if step.Optional {
		inherited = Retry{}
	}
	step.Retry = compileRetry(f.Get("retry"), inherited)
	step.Timeout = f.Duration("timeout")
}

// forbidAttempts reports the keys of a task on a step that is none.
func forbidAttempts(step *Step, f syntax.Fields) {
	for _, key := range TaskStepKeys.Names() {
		if step.Kind == "wait" && key == "timeout" && f.Has(key) {
			f.Get(key).Errorf("%s belongs inside wait; indent it", f.Get(key).Name)
		} else {
			f.Forbid("to a "+step.Kind+" step, only to a task", key)
		}
	}
}

func (r *Reliance) add(step *Step) {
	if step != nil && !slices.Contains(r.Steps, step) {
		r.Steps = append(r.Steps, step)
	}
}

// Last returns the last step of a list, whose output stands for the list's.
func Last(steps []*Step) *Step { return steps[len(steps)-1] }
