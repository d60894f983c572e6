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

// FilterFields declares each field of RunFilter, in the order in which users see them. The API's query and
// bulk body, the CLI's flags and client, the console's form and a scenario's filter are all made from it.
// A new field also needs its stored form in ledger.Filter, and its match in package search.
var FilterFields = []FilterField{
	{
		Name:        "workflow",
		Label:       "Workflow",
		FlagHelp:    "only runs of the workflow of this `name`",
		FilterValue: nameIn(func(f *RunFilter) *string { return &f.Workflow }),
	},
	{
		Name:        "status",
		Label:       "Status",
		Help:        "One status or several.",
		FlagHelp:    "only runs of these `statuses`, with commas between them",
		FilterValue: choicesIn(engine.RunStatuses, func(f *RunFilter) *[]engine.Status { return &f.Statuses }),
	},
	{
		Name:        "step",
		Label:       "At step",
		Help:        "The step at which the run failed or is parked.",
		FlagHelp:    "only runs that failed or are parked at the step of this `id`",
		FilterValue: nameIn(func(f *RunFilter) *string { return &f.Step }),
	},
	{
		Name:        "error",
		Label:       "Reason or error code",
		Help:        "An error's code, or a part of the run's reason.",
		FlagHelp:    "only runs with this error code, or this `text` in their reason",
		FilterValue: textIn(func(f *RunFilter) *string { return &f.Error }),
	},
	{
		Name:         "since",
		Label:        "From",
		SummaryLabel: "Triggered from",
		Help:         "Triggered at or after this time, which without an offset is in UTC.",
		FlagHelp:     "only runs triggered since this `time`, or within a duration such as 2h",
		FlagTakesAge: true,
		FilterValue:  timeIn(func(f *RunFilter) *time.Time { return &f.Since }),
	},
	{
		Name:         "until",
		Label:        "Until",
		SummaryLabel: "Triggered until",
		Help:         "Triggered before this time.",
		FlagHelp:     "only runs triggered before this `time`",
		FilterValue:  timeIn(func(f *RunFilter) *time.Time { return &f.Until }),
	},
}

// Check refuses a filter that could match no run because of a slip.
func (f RunFilter) Check() error {
	if f.Workflow != "" && !workflow.ValidName(f.Workflow) {
		return refuse.Errorf(refuse.ErrInvalid, "%.80q is not a workflow's name, which is %s", f.Workflow, workflow.NameRule)
	}
	for _, field := range FilterFields {
		if field.Type != FilterChoices {
			continue
		}
		for _, choice := range field.Write(f) {
			if !slices.Contains(field.Options, choice) {
				return refuse.Errorf(refuse.ErrInvalid, "%.40q is not a run's %s; use %s", choice, field.Name, anyOf(field.Options))
			}
		}
	}
	return nil
}

func anyOf[T ~string](options []T) string { return document.Join(spelled(options), "or") }
