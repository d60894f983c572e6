package workflow

import (
	"fmt"

	"bide/internal/base/document"
	"bide/internal/core/workflow/syntax"
)

// CaseKeys declares one case of a branch step.
var CaseKeys = syntax.Keys{
	{Name: "if", Type: syntax.Condition{}, Help: "An expression. The last case may go without.", Example: "trigger.body.total > 100"},
	{Name: "steps", Type: syntax.Steps{}, Required: true, Help: "The steps of this case."},
}

var branchStep = &StepKind{
	Key: syntax.Key{
		Name: "branch", Type: syntax.List{Of: syntax.Mapping{Keys: CaseKeys}, NonEmpty: true},
		Help:    "Runs the first case whose if holds.",
		Starter: "- if:\n  steps: []\n- steps: []",
	},
	Card: Card{
		Title: "Branch", Purpose: "Take the first case that holds", Family: FlowFamily,
		Icon: "M12 3v7M12 10l-7 6v5M12 10l7 6v5", Summary: summarizeBranch,
	},
	compile: compileBranch,
	output:  fixedOutput(innerOutput),
}

func summarizeBranch(n document.Node) string {
	if n.Len() == 1 {
		return "Branch with one case"
	}
	return fmt.Sprintf("Take one of %d cases", n.Len())
}

// Branch runs the first case whose condition holds.
type Branch struct {
	Cases []Case
}

// Case is one way through a Branch. The last may have no condition.
type Case struct {
	If    Condition
	Steps []*Step
}

func (*Branch) action() {}

// BranchSteps implements Container.
func (b *Branch) BranchSteps() [][]*Step {
	branches := make([][]*Step, len(b.Cases))
	for i, c := range b.Cases {
		branches[i] = c.Steps
	}
	return branches
}

func compileBranch(s *scope, n document.Node) Action {
	cases := n.List()
	if len(cases) == 0 && (n.IsList() || n.IsNull()) {
		n.Errorf("%s is empty; add a case with if and steps", n.Name)
	}
	branch := &Branch{}
	for i, item := range cases {
		f := CaseKeys.Read(item)
		if !f.Has("if") && i < len(cases)-1 {
			item.Errorf("%s needs an if; only the last case may go without", item.Name)
		}
		branch.Cases = append(branch.Cases, Case{If: s.condition(f.Get("if")), Steps: s.steps(f.Get("steps"), s.inside())})
	}
	s.visible.addInside(branch)
	return branch
}
