package apitypes

import (
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Workflow is a stored workflow.
type Workflow struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Version     int    `json:"version"`
	Enabled     bool   `json:"enabled"`
	Paused      bool   `json:"paused"`
	Trigger     string `json:"trigger"`
	Timezone    string `json:"timezone"`
	// Problem, unless empty, says why the document does not compile. Until it is replaced, the workflow starts no run.
	Problem string `json:"problem,omitempty"`

	// DelayedStartStatus is none, active or inactive. DelayedStartUntil is the end of an active window or closure.
	DelayedStartStatus string    `json:"delayed_start_status"`
	DelayedStartUntil  time.Time `json:"delayed_start_until,omitzero"`
	NextTick           time.Time `json:"next_tick,omitzero"`

	// WebhookURL holds the webhook's token, and BareWebhookURL is the same without it.
	WebhookURL     string `json:"webhook_url,omitempty"`
	BareWebhookURL string `json:"-"`
	Document       string `json:"document,omitempty"`

	// Compiled is the current version, or with a Problem its stand-in.
	Compiled *workflow.Workflow `json:"-"`
}

// WithoutToken returns the workflow as one who is no admin may see it.
func (w Workflow) WithoutToken() Workflow {
	w.WebhookURL = w.BareWebhookURL
	return w
}

// Version is one version of a workflow.
type Version struct {
	Version   int       `json:"version"`
	CreatedAt time.Time `json:"created_at"`
	By        string    `json:"by,omitempty"`
	Document  string    `json:"document,omitempty"`
}

// Settings are those in force in one version of a workflow.
type Settings struct {
	Version int
	// Values is what the document could hold under `settings`, with the defaults filled in. Null stands for none.
	Values map[string]any
}

// Choice is what happens to held runs when their delayed start is removed or their workflow disabled.
type Choice string

// The choices.
const (
	RunNow   Choice = "run_now"
	RunAtEnd Choice = "run_at_end"
	Never    Choice = "never"
)

// Choices lists them, for whatever offers or checks one.
var Choices = []Choice{RunNow, RunAtEnd, Never}

// DeleteOptions says how a workflow is to be deleted.
type DeleteOptions struct {
	// CancelRuns cancels its live runs, which would else have the deletion refused.
	CancelRuns bool
}

// ParkedStatuses are those that an Overview counts.
var ParkedStatuses = []engine.Status{engine.Held, engine.Waiting, engine.Suspended}

// Overview is a workflow, without its document and token, and how its runs are doing.
type Overview struct {
	Workflow
	// Recent has the latest runs, newest first.
	Recent []Run
	// Parked has a count for each of ParkedStatuses.
	Parked []Count
}

// Count is how many of a workflow's runs have a status.
type Count struct {
	Status engine.Status
	Runs   int
	// More says that counting stopped before the end.
	More bool
}
