package apitypes

import (
	"slices"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
)

// The pace of bulk reruns, resumes and releases, in runs a second.
const (
	DefaultRate = 5
	minRate     = 0.001
	maxRate     = 10_000
)

// BulkRequest asks for one action on every run that a filter matches and that the action can take.
type BulkRequest struct {
	Action Action
	// Filter without Statuses means those to which the action applies, or for a rerun failed and timed_out.
	Filter RunFilter
	// OlderThan, unless zero, narrows the filter to runs triggered that long ago.
	OlderThan time.Duration
	// Rate is in runs a second. Zero means DefaultRate, or for a cancel as fast as can be.
	Rate   float64
	DryRun bool
	// Current and Rename are those of ResumeOptions.
	Current bool
	Rename  map[string]string
}

// Check refuses a request whose parts do not go together.
func (r BulkRequest) Check() error {
	possible := r.Action.Statuses()
	switch {
	case possible == nil:
		return refuse.Errorf(refuse.ErrInvalid, "action is %.40q, but it must be cancel, rerun, resume or release", r.Action)
	case r.Rate != 0 && (r.Rate < minRate || r.Rate > maxRate):
		return refuse.Errorf(refuse.ErrInvalid, "rate is %g, but it must be between %g and %d runs a second", r.Rate, minRate, maxRate)
	case len(r.Rename) > 0 && (r.Action != ResumeRuns || !r.Current):
		return refuse.Errorf(refuse.ErrInvalid, "rename is for a resume that moves runs to another version; set version to current")
	}
	if err := r.Filter.Check(); err != nil {
		return err
	}
	for _, status := range r.Filter.Statuses {
		if !slices.Contains(possible, status) {
			return refuse.Errorf(refuse.ErrInvalid, "%s does not apply to runs that are %s, only to those that are %s", r.Action, status, anyOf(possible))
		}
	}
	return nil
}

// Statuses returns those of the runs that the request is for.
func (r BulkRequest) Statuses() []engine.Status {
	switch {
	case len(r.Filter.Statuses) > 0:
		return r.Filter.Statuses
	case r.Action == RerunRuns:
		return faultyStatuses
	}
	return r.Action.Statuses()
}

// BulkActions returns the actions that can be asked for with a filter.
func BulkActions(f RunFilter) []Action {
	return slices.DeleteFunc(slices.Clone(RunActions), func(action Action) bool {
		return BulkRequest{Action: action, Filter: f}.Check() != nil
	})
}

// Confirmation is how to act on the runs that a dry run has counted. What it leaves zero is as in the dry run.
type Confirmation struct {
	Rate float64
	// Current, unless nil, says whether a resume moves the runs to the current version.
	Current *bool
	Rename  map[string]string
}

// JobStatus is how far a job is.
type JobStatus string

// The statuses of a job.
const (
	JobCounting JobStatus = "counting"
	JobRunning  JobStatus = "running"
	JobDone     JobStatus = "done"
	JobStopped  JobStatus = "stopped"
)

// Job is a bulk job.
type Job struct {
	ID     string    `json:"id"`
	Action Action    `json:"action"`
	Status JobStatus `json:"status"`
	DryRun bool      `json:"dry_run"`
	Rate   float64   `json:"rate,omitempty"`

	// Matched counts the runs that the action can take. It is final once the status is no longer counting.
	Matched int `json:"matched"`
	// LeftOut counts the other runs that the filter matches, and LeftOutBecause gives the last cause.
	LeftOut        int    `json:"left_out"`
	LeftOutBecause string `json:"left_out_because,omitempty"`
	Done           int    `json:"done"`
	// Refused counts the matched runs that did not allow the action when their turn came, and Refusal gives the last cause.
	Refused int    `json:"refused"`
	Refusal string `json:"refusal,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}
