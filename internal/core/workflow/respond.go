package workflow

import (
	"fmt"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var respondKeys = syntax.Keys{
	{Name: "status", Type: syntax.AnyOf{httpStatus, syntax.Piped{}}, Default: "200", Help: "The HTTP status."},
	{Name: "json", Type: syntax.JSON{}, Help: "The answer's body.", Label: "JSON body", Example: "ok: true"},
}

var respondStep = &StepKind{
	Key: syntax.Key{
		Name: "respond", Type: syntax.Mapping{Keys: respondKeys},
		Help:    "Answers the caller of a sync webhook. The run goes on.",
		Starter: "status: 200",
	},
	Card: Card{
		Title: "Respond", Purpose: "Answer a sync webhook", Family: DataFamily,
		Icon: "M9 5 4 10l5 5M4 10h10a6 6 0 0 1 6 6v3", Summary: summarizeRespond,
	},
	compile: compileRespond,
	output:  fixedOutput(noOutput),
}

func summarizeRespond(n document.Node) string {
	if !n.At("status").Present() {
		return "Respond to the caller"
	}
	return "Respond with " + summary.Brief(n.At("status"))
}

// Respond answers the caller of a sync webhook.
type Respond struct {
	Status *Field[int]
	// JSON is nil for an answer without a body.
	JSON *Piped
}

func (*Respond) action() {}

func compileRespond(s *scope, n document.Node) Action {
	if !s.workflow.Trigger.Sync() {
		n.Warnf(`%s does nothing, since no caller waits; set "trigger: {webhook: {sync: true}}"`, n.Name)
	}
	f := respondKeys.Read(n)
	return &Respond{Status: field(s, f.Get("status"), parseStatus), JSON: s.piped(f.Get("json"))}
}

func parseStatus(text string) (int, error) {
	status, err := strconv.Atoi(text)
	if err != nil || status < httpStatus.Min || status > httpStatus.Max {
		return 0, fmt.Errorf("%q is not a status between %d and %d", text, httpStatus.Min, httpStatus.Max)
	}
	return status, nil
}
