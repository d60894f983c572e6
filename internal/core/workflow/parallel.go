package workflow

import (
	"fmt"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

var parallelBranchKeys = syntax.Keys{
	{Name: "steps", Type: syntax.Steps{}, Required: true, Help: "The steps of this branch."},
}

var parallelKeys = syntax.Keys{
	{
		Name: "first", Type: syntax.Flag{}, Default: "false",
		Help:  "Whether the first branch to succeed wins and cancels the others. The output has winner.",
		Label: "The first to succeed wins", Hint: "If so, the others are cancelled.",
	},
	{Name: "branches", Type: syntax.List{Of: syntax.Mapping{Keys: parallelBranchKeys}, NonEmpty: true}, Required: true, Help: "The lists of steps."},
}

var parallelStep = &StepKind{
	Key: syntax.Key{
		Name: "parallel", Type: syntax.Mapping{Keys: parallelKeys},
		Help:    "Runs lists of steps side by side.",
		Starter: "branches:\n  - steps: []\n  - steps: []",
	},
	Card: Card{
		Title: "Parallel", Purpose: "Run branches side by side", Family: FlowFamily,
		Icon: "M3 5h18M6 5v15M12 5v15M18 5v15", Summary: summarizeParallel,
	},
	compile: compileParallel,
	output:  parallelOutput,
}

func summarizeParallel(n document.Node) string {
	if first := n.At("first"); first.IsBool() && first.Flag() {
		return fmt.Sprintf("First of %d to succeed wins", n.At("branches").Len())
	}
	return fmt.Sprintf("Run %d side by side", n.At("branches").Len())
}

func parallelOutput(_ *review, step *Step) *expression.Shape {
	if !step.Action.(*Parallel).First {
		return innerOutput
	}
	return expression.ObjectShape(shapeKeys{"winner": expression.NumberShape}).Advising("for more, read the output of a step inside it")
}

// Parallel runs its branches side by side.
type Parallel struct {
	Branches [][]*Step
	// First makes it a race, which the first branch to succeed wins.
	First bool
}

func (*Parallel) action() {}

// BranchSteps implements Container.
func (p *Parallel) BranchSteps() [][]*Step { return p.Branches }

func compileParallel(s *scope, n document.Node) Action {
	f := parallelKeys.Read(n)
	parallel := &Parallel{First: f.Flag("first")}
	list := f.Get("branches")
	branches := list.List()
	if (list.IsList() || list.IsNull()) && (len(branches) < 1 || len(branches) > MaxOpenBranches) {
		list.Errorf("%s has %d branches, but it must have between 1 and %d", list.Name, len(branches), MaxOpenBranches)
	}
	for _, item := range branches {
		steps := parallelBranchKeys.Read(item).Get("steps")
		parallel.Branches = append(parallel.Branches, s.steps(steps, s.inside()))
	}
	s.visible.addInside(parallel)
	return parallel
}
