package apitypes

import (
	"encoding/json"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Source is what started a run.
type Source string

// The sources of runs that a workflow's trigger has asked for.
const (
	FromWebhook  Source = "webhook"
	FromEvent    Source = "event"
	FromSchedule Source = "schedule"
	FromRecord   Source = "record"
)

// The sources of runs that a person or another run has asked for.
const (
	FromManual  Source = "manual"
	FromCall    Source = "call"
	FromRerun   Source = "rerun"
	FromRestart Source = "restart"
)

// Triggered says whether the workflow's trigger asked for the run, and not a person or another run.
func (s Source) Triggered() bool { return s != FromManual && s != FromCall && !s.Repeats() }

// Repeats says whether the run does again what its parent did.
func (s Source) Repeats() bool { return s == FromRerun || s == FromRestart }

// Run is a run. In a list it has no trigger and no steps.
type Run struct {
	ID        string        `json:"id"`
	Workflow  string        `json:"workflow"`
	Version   int           `json:"version"`
	Status    engine.Status `json:"status"`
	Source    Source        `json:"source"`
	Parent    string        `json:"parent,omitempty"`
	Successor string        `json:"successor,omitempty"`
	Reason    string        `json:"reason,omitempty"`

	TriggeredAt time.Time `json:"triggered_at"`
	StartedAt   time.Time `json:"started_at,omitzero"`
	WakeAt      time.Time `json:"wake_at,omitzero"`
	EndedAt     time.Time `json:"ended_at,omitzero"`
	RestartAt   time.Time `json:"restart_at,omitzero"`

	// Logs is the level in force for this run, and Timezone its workflow's zone.
	Logs     workflow.Logs `json:"logs"`
	Timezone string        `json:"timezone"`

	Trigger json.RawMessage `json:"trigger,omitempty"`
	Steps   []Step          `json:"steps,omitempty"`
	// Links gives, by field, where to fetch what is too large to be shown here.
	Links map[string]string `json:"links,omitempty"`
}

// Admitted is the answer to a trigger.
type Admitted struct {
	// Run is empty if the workflow's `if` was false.
	Run string
	// Duplicate says that Run is that of an earlier delivery.
	Duplicate bool
}

// Created says whether there is a new run.
func (a Admitted) Created() bool { return a.Run != "" && !a.Duplicate }
