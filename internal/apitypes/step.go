package apitypes

import (
	"encoding/json"
	"strconv"
	"time"

	"bide/internal/core/engine"
)

// Step is a step as a run's history shows it. What does not apply, or is not logged, is left out.
type Step struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Index is the item, for a step directly inside a loop.
	Index     *int          `json:"index,omitempty"`
	Status    engine.Status `json:"status"`
	Reason    string        `json:"reason,omitempty"`
	Attempts  int           `json:"attempts"`
	StartedAt time.Time     `json:"started_at,omitzero"`
	EndedAt   time.Time     `json:"ended_at,omitzero"`
	WakeAt    time.Time     `json:"wake_at,omitzero"`

	Input  json.RawMessage `json:"input,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`
	Error  json.RawMessage `json:"error,omitempty"`
	// Failures lists the latest attempts that failed and were tried again.
	Failures []FailedAttempt `json:"failures,omitempty"`
	Child    string          `json:"child,omitempty"`
	// Items is how many items a loop has.
	Items int    `json:"items,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Links gives, by field, where to fetch what is too large to be shown here.
	Links map[string]string `json:"links,omitempty"`
}

// Indices returns the end of the step's path, such as ".3.0", given that of the step around it.
func (s Step) Indices(outer string) string {
	if s.Index == nil {
		return outer
	}
	return outer + "." + strconv.Itoa(*s.Index)
}

// NextItem is the index of the first of a loop's items after those in Steps.
func (s Step) NextItem() int {
	if len(s.Steps) == 0 {
		return 0
	}
	return *s.Steps[len(s.Steps)-1].Index + 1
}

// FailedAttempt is a failed attempt, without its data.
type FailedAttempt struct {
	At        time.Time `json:"at,omitzero"`
	Code      string    `json:"code"`
	Status    int       `json:"status,omitempty"`
	Transient bool      `json:"transient"`
}

// Shown returns a time as the API prints it.
func Shown(t time.Time) time.Time { return t.Truncate(time.Millisecond) }

// Link says where to fetch a field that is too large to be shown.
func (s *Step) Link(field, url string) {
	if s.Links == nil {
		s.Links = map[string]string{}
	}
	s.Links[field] = url
}
