package engine

import (
	"slices"
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/engine/idempotency"
)

// Run is a run in a worker's hands. After an error it must be loaded anew.
type Run struct {
	state *State
	parts
}

// Load takes up a run at time now. It keeps the state, and changes it.
func Load(env Env, state *State, now time.Time) *Run {
	r := &Run{state: state}
	r.env = env
	r.clock.now = now
	r.connect(state)
	state.link(env.Workflow)
	return r
}

// Start begins the run's steps. The caller calls it once, when the run is admitted and its state has not Started.
func (r *Run) Start() {
	r.state.Totals.KnowsGates = true
	r.tree.openRoot()
}

// StartAgain is Start for a run that the first release may have started already. If a run began with
// a task that has no `if`, that release made the attempt before the start was durable, and a crash left no sign of it.
func (r *Run) StartAgain() {
	r.Start()
	root := r.state.Branches[0]
	if root.atEnd() || !root.atTask() || root.step().If.Expression != nil {
		return
	}
	r.walker.move(root)
	if root.Open != nil {
		root.Open.Key = new(r.keyring.use(root).After(idempotency.MayHaveActed))
	}
}

// FailedGateBefore returns the id of a gate that a run stored before gates were has gone past, to the
// open step at path, or "". The next Advance would cut that step off. The caller must drop the run afterwards.
func (r *Run) FailedGateBefore(path string) (string, error) {
	gate := r.upgrade.gateBefore(r.tree.at(path))
	return gate, r.failed.err
}

// Cancel ends the run at once.
func (r *Run) Cancel(reason string) {
	r.Abort(Cancelled, &Fault{Reason: reason})
}

// Abort ends the run at once, with a fault that is no step's. The caller must not abort a run that has ended.
func (r *Run) Abort(status Status, fault *Fault) {
	fault.Reason = r.wording.sentence(fault.Reason)
	r.settler.finish(status, fault)
}

// SetTime tells the run what time it is. The time since the last call counts as work, unless the run only waited for room.
func (r *Run) SetTime(now time.Time) {
	if !now.After(r.clock.now) {
		return
	}
	if !r.capacity.crowded || r.Attempting() {
		r.state.Totals.Worked += now.Sub(r.clock.now)
	}
	r.clock.now = now
}

// SetHorizon lets only those attempts start that will be over by then. The zero time lets all start.
func (r *Run) SetHorizon(horizon time.Time) { r.schedule.horizon = horizon }

// Awaits says whether the run still wants the outcome of an attempt in flight.
// After a new Load the caller must ask this of each attempt that it has in flight, or that attempt is made again.
func (r *Run) Awaits(a *Attempt) bool { return r.tasks.adopt(a) != nil }

// Complete takes the outcome of an attempt, unless the run no longer wants it.
// The caller keeps the outcome until the next changes are stored, and gives it again if they are not.
func (r *Run) Complete(a *Attempt, outcome Outcome) { r.tasks.complete(a, outcome) }

// NoteNews tells the step at path, if it still waits, that its subject may have news.
func (r *Run) NoteNews(path string) {
	if b := r.tree.at(path); b != nil {
		r.watches.noteNews(b)
	}
}

// FollowCalendars brings forward each wait whose calendar has been opened meanwhile, as when a freeze is lifted early.
func (r *Run) FollowCalendars() {
	for _, b := range r.state.Branches {
		r.timeWaits.followCalendar(b)
	}
}

// Advance does what can be done now. It stops early when the entry is full, or to return a StoreOp.
// The caller gives the result of that to Resolve, or else drops it, and is then given it again.
// Its error is the first that the archive or the room has returned, in this call or in any other since Load.
func (r *Run) Advance() (*StoreOp, error) {
	r.upgrade.apply()
	r.runtime.enforce()
	for r.state.Totals.Ending == nil && r.failed.err == nil && !r.draft.full() {
		b := r.schedule.nextReady()
		if b == nil {
			break
		}
		if op := r.walker.move(b); op != nil {
			return op, r.failed.err
		}
	}
	r.blame.leave()
	return nil, r.failed.err
}

// Patch evaluates the set of a record step against the record as it is in this commit, which may be nil.
// It adds the patch to own, which is needed, and must be stored, only if the workflow WritesBackReads.
func (r *Run) Patch(op *StoreOp, current map[string]any, own OwnWrites) (map[string]any, *Failure) {
	return r.recordSteps.patch(op, current, own)
}

// Resolve takes the result of the StoreOp that Advance has just returned, unless it has had one or its step has ended.
func (r *Run) Resolve(op *StoreOp, result OpResult) { r.storeOps.resolve(op, result) }

// Take returns the changes since they were last taken.
func (r *Run) Take() Changes {
	r.blame.leave()
	return r.draft.take()
}

// TakeWithSnapshot is Take for a caller that stores the whole state in the same commit, so an entry without lines is left out.
func (r *Run) TakeWithSnapshot() Changes {
	r.draft.coverBySnapshot()
	return r.Take()
}

// Err returns the error that Advance would. The caller must ask after Take, and store nothing unless it is nil,
// since any call may have read the archive, and what it decided without its credentials is not masked.
func (r *Run) Err() error { return r.failed.err }

// Replied says whether the next Take has a Reply.
func (r *Run) Replied() bool { return r.draft.reply != nil }

// Fence makes the next Take return an entry, whose slot shuts out any other worker.
func (r *Run) Fence() { r.draft.fence() }

// Busy says whether Advance has more to do right now.
func (r *Run) Busy() bool { return r.schedule.nextReady() != nil }

// Attempting says whether an attempt is in flight, or ready for the next Take.
func (r *Run) Attempting() bool { return slices.ContainsFunc(r.state.Branches, (*Branch).attempting) }

// NextTimer returns when Advance must be called while attempts are in flight.
func (r *Run) NextTimer() time.Time {
	return r.schedule.nextDue(r.clock.now.Add(r.runtime.left()))
}

// Parking describes the run's parked steps. It returns false if some step could run, though not before the horizon.
func (r *Run) Parking() (Parking, bool) {
	parking, lead := r.schedule.parking()
	if lead == nil {
		return Parking{}, false
	}
	parking.Reason = r.wording.whyParked(lead)
	return parking, true
}

// Output returns the output of an ended run's last step. An error other than value.ErrTooLarge is the archive's.
func (r *Run) Output() (any, error) { return r.reader.output(r.state.Totals.Ending.Last) }

// Masker returns the masker that knows the credentials in all that the run has read so far.
func (r *Run) Masker() *mask.Masker { return r.credentials.Masker() }

// SetRoom makes the run draw on the room. A run without one may use any amount.
func (r *Run) SetRoom(room Room) { r.capacity.room = room }

// SetCrowded says whether the run is still to leave its tasks alone for lack of room.
func (r *Run) SetCrowded(crowded bool) { r.capacity.crowded = crowded }

// Crowded says whether a task would be attempted now, if there were room for it.
func (r *Run) Crowded() bool { return r.schedule.waitsForRoom() }

// Excuse moves the run's time on by a wait for room, which does not count as work.
func (r *Run) Excuse(waited time.Duration) { r.clock.now = r.clock.now.Add(waited) }

// Forget drops the data that the run has decoded, which it can read again. Its changes must have been stored.
func (r *Run) Forget() { r.reader.forget() }

// Working returns the path of the step that the run is in the middle of, or "". After a panic that step is the cause.
func (r *Run) Working() string { return r.blame.path() }

// FailAt makes the steps at those paths fail, when they are reached, without being worked on.
func (r *Run) FailAt(paths map[string]bool) { r.blame.broken = paths }
