package engine

import (
	"time"

	"bide/internal/core/engine/credentials"
)

// The types of this file are stored, as those of state.go are.

// Entry is one commit of a run: what happened, and how that changed the state.
// It holds facts and not their causes, so reading it back evaluates nothing.
type Entry struct {
	Lines []Line `cbor:"1,keyasint,omitempty"`
	// Totals replace the state's.
	Totals Totals `cbor:"2,keyasint"`
	// Branches are those that opened or changed, without their Results.
	Branches []*Branch     `cbor:"3,keyasint,omitempty"`
	Results  []NotedResult `cbor:"4,keyasint,omitempty"`
	// Closed lists the ids of the branches that ended.
	Closed []int `cbor:"5,keyasint,omitempty"`
}

// NotedResult is an addition to a branch's Results.
type NotedResult struct {
	Branch int    `cbor:"1,keyasint"`
	Step   string `cbor:"2,keyasint"`
	Result Result `cbor:"3,keyasint"`
}

// Line is a line of history: a step ended, an attempt failed (Suspended), or a wait began (Waiting).
type Line struct {
	// Path is the step's id, then its index in each loop around it: "send.3".
	Path      string    `cbor:"1,keyasint"`
	Status    Status    `cbor:"2,keyasint"`
	StartedAt time.Time `cbor:"3,keyasint,omitzero"`
	At        time.Time `cbor:"4,keyasint"`
	Attempts  int       `cbor:"5,keyasint,omitempty"`
	// Cause is what is kept of a failure at every log level.
	Cause *Cause `cbor:"6,keyasint,omitempty"`
	// BlockedBy is the step whose failure made this one skip.
	BlockedBy string `cbor:"7,keyasint,omitempty"`
	Child     string `cbor:"8,keyasint,omitempty"`
	Loop      *Loop  `cbor:"9,keyasint,omitempty"`
	// Winner is the branch that won a race, counted from 1.
	Winner int `cbor:"10,keyasint,omitempty"`
	// Shut says that the step has shut its list, and BehindGate that it was skipped since BlockedBy had.
	Shut       bool `cbor:"14,keyasint,omitempty"`
	BehindGate bool `cbor:"15,keyasint,omitempty"`
	// Key is what the step's next attempt, in a resume or a restart, starts from.
	Key   *KeyUse `cbor:"16,keyasint,omitempty"`
	Heard Heard   `cbor:"17,keyasint,omitzero"`
	// StaleRead is the path of the record step whose read made this one fail with a conflict.
	StaleRead string `cbor:"18,keyasint,omitempty"`
	// TimedOut says that a wait succeeded by its timeout, which a log level may keep its output from showing.
	TimedOut bool `cbor:"19,keyasint,omitempty"`
	// Called is in the line with which a call begins to wait. A restart needs it once the child is past its retention.
	Called Called `cbor:"21,keyasint,omitzero"`

	// Input and Shown are the logs: masked JSON. Shown is the output, or the error if there is a Cause.
	Input []byte `cbor:"11,keyasint,omitempty"`
	Shown []byte `cbor:"12,keyasint,omitempty"`
	// Kept is what later steps get in place of Shown, where that is masked or not logged. The caller must never show it.
	Kept []byte `cbor:"13,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Kept.
	Hidden []string `cbor:"20,keyasint,omitempty"`
}

// Called names the version that a child runs.
type Called struct {
	Workflow string `cbor:"1,keyasint"`
	Version  int    `cbor:"2,keyasint"`
}

// Heard names the event that a wait consumed. Both parts are the caller's, and hold no data.
type Heard struct {
	Subject string `cbor:"1,keyasint,omitempty"`
	Event   string `cbor:"2,keyasint,omitempty"`
}

// Data returns the step's real output or error as JSON, or nil if that is not kept.
func (l *Line) Data() []byte {
	if l.Kept != nil {
		return l.Kept
	}
	return l.Shown
}

// Cause is a failure without its data.
type Cause struct {
	Code      string `cbor:"1,keyasint"`
	Transient bool   `cbor:"2,keyasint,omitempty"`
	Status    int    `cbor:"3,keyasint,omitempty"`
}

func (l *Line) size() int {
	return len(l.Input) + len(l.Shown) + len(l.Kept) + credentials.Size(l.Hidden)
}

// result returns the result that points to the line, which has that place in that entry.
func (l *Line) result(entry, place int) Result {
	return Result{Status: l.Status, Blocked: l.BlockedBy != "", Entry: entry, Line: place}
}

// Page is a part of a list, as a JSON array. It is not masked, and takes the place of any stored page with the same List and Number.
type Page struct {
	List   string
	Number int
	Items  []byte
}
