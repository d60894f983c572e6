package engine

import (
	"strconv"
	"strings"
	"time"

	"bide/internal/core/calendar"
)

// Entry is one commit of a run: what happened, and how that changed the state.
// It holds facts and not their causes, so reading it back evaluates nothing.
type Entry struct {
	Lines    []Line        `cbor:"1,keyasint,omitempty"`
	Totals   Totals        `cbor:"2,keyasint"`
	Branches []*Branch     `cbor:"3,keyasint,omitempty"`
	Results  []NotedResult `cbor:"4,keyasint,omitempty"`
	Closed   []int         `cbor:"5,keyasint,omitempty"`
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

	// Input and Shown are the logs: masked JSON. Shown is the output, or the error if there is a Cause.
	Input []byte `cbor:"11,keyasint,omitempty"`
	Shown []byte `cbor:"12,keyasint,omitempty"`
	// Kept is what later steps get in place of Shown, where that is masked or not logged.
	Kept []byte `cbor:"13,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Kept.
	Hidden []string `cbor:"20,keyasint,omitempty"`
}

// Heard names the event that a wait consumed. Both parts are the caller's, and hold no data.
type Heard struct {
	Subject string `cbor:"1,keyasint,omitempty"`
	Event   string `cbor:"2,keyasint,omitempty"`
}

// Data returns the step's real output or error as JSON, or nil if that is not kept.
func (r *Line) Data() []byte {
	if r.Kept != nil {
		return r.Kept
	}
	return r.Shown
}

// Cause is a failure without its data.
type Cause struct {
	Code      string `cbor:"1,keyasint"`
	Transient bool   `cbor:"2,keyasint,omitempty"`
	Status    int    `cbor:"3,keyasint,omitempty"`
}

func (r *Line) size() int { return len(r.Input) + len(r.Shown) + len(r.Kept) + totalLength(r.Hidden) }

// SplitPath returns a path's step id and loop indices.
func SplitPath(path string) (id string, indices []int) {
	id, rest, inLoop := strings.Cut(path, ".")
	if inLoop {
		for part := range strings.SplitSeq(rest, ".") {
			index, _ := strconv.Atoi(part)
			indices = append(indices, index)
		}
	}
	return id, indices
}

// ItemPath returns the path of a step in one item of the loop at loopPath.
func ItemPath(id, loopPath string, index int) string {
	return id + indicesOf(loopPath) + "." + strconv.Itoa(index)
}

func indicesOf(path string) string {
	if i := strings.IndexByte(path, '.'); i >= 0 {
		return path[i:]
	}
	return ""
}

// Page is a part of a loop's list, as a JSON array.
type Page struct {
	List   string
	Number int
	Items  []byte
}

// Archive is the run's own stored data, which never changes while it lives, and calendars.
// The engine reads only what an expression reaches.
type Archive interface {
	Trigger() (any, error)
	Page(list string, number int) ([]any, error)
	// Scan visits the journal's entries from one number up to, and without, another.
	Scan(from, to int, visit func(number int, e *Entry) error) error
	// Value returns the data of a stored result, which load computes, so that large ones can be cached.
	Value(of Result, load func() (any, error)) (any, error)
	// Earlier returns what the journal's first entries say, for a run that was resumed.
	Earlier(entries int, renamings Renamings) (*Earlier, error)
	// InheritedKey returns the use of a step's key in the run that this one repeats, which is zero if there is none.
	InheritedKey(firstPath string) (KeyUse, error)
	// Calendar returns a calendar as it is now, or nil if there is none.
	Calendar(name string) (*calendar.Calendar, error)
}
