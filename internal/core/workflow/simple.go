package workflow

import (
	"fmt"
	"strconv"

	"bide/internal/base/document"
)

// Set computes values, which become the step's output.
type Set struct {
	Values *Piped
}

// End ends the run.
type End struct {
	// Status is succeeded, failed or cancelled. Empty means as the steps so far went.
	Status string
	Reason *Field[string]
}

// Respond answers the caller of a sync webhook.
type Respond struct {
	Status *Field[int]
	// JSON is nil for an answer without a body.
	JSON *Piped
}

func (*Set) action()     {}
func (*End) action()     {}
func (*Respond) action() {}

func compileSet(s *scope, n document.Node) Action {
	if n.IsNull() {
		n.Errorf("%s is empty; give the values to compute, such as {total: 5}", n.Name)
	}
	return &Set{Values: s.piped(n)}
}

func compileEnd(s *scope, n document.Node) Action {
	f := n.Fields("status", "reason")
	end := &End{Reason: field(s, f.Get("reason"), anyText)}
	if f.Has("status") {
		end.Status = document.Choice(f.Get("status"), "succeeded", "failed", "cancelled")
	}
	return end
}

func compileRespond(s *scope, n document.Node) Action {
	if !s.workflow.Trigger.Sync() {
		n.Warnf(`%s does nothing, since no caller waits; set "trigger: {webhook: {sync: true}}"`, n.Name)
	}
	f := n.Fields("status", "json")
	return &Respond{Status: field(s, f.Get("status"), parseStatus), JSON: s.piped(f.Get("json"))}
}

func parseStatus(text string) (int, error) {
	status, err := strconv.Atoi(text)
	if err != nil || status < 200 || status > 599 {
		return 0, fmt.Errorf("%q is not a status between 200 and 599", text)
	}
	return status, nil
}
