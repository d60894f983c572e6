package scenario

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/mask"
	"bide/internal/core/workflow"
)

// Report is what happened in a scenario, with its secrets masked. As JSON it is what `bide simulate --json` prints.
type Report struct {
	// Runs are as the API shows them at the scenario's end, in the order of their creation.
	Runs          []apitypes.Run `json:"runs"`
	Calls         []Call         `json:"calls"`
	Notifications []Notification `json:"notifications"`
	// Timeline has an outcome for each entry, in the order of the file.
	Timeline []Outcome `json:"timeline"`

	// sent is Calls as they were sent, since an expectation may spell a secret out.
	sent   []Call
	missed []missedMock
	masker *mask.Masker
	zone   *time.Location
	story  []line
}

// newReport returns an empty report, whose lists are [] and not null in JSON.
func newReport(s *Scenario) *Report {
	return &Report{
		Runs:          []apitypes.Run{},
		Calls:         []Call{},
		Notifications: []Notification{},
		Timeline:      make([]Outcome, len(s.timeline)),
		zone:          s.zone,
		masker:        mask.New(slices.Collect(maps.Values(s.secrets))...),
	}
}

// Call is one attempt of a task.
type Call struct {
	At   time.Time `json:"at"`
	Run  string    `json:"run"`
	Step string    `json:"step"`
	// Index is the item of each loop around the step, outermost first.
	Index []int  `json:"index,omitempty"`
	Kind  string `json:"kind"`
	Request
	// Redirects lists the requests that followed the first.
	Redirects []Request `json:"redirects,omitempty"`
	// Input is that of a task that makes no HTTP request, as a JSON value.
	Input any `json:"input,omitempty"`
}

// Request is an HTTP request, and the status of its reply if one came.
type Request struct {
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	// Headers has text under names in lower case.
	Headers map[string]any `json:"headers,omitempty"`
	// Body is a JSON value: that of a JSON body, or else the body's text.
	Body   any `json:"body,omitempty"`
	Status int `json:"status,omitempty"`
}

// Notification is one message, whatever the number of its recipients.
type Notification struct {
	At       time.Time         `json:"at"`
	Workflow string            `json:"workflow"`
	On       workflow.Occasion `json:"on"`
	// Count is how many runs it stands for. Run, Step, Reason and Link are those of the latest.
	Count  int    `json:"count"`
	Run    string `json:"run"`
	Step   string `json:"step,omitempty"`
	Reason string `json:"reason,omitempty"`
	Link   string `json:"link"`
	// To lists the recipients as notify does: {email: ops@example.com}.
	To []map[string]string `json:"to"`
}

// Outcome is what came of an entry of the timeline.
type Outcome struct {
	At time.Time `json:"at"`
	// OK is false for an entry that was refused, and Error then says why.
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
	// Run is the one that the entry started, or that an earlier delivery did.
	Run    string  `json:"run,omitempty"`
	Answer *Answer `json:"answer,omitempty"`
	// Job is a bulk job as it is at the scenario's end.
	Job *apitypes.Job `json:"job,omitempty"`
}

// Answer is what the caller of a sync webhook got, and when.
type Answer struct {
	At     time.Time       `json:"at"`
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body,omitempty"`
}
