package workflow

import (
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var setStep = &StepKind{
	Key: syntax.Key{
		Name: "set", Type: syntax.JSON{},
		Help:  "Computes values, which are its output.",
		Label: "Values", Example: "total: ${{ trigger.body.price * 2 }}",
	},
	Card: Card{
		Title: "Set", Purpose: "Compute values", Family: DataFamily,
		Icon: "M9 4C4 4 9 12 4 12c5 0 0 8 5 8M15 4c5 0 0 8 5 8-5 0 0 8-5 8", Summary: summarizeSet,
	},
	compile: compileSet,
	output:  func(r *review, step *Step) *expression.Shape { return r.written(step, r.actions[step]) },
}

func summarizeSet(n document.Node) string {
	if keys := n.Keys(); len(keys) > 0 {
		return "Set " + summary.Shortened(strings.Join(keys, ", "))
	}
	return "Set " + summary.Brief(n)
}

// Set computes values, which become the step's output.
type Set struct {
	Values *Piped
}

func (*Set) action() {}

func compileSet(s *scope, n document.Node) Action {
	if n.IsNull() {
		n.Errorf("%s is empty; give the values to compute, such as {total: 5}", n.Name)
	}
	return &Set{Values: s.piped(n)}
}
