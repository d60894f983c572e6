package service

import (
	"context"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
)

// decodeTime is a few times what it takes to decode a byte's worth of memory. A worker may keep
// its data for that long, so that reading it again never takes most of its time.
const decodeTime = 4 * time.Nanosecond

// room is one worker's part of the budget. It implements engine.Room. A nil room has no limit and never waits.
type room struct {
	seats
	// ctx is kept since the engine, which calls these methods, knows of none.
	ctx   context.Context
	pool  *budget.Pool
	claim *budget.Claim

	// kept is the bytes of the data that the worker holds between commits, and largest those of its largest part.
	kept, largest int
	// since is when it began to hold them, and lastUsed when it last made a commit. Both are zero if they need no room.
	since, lastUsed time.Time
	// waited is the time spent waiting for room that the run has not been excused yet.
	waited time.Duration
}

// enterRoom gives the worker a room in its workflow's lane, if its driver lets it wait.
func (w *Work) enterRoom(ctx context.Context) {
	if w.budget == nil || w.room != nil {
		return
	}
	lane := w.run.Workflow
	w.room = &room{seats: seats{budget: w.budget, lane: lane}, ctx: ctx, pool: w.budget.Work, claim: w.budget.Work.Claim(lane)}
	w.room.claim.OnWait = func() func() {
		// Whoever has the room may be waiting for this turn.
		w.endTurn()
		began := w.service.now()
		return func() { w.room.waited += w.service.now().Sub(began) }
	}
}

// Take implements engine.Room. What it takes is given back after the next commit.
func (r *room) Take(bytes int) error {
	if r == nil {
		return nil
	}
	return r.claim.Take(r.ctx, bytes)
}

func (r *room) give(bytes int) {
	if r != nil {
		r.claim.Give(bytes)
	}
}

// Hold implements engine.Room.
func (r *room) Hold(encoded []byte) error { return r.hold(budget.Decoded(encoded)) }

func (r *room) hold(bytes int) error {
	r.count(bytes)
	return r.Take(bytes)
}

// tryHold is hold if that would not wait.
func (r *room) tryHold(bytes int) bool {
	if r != nil && !r.claim.TryTake(bytes) {
		return false
	}
	r.count(bytes)
	return true
}

func (r *room) count(bytes int) {
	if r != nil {
		r.kept += bytes
		r.largest = max(r.largest, bytes)
	}
}

func (r *room) keptBytes() int {
	if r == nil {
		return 0
	}
	return r.kept
}

// countOutputs allows for the outputs of an entry, which the engine keeps for the steps that read them.
func (r *room) countOutputs(entry *engine.Entry) {
	for i := 0; r != nil && i < len(entry.Lines); i++ {
		output := entry.Lines[i].Kept
		if output == nil {
			output = entry.Lines[i].Shown
		}
		r.count(budget.Decoded(output))
	}
}

// prepareStep takes room for the copies that storing the results makes, and tells the run how things stand.
func (w *Work) prepareStep() error {
	if w.room == nil {
		return nil
	}
	w.machine.SetCrowded(w.room.waiting())
	bytes := 0
	for _, result := range w.results {
		bytes += result.bytes
	}
	return w.room.Take(2 * bytes)
}

// tidyRoom gives back what a step needed only while it lasted. The data that the run has decoded stays,
// unless it has piled up, or others wait for room and this worker has had its time.
func (w *Work) tidyRoom() {
	r := w.room
	if r == nil {
		return
	}
	if w.run == nil {
		w.machine, w.archive = nil, nil
	}
	if w.machine == nil || !w.machine.Crowded() {
		r.stopWaiting()
	}
	if w.machine == nil {
		w.dropData()
		return
	}
	w.machine.Excuse(r.waited)
	r.waited = 0
	r.claim.Keep(r.kept)
	if r.claim.Held() == 0 {
		return
	}
	r.lastUsed = w.service.now()
	if r.since.IsZero() {
		r.since = r.lastUsed
	}
	piledUp := r.kept-r.largest > r.pool.Capacity()/2
	if piledUp || r.lastUsed.Sub(r.since) > r.slice() && r.pool.Contended() {
		w.dropData()
	}
}

func (r *room) slice() time.Duration { return time.Duration(r.kept) * decodeTime }

// dropAt is when an idle worker drops its data, so that a call that hangs holds no room. It is zero if there is none to drop.
func (r *room) dropAt() time.Time {
	if r == nil || r.lastUsed.IsZero() {
		return time.Time{}
	}
	return r.lastUsed.Add(r.slice())
}

// dropData lets go of all that the worker has decoded.
func (w *Work) dropData() {
	if w.machine != nil {
		w.machine.Forget()
		w.archive.trigger = nil
	}
	r := w.room
	r.claim.Keep(0)
	r.kept, r.largest = 0, 0
	r.since, r.lastUsed = time.Time{}, time.Time{}
}

func (r *room) close() {
	if r != nil {
		r.claim.Close()
		r.stopWaiting()
		r.releaseAdmitted()
	}
}

// withClaim lets what is done under ctx draw on the room, such as the trigger's expressions of a child.
func (r *room) withClaim(ctx context.Context) context.Context {
	if r == nil {
		return ctx
	}
	return budget.WithClaim(ctx, r.claim)
}
