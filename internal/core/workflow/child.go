package workflow

import (
	"fmt"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/mask"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var callKeys = syntax.Keys{
	{Name: "workflow", Type: syntax.Text{}, Required: true, Help: "The workflow whose latest version runs.", Example: "send-thanks"},
	{Name: "input", Type: syntax.JSON{}, Help: "Any JSON, which the child gets as trigger.body.", Example: "to: ${{ trigger.body.email }}"},
	{Name: "wait", Type: syntax.Flag{}, Default: "true", Help: "Whether to wait for the child's end.", Label: "Wait for it to end"},
}

var callStep = &StepKind{
	Key: syntax.Key{Name: "call", Type: syntax.Mapping{Keys: callKeys}, Help: "Starts a child run. The output is that of its last step."},
	Card: Card{
		Title: "Call", Purpose: "Run another workflow", Family: FlowFamily,
		Icon: "M11 5H4v15h15v-7M15 3h6v6M21 3l-10 10", Summary: summary.Naming("Call", "workflow"),
	},
	compile: compileChild,
	output:  childOutput,
}

func childOutput(_ *review, step *Step) *expression.Shape {
	if step.Action.(*Child).Wait {
		return nil // it is another workflow's
	}
	return expression.ObjectShape(shapeKeys{"run": expression.TextShape}).Advising("for the child's output, leave out wait: false")
}

// Child starts a run of another workflow's latest version.
type Child struct {
	Workflow *Field[string]
	Input    *Piped
	// Wait makes the step last until the child has ended.
	Wait bool
}

func (*Child) action() {}

func compileChild(s *scope, n document.Node) Action {
	f := callKeys.Read(n)
	child := &Child{
		Workflow: field(s, f.Get("workflow"), parseWorkflowName),
		Input:    s.piped(f.Get("input")),
		Wait:     f.Flag("wait"),
	}
	s.workflow.Calls = true
	if name, written := child.Workflow.Written(); written {
		s.children[name] = true
	}
	return child
}

func parseWorkflowName(text string) (string, error) {
	if !ValidName(text) {
		return "", fmt.Errorf("%s is not a workflow's name, which is %s", mask.Quote(text), NameRule)
	}
	return text, nil
}
