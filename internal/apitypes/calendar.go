package apitypes

import (
	"time"

	"bide/internal/core/calendar"
)

// Calendar is a stored calendar. A list has only the first four fields.
type Calendar struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Timezone    string    `json:"timezone"`
	UpdatedAt   time.Time `json:"updated_at"`

	// ClosedUntil is zero while it is open.
	ClosedUntil time.Time `json:"closed_until,omitzero"`
	UsedBy      []string  `json:"used_by,omitempty"`
	Document    string    `json:"document,omitempty"`
	// Problem, unless empty, says why the document does not compile. Compiled is then nil.
	Problem  string             `json:"problem,omitempty"`
	Compiled *calendar.Calendar `json:"-"`
}

// AppliedCalendar is what storing a calendar did, or would do.
type AppliedCalendar struct {
	Name string `json:"name"`
	// Result is created, updated or unchanged.
	Result string `json:"result"`
	// Diff is left out where the documents are too long for one to be read.
	Diff string `json:"diff,omitempty"`
}
