package engine

import (
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/calendar"
	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// The limits of a run.
const (
	MaxSteps = 100_000
	MaxBytes = 256 << 20
	MaxDepth = 16
)

// Keys is what a run's idempotency keys are made from.
type Keys = idempotency.Keys

// Env is what a run knows besides its state.
type Env struct {
	// Workflow must be the version that the state was made on, or moved to.
	Workflow *workflow.Workflow
	ID       string
	Version  int
	// Logs is the level in force for this run, which may differ from the workflow's.
	Logs workflow.Logs
	// Awaited says that a parent reads the last step's output.
	Awaited bool
	// Keys and Seed must be the same at every Load of a run and of its restarts, or a request that is
	// made again would not be the same one. Seed must be secret, since uuid() follows from it.
	Keys Keys
	Seed []byte

	// ExpireWaitingAfter and NotifyRetrying come from the workflow's current version.
	ExpireWaitingAfter time.Duration
	NotifyRetrying     bool

	// Secrets and Vars are the current ones.
	Secrets, Vars map[string]string
	// Masker must know the secrets, and be this Run's alone, since it learns the run's credentials.
	Masker  *mask.Masker
	Archive Archive
	// Random returns a number in [0, 1).
	Random func() float64
	// CallbackURL returns the URL of the wait at a path, and must give the same one each time.
	CallbackURL func(path string) string
}

// Archive is the run's own stored data, which never changes while the run lives, and calendars.
// An error of the archive fails no step: Advance returns it.
type Archive interface {
	// Trigger returns the data that the run was started with.
	Trigger() (any, error)
	// Page returns the items of a Page that was stored.
	Page(list string, number int) ([]any, error)
	// Scan visits the journal's entries from one number up to, and without, another. The visitor may change them.
	// The caller must tell the masker the credentials that are Hidden in their lines.
	Scan(from, to int, visit func(number int, e *Entry) error) error
	// Value returns the data of a stored result, which load computes, so that large ones can be cached.
	Value(of Result, load func() (any, error)) (any, error)
	// Past returns what ReadEarlier, of the entries before the state's ResumedAt, has At a path.
	Past(path string) (PathPast, error)
	// InheritedKey returns the use of a step's key in the run that this one repeats, which is zero if there is none.
	InheritedKey(firstPath string) (KeyUse, error)
	// Precedent returns how a step went in the runs that this one repeats, which is zero if there are none.
	Precedent(firstPath string) (Precedent, error)
	// Calendar returns a calendar as it is now, or nil if there is none.
	Calendar(name string) (*calendar.Calendar, error)
}

// Room is the memory and the connections that a worker may use. Its errors are treated as the archive's.
type Room interface {
	// Admit says whether the attempt can be made now. If not, its step stays as it is until Advance is called again.
	Admit(attempt *Attempt) bool
	// Take returns once there is room for that many bytes of an evaluation.
	Take(bytes int) error
	// Hold returns once there is room for what the JSON decodes to. The run may keep that until Forget.
	Hold(encoded []byte) error
}
