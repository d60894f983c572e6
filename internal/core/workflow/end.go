package workflow

import (
	"bide/internal/base/document"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var endKeys = syntax.Keys{
	{Name: "status", Type: syntax.Words("succeeded", "failed", "cancelled"), Help: "How it ends.", Example: "as the steps so far went"},
	{Name: "reason", Type: syntax.Text{}, Help: "One sentence that the run shows."},
}

var endStep = &StepKind{
	Key:     syntax.Key{Name: "end", Type: syntax.Mapping{Keys: endKeys}, Help: "Ends the run here."},
	Card:    Card{Title: "End", Purpose: "End the run here", Family: FlowFamily, Icon: "M5 21V4h14l-3 4.5 3 4.5H5", Summary: summarizeEnd},
	compile: compileEnd,
	output:  fixedOutput(noOutput),
}

func summarizeEnd(n document.Node) string {
	if !n.At("status").Present() {
		return "End the run"
	}
	return "End as " + summary.Brief(n.At("status"))
}

// End ends the run.
type End struct {
	// Status is succeeded, failed or cancelled. Empty means as the steps so far went.
	Status string
	Reason *Field[string]
}

func (*End) action() {}

func compileEnd(s *scope, n document.Node) Action {
	f := endKeys.Read(n)
	return &End{Status: f.Word("status"), Reason: field(s, f.Get("reason"), anyText)}
}
