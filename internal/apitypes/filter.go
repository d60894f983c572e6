package apitypes

import (
	"slices"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// RunFilter selects runs. Each zero field selects all.
type RunFilter struct {
	Workflow string
	Statuses []engine.Status
	// Step is where the run failed or is parked.
	Step string
	// Error is an error's code, or a part of the run's reason.
	Error string
	// Since and Until bound when the run was triggered, inclusively and exclusively.
	Since time.Time
	Until time.Time
}

// Check refuses a filter that could match no run because of a slip.
func (f RunFilter) Check() error {
	if f.Workflow != "" && !workflow.ValidName(f.Workflow) {
		return refuse.Errorf(refuse.ErrInvalid, "%.80q is not a workflow's name, which is %s", f.Workflow, workflow.NameRule)
	}
	for _, status := range f.Statuses {
		if !slices.Contains(engine.RunStatuses, status) {
			return refuse.Errorf(refuse.ErrInvalid, "%.40q is not a run's status; use %s", status, anyOf(engine.RunStatuses))
		}
	}
	return nil
}

func anyOf(statuses []engine.Status) string {
	names := make([]string, len(statuses))
	for i, status := range statuses {
		names[i] = string(status)
	}
	return document.Join(names, "or")
}
