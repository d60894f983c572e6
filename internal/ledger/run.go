package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// Run is a run's header: small, and the item on which every race is settled.
type Run struct {
	ID       string          `cbor:"-"`
	Workflow string          `cbor:"1,keyasint"`
	Version  int             `cbor:"2,keyasint"`
	Status   engine.Status   `cbor:"3,keyasint"`
	Source   apitypes.Source `cbor:"4,keyasint"`
	Parent   string          `cbor:"5,keyasint,omitempty"`
	Reason   string          `cbor:"6,keyasint,omitempty"`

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

	// News lists the paths of steps whose subjects have news.
	News []string `cbor:"22,keyasint,omitempty"`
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

	// Outbox has the effects of the whole run, which follow those of its steps in State. They are done
	// in order, and OutboxAfter is the last of the run's items that the first one has dealt with.
	Outbox      []Effect `cbor:"30,keyasint,omitempty"`
	OutboxAfter string   `cbor:"31,keyasint,omitempty"`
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
	// CancelledBy is the bulk job that has cancelled the run, or has asked its worker to.
	CancelledBy string `cbor:"39,keyasint,omitempty"`

	// RerunPart is a run that this one waited for, at any depth, and that has been rerun without having succeeded.
	RerunPart Rerun `cbor:"64,keyasint,omitzero"`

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

// Rerun names a run and the one that has rerun it.
type Rerun struct {
	Run       string `cbor:"1,keyasint"`
	Successor string `cbor:"2,keyasint"`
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

// Next returns the timer that takes this one's place.
func (t Timer) Next(at time.Time, cause wake.Cause) Timer {
	return Timer{At: at, Cause: cause, Generation: t.Generation + 1}
}

// Effect is work that a run needs apart from its steps.
type Effect int

// The effects.
const (
	// TellParent leaves the run's result with the parent that waits for it.
	TellParent Effect = 1
	// Notify reports the run's end to its workflow's recipients.
	Notify Effect = 2
	// Scrub deletes the data that the run's log level does not keep.
	Scrub Effect = 3
	// Pin keeps the store from expiring the run's items.
	Pin Effect = 4
	// Erase deletes the run.
	Erase Effect = 5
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

// NoteNews notes that the subject of the step at path has news.
func (r *Run) NoteNews(path string) {
	if !slices.Contains(r.News, path) {
		r.News = append(r.News, path)
	}
}

// Leased says whether a worker has the run, or had it when it died.
func (r *Run) Leased() bool { return r.Lease != Lease{} }

// MarkParked shows the run as standing still, for a reason, until a time that may be zero.
func (r *Run) MarkParked(status engine.Status, reason string, until time.Time) {
	r.Status = status
	r.Reason = reason
	r.WakeAt = until
}

// MarkRunning shows the run as at work.
func (r *Run) MarkRunning() { r.MarkParked(engine.Running, "", time.Time{}) }

// MarkQueued shows the run as waiting only for a worker.
func (r *Run) MarkQueued() { r.MarkParked(engine.Queued, "", time.Time{}) }

// Owe adds an effect to the outbox, unless it is there.
func (r *Run) Owe(effect Effect) {
	if !slices.Contains(r.Outbox, effect) {
		r.Outbox = append(r.Outbox, effect)
	}
}

// BeingErased says whether the deletion of the run's items has begun.
func (r *Run) BeingErased() bool { return len(r.Outbox) > 0 && r.Outbox[0] == Erase }

// Resume makes an ended run ready to go on.
func (r *Run) Resume() {
	r.State = *r.State.Resume()
	r.MarkQueued()

	r.Takeovers = 0
	r.Blamed = 0
	r.Trial = NoTrial

	// It needs its slot back, but a throttle counts starts, and it has started already.
	r.Stage = AtSlot
	r.Flow.Throttle = ""
	r.Flow.GiveUpAt = time.Time{}

	r.EndedAt = time.Time{}
	r.KeepUntil = time.Time{}
	r.RestartAt = time.Time{}
	r.AnswerBy = time.Time{}
}

// Own gives a write to another of the run's items the run's expiry.
func (r *Run) Own(w store.Write) store.Write {
	w.Expires = r.ItemsExpire
	return w
}

// Gone says whether the run is past its retention, though the store may still have it.
func (r *Run) Gone(now time.Time) bool {
	expired := !r.Stored.Expires.IsZero() && r.Stored.Expires.Before(now)
	return expired || r.BeingErased()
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

// Share counts a run against its workflow, and weighs a run by how much of its data a worker may have to hold.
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
	run.Due = item.Due
	run.Stored = item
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
