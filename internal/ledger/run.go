package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// Source is what started a run.
type Source string

// The sources.
const (
	FromWebhook  Source = "webhook"
	FromEvent    Source = "event"
	FromSchedule Source = "schedule"
	FromRecord   Source = "record"
	FromManual   Source = "manual"
	FromCall     Source = "call"
	FromRerun    Source = "rerun"
	FromRestart  Source = "restart"
)

// Triggered says whether the workflow's trigger asked for the run, and not a person or another run.
func (s Source) Triggered() bool {
	return s == FromWebhook || s == FromEvent || s == FromSchedule || s == FromRecord
}

// Run is a run's header: small, and the item on which every race is settled.
type Run struct {
	ID       string        `cbor:"-"`
	Workflow string        `cbor:"1,keyasint"`
	Version  int           `cbor:"2,keyasint"`
	Status   engine.Status `cbor:"3,keyasint"`
	Source   Source        `cbor:"4,keyasint"`
	Parent   string        `cbor:"5,keyasint,omitempty"`
	Reason   string        `cbor:"6,keyasint,omitempty"`

	TriggeredAt time.Time `cbor:"7,keyasint"`
	StartedAt   time.Time `cbor:"8,keyasint,omitzero"`
	EndedAt     time.Time `cbor:"9,keyasint,omitzero"`
	WakeAt      time.Time `cbor:"10,keyasint,omitzero"`

	// State is the engine's, as of its Entries. Under a lease the journal may be further.
	State engine.State  `cbor:"11,keyasint"`
	Logs  workflow.Logs `cbor:"12,keyasint"`
	// AwaitedAt is the path of the parent's step that waits for this run.
	AwaitedAt string `cbor:"13,keyasint,omitempty"`
	// KeyRoot and Since are empty where they equal the id. Events count from Since on.
	KeyRoot string `cbor:"14,keyasint,omitempty"`
	Since   string `cbor:"15,keyasint,omitempty"`
	// TriggerMatters says that every worker needs the trigger's item, for its Hidden or Rejections.
	TriggerMatters bool `cbor:"16,keyasint,omitempty"`
	// Seed is the secret from which callback tokens and uuid() are made.
	Seed []byte `cbor:"17,keyasint,omitempty"`

	Lease Lease `cbor:"18,keyasint,omitzero"`
	// Takeovers counts the workers in a row that died with the journal at TakenOverAt entries.
	Takeovers   int `cbor:"19,keyasint,omitempty"`
	TakenOverAt int `cbor:"20,keyasint,omitempty"`
	// Blamed counts those of them that had no other run in their process, and Trial is how the latest one works.
	Blamed int   `cbor:"50,keyasint,omitempty"`
	Trial  Trial `cbor:"51,keyasint,omitempty"`
	Timer  Timer `cbor:"21,keyasint,omitzero"`

	// Pokes lists the paths of steps whose subjects have news.
	Pokes []string `cbor:"22,keyasint,omitempty"`
	// Cancel, unless empty, asks the run's worker to cancel it for that reason.
	Cancel string `cbor:"23,keyasint,omitempty"`
	Hold   *Hold  `cbor:"24,keyasint,omitempty"`
	// AnswerBy, unless zero, is until when the caller of a sync webhook waits. Replied says that its reply is stored.
	AnswerBy time.Time `cbor:"25,keyasint,omitzero"`
	Replied  bool      `cbor:"26,keyasint,omitempty"`

	// Restarts counts the runs that this one repeats, and RestartAt is when it is to be repeated in turn.
	Restarts  int       `cbor:"27,keyasint,omitempty"`
	RestartAt time.Time `cbor:"28,keyasint,omitzero"`
	// ResumedBy is the last bulk job that resumed the run.
	ResumedBy string `cbor:"29,keyasint,omitempty"`

	// Chores are done in order; ChoreAfter is the last item that the first one has dealt with.
	Chores     []Chore `cbor:"30,keyasint,omitempty"`
	ChoreAfter string  `cbor:"31,keyasint,omitempty"`
	// ItemsExpire, unless zero, is when the store may delete the run's other items by itself.
	ItemsExpire time.Time `cbor:"32,keyasint,omitzero"`
	// KeepUntil is the end of an ended run's retention.
	KeepUntil time.Time `cbor:"33,keyasint,omitzero"`
	// ResumedOnCurrent says that the last resume asked for current versions, which goes for children too.
	ResumedOnCurrent bool  `cbor:"34,keyasint,omitempty"`
	Stage            Stage `cbor:"35,keyasint,omitempty"`
	Flow             Flow  `cbor:"36,keyasint,omitzero"`
	// ReleasedBy is the bulk job that last released the run, if it was one.
	ReleasedBy string `cbor:"37,keyasint,omitempty"`
	// Successor is the run that has rerun or restarted this one.
	Successor string `cbor:"38,keyasint,omitempty"`

	// FirstRun, unless empty, is the first of the runs that this one repeats. Its id stands in callback URLs.
	FirstRun string `cbor:"60,keyasint,omitempty"`
	// InheritedPages is how many pages hold what those runs have handed on.
	InheritedPages int    `cbor:"61,keyasint,omitempty"`
	Family         Family `cbor:"62,keyasint,omitzero"`
	// Rename is that of the last resume, which goes for the children that it moves too.
	Rename map[string]string `cbor:"63,keyasint,omitempty"`

	// Due is when a worker must next look at the run, and zero for never.
	Due time.Time `cbor:"-"`
	// Stored is the item as it was read.
	Stored store.Item `cbor:"-"`
}

// Lease gives a run to one worker for a while.
type Lease struct {
	Worker uint64    `cbor:"1,keyasint"`
	Until  time.Time `cbor:"2,keyasint"`
}

// Trial says how far a run that may be killing its workers is kept from other runs.
type Trial int

// The trials, from the least strict.
const (
	NoTrial Trial = 0
	// Apart is without any other such run.
	Apart Trial = 1
	// Alone is without any other run.
	Alone Trial = 2
)

// Timer is the last wake that was armed for an item. At is zero if it no longer stands.
type Timer struct {
	At         time.Time  `cbor:"1,keyasint,omitzero"`
	Cause      wake.Cause `cbor:"2,keyasint,omitempty"`
	Generation int        `cbor:"3,keyasint,omitempty"`
}

// Chore is work that a run needs apart from its steps.
type Chore int

// The chores.
const (
	TellParent Chore = iota + 1
	Notify
	// Scrub deletes the data that the run's log level does not keep.
	Scrub
	// Pin keeps the store from expiring the run's items.
	Pin
	// Erase deletes the run.
	Erase
)

// Write stores the header, if nobody has changed it since it was read.
func (r *Run) Write() store.Write {
	item := store.Item{Key: RunKey(r.ID), Value: Encode(r), Due: r.Due}
	list := func(index store.Index, group string) { item.Groups[index] = group }
	list(RunGroup("", ""))
	list(RunGroup(r.Workflow, ""))
	if r.listed() {
		list(RunGroup("", r.Status))
		list(RunGroup(r.Workflow, r.Status))
	}
	if !r.ItemsExpire.IsZero() && r.Due.IsZero() {
		item.Expires = r.KeepUntil
	}
	return store.Put(item).If(r.Stored.Version)
}

// Cleared says that nothing keeps the run from starting: no hold, no queue and no stage before them.
func (r *Run) Cleared() bool { return r.Stage == Cleared && r.Hold == nil }

// Poke notes that the subject of the step at path has news.
func (r *Run) Poke(path string) {
	if !slices.Contains(r.Pokes, path) {
		r.Pokes = append(r.Pokes, path)
	}
}

// Resume makes an ended run ready to go on.
func (r *Run) Resume() {
	r.State = *r.State.Resume()
	r.Flow.GiveUpAt = time.Time{}
	r.Status, r.Reason, r.Takeovers = engine.Queued, "", 0
	r.Blamed, r.Trial = 0, NoTrial
	r.Stage, r.Flow.Throttle = AtSlot, "" // it needs its slot back, but it has started already
	r.EndedAt, r.KeepUntil, r.RestartAt, r.AnswerBy = time.Time{}, time.Time{}, time.Time{}, time.Time{}
}

// Own gives a write to another of the run's items the run's expiry.
func (r *Run) Own(w store.Write) store.Write {
	w.Expires = r.ItemsExpire
	return w
}

// Gone says whether the run is past its retention, though the store may still have it.
func (r *Run) Gone(now time.Time) bool {
	erasing := len(r.Chores) > 0 && r.Chores[0] == Erase
	return erasing || !r.Stored.Expires.IsZero() && r.Stored.Expires.Before(now)
}

// Wake returns the run's wake for a timer.
func (r *Run) Wake(t Timer) wake.Wake {
	w := wake.Wake{Key: RunKey(r.ID), At: t.At, Cause: t.Cause, Generation: t.Generation, Workflow: r.Workflow, Run: r.ID, Share: r.Share()}
	// AWS keeps a wake's input for months, out of reach of the log level.
	if r.Logs == workflow.LogsAlways {
		w.Reason = r.Reason
	}
	return w
}

// Share puts each workflow's runs in a lane, and weighs a run by how much of its data a worker may have to hold.
func (r *Run) Share() wake.Share {
	return wake.Share{Owner: r.Workflow, Weight: 1 + min(r.State.Totals.Bytes>>16, 64)}
}

// DecodeRun reads a header.
func DecodeRun(item store.Item) (*Run, error) {
	run, err := Decode[Run](item)
	if err != nil {
		return nil, err
	}
	_, run.ID = Kind(item.Key)
	run.Due, run.Stored = item.Due, item
	return run, nil
}

// GetRun reads a header, or returns nil if there is none.
func GetRun(ctx context.Context, s store.Store, id string) (*Run, error) {
	item, err := s.Get(ctx, RunKey(id))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return DecodeRun(item)
}
