package screen

import "bide/internal/apitypes"

// WorkflowState says in a word or two whether a workflow starts runs.
func WorkflowState(w apitypes.Workflow) string {
	switch {
	case w.Problem != "":
		return "does not compile"
	case w.Paused && w.Enabled:
		return "paused"
	case w.Paused:
		return "disabled and paused"
	case w.Enabled:
		return "enabled"
	}
	return "disabled"
}
