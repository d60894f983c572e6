package workflow

import (
	"strconv"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var loopKeys = syntax.Keys{
	{
		Name: "over", Type: syntax.AnyOf{syntax.List{Of: syntax.JSON{}}, syntax.Piped{}},
		Help:  "A list of up to 10,000. The steps read item and index.",
		Label: "List", Example: "${{ trigger.body.items }}", Hint: "The steps inside read item and index.",
	},
	{
		Name: "concurrency", Type: syntax.Number{Min: 1, Max: MaxOpenBranches}, Default: "1",
		Help:  "With over, how many items run at once.",
		Label: "Items at once",
	},
	{Name: "until", Type: syntax.Condition{}, Help: "An expression, evaluated after each pass.", Example: "steps.poll.output.body.done"},
	{
		Name: "max", Type: syntax.Number{Min: 1, Max: MaxLoopItems}, Default: strconv.Itoa(MaxLoopItems),
		Help:  "With until, the most passes before the loop fails.",
		Label: "At most this many times",
	},
	{Name: "steps", Type: syntax.Steps{}, Required: true, Help: "The steps of each item or pass."},
}

var loopVariants = []syntax.Variant{
	{Label: "For each item of a list", Keys: []string{"over", "concurrency"}},
	{Label: "Until a condition holds", Keys: []string{"until", "max"}},
}

var loopStep = &StepKind{
	Key: syntax.Key{
		Name: "loop", Type: syntax.Mapping{Keys: loopKeys, Question: "Repeats", Variants: loopVariants},
		Help:    "Repeats steps, over a list or until a condition holds. The output has each item's last output.",
		Starter: "over:\nsteps: []",
	},
	Card: Card{
		Title: "Loop", Purpose: "Repeat for each item, or until done", Family: FlowFamily,
		Icon: "M17 3l3 3-3 3M4 12V9a3 3 0 0 1 3-3h13M7 21l-3-3 3-3M20 12v3a3 3 0 0 1-3 3H4", Summary: summarizeLoop,
	},
	compile: compileLoop,
	output: func(r *review, step *Step) *expression.Shape {
		return expression.ListShape(r.lastOutput(step.Action.(*Loop)))
	},
}

func summarizeLoop(n document.Node) string {
	switch {
	case n.At("until").Present():
		return "Repeat until " + summary.Brief(n.At("until"))
	case n.At("concurrency").Present():
		return "Each of " + summary.Brief(n.At("over")) + ", " + summary.Brief(n.At("concurrency")) + " at once"
	}
	return "For each of " + summary.Brief(n.At("over"))
}

// Loop runs its steps for each item of Over, or again and again until Until holds.
type Loop struct {
	Steps []*Step
	// Over is nil in a loop with Until.
	Over        *Piped
	Concurrency int
	// Until is evaluated after each pass, and sees that pass's steps.
	Until Condition
	Max   int

	readsPrevious bool
}

func (*Loop) action() {}

// BranchSteps implements Container.
func (l *Loop) BranchSteps() [][]*Step { return [][]*Step{l.Steps} }

func compileLoop(s *scope, n document.Node) Action {
	f := loopKeys.Read(n)
	loop := &Loop{Concurrency: 1}
	switch f.ExactlyOne("over", "until") {
	case "over":
		f.Forbid("to a loop with over", "max")
		over := f.Get("over")
		loop.Over = s.piped(over)
		if loop.Over.items == nil && loop.Over.template == nil {
			over.Errorf(`%s must be a list, or one ${{ }} that gives a list`, over.Name)
		}
		loop.Concurrency = f.Number("concurrency")
	case "until":
		f.Forbid("to a loop with until", "concurrency")
		loop.Max = f.Number("max")
	default:
		loop.Over = &Piped{} // so that each use of item is not reported too
	}

	inner := s.inside()
	inner.loop = loop
	inner.loops++
	loop.Steps = s.steps(f.Get("steps"), inner)
	loop.Until = inner.condition(f.Get("until"))
	if len(loop.Steps) > 0 && loop.readsPrevious {
		last := Last(loop.Steps)
		last.Watched = true
		last.Read = true
	}
	return loop
}
