// Package room is one worker's part of the process's budget: the memory of the data that it has decoded, and a seat for each attempt.
//
// Only the worker's own goroutine uses a Room. Every method may be called on a nil Room, which has no limit and never waits.
package room

import (
	"context"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
)

// decodeTime is a few times what it takes to decode a byte's worth of memory. A worker may keep
// its data for that long, so that reading it again never takes most of its time.
const decodeTime = 4 * time.Nanosecond

// Room implements engine.Room.
type Room struct {
	// ctx is kept since the engine, which calls these methods, knows of none.
	ctx   context.Context
	pool  *budget.Pool
	claim *budget.Claim
	seats *Seats

	// kept is the bytes of the data that the worker holds between commits, and largest those of its largest part.
	kept, largest int
	// since is when it began to hold them, and lastUsed when it last made a commit. Both are zero if they need no room.
	since, lastUsed time.Time
	// waited is the time spent waiting for room that the run has not been excused yet.
	waited time.Duration
}

// New returns a room in the owner's share of the budget. It calls beforeWait each time that the worker is about to wait for memory.
func New(ctx context.Context, b *budget.Budget, owner string, now func() time.Time, beforeWait func()) *Room {
	r := &Room{ctx: ctx, pool: b.Work, claim: b.Work.Claim(owner), seats: &Seats{budget: b, owner: owner}}
	r.claim.OnWait = func() (afterWait func()) {
		beforeWait()
		began := now()
		return func() { r.waited += now().Sub(began) }
	}
	return r
}

// Seats returns those of the worker's attempts.
func (r *Room) Seats() *Seats {
	if r == nil {
		return nil
	}
	return r.seats
}

// Admit implements engine.Room.
func (r *Room) Admit(attempt *engine.Attempt) bool { return r == nil || r.seats.admit(attempt) }

// Take waits for room that is given back after the next commit.
func (r *Room) Take(bytes int) error {
	if r == nil {
		return nil
	}
	return r.claim.Take(r.ctx, bytes)
}

// Give gives back early what Take took.
func (r *Room) Give(bytes int) {
	if r != nil {
		r.claim.Give(bytes)
	}
}

// Hold is Keep for the data that JSON decodes to.
func (r *Room) Hold(encoded []byte) error { return r.Keep(budget.Decoded(encoded)) }

// Keep waits for room that the worker keeps until it drops its data.
func (r *Room) Keep(bytes int) error {
	r.count(bytes)
	return r.Take(bytes)
}

// TryKeep is Keep if that would not wait.
func (r *Room) TryKeep(bytes int) bool {
	if r != nil && !r.claim.TryTake(bytes) {
		return false
	}
	r.count(bytes)
	return true
}

func (r *Room) count(bytes int) {
	if r != nil {
		r.kept += bytes
		r.largest = max(r.largest, bytes)
	}
}

// Kept returns the bytes that the worker keeps.
func (r *Room) Kept() int {
	if r == nil {
		return 0
	}
	return r.kept
}

// CountOutputs allows for the outputs of an entry, which the engine keeps for the steps that read them.
func (r *Room) CountOutputs(entry *engine.Entry) {
	if r == nil {
		return
	}
	for i := range entry.Lines {
		output := entry.Lines[i].Kept
		if output == nil {
			output = entry.Lines[i].Shown
		}
		r.count(budget.Decoded(output))
	}
}

// TakeWaited returns the time spent waiting for memory since it was last called.
func (r *Room) TakeWaited() time.Duration {
	if r == nil {
		return 0
	}
	waited := r.waited
	r.waited = 0
	return waited
}

// Settle gives back what a commit needed only while it lasted. It says whether the worker must now drop
// its data too: if that has piled up, or if others wait for room and this worker has had its time.
func (r *Room) Settle(now time.Time) (mustDrop bool) {
	if r == nil {
		return false
	}
	r.claim.Keep(r.kept)
	if r.claim.Held() == 0 {
		return false
	}
	r.lastUsed = now
	if r.since.IsZero() {
		r.since = now
	}
	piledUp := r.kept-r.largest > r.pool.Capacity()/2
	hadItsTime := now.Sub(r.since) > r.timeAllowed()
	return piledUp || hadItsTime && r.pool.Contended()
}

func (r *Room) timeAllowed() time.Duration { return time.Duration(r.kept) * decodeTime }

// DropAt is when an idle worker drops its data, so that a call that hangs holds no room. It is zero if there is none to drop.
func (r *Room) DropAt() time.Time {
	if r == nil || r.lastUsed.IsZero() {
		return time.Time{}
	}
	return r.lastUsed.Add(r.timeAllowed())
}

// Dropped gives back the room of data that the worker has let go of.
func (r *Room) Dropped() {
	if r == nil {
		return
	}
	r.claim.Keep(0)
	r.kept = 0
	r.largest = 0
	r.since = time.Time{}
	r.lastUsed = time.Time{}
}

// Close gives back all but the seats that were taken.
func (r *Room) Close() {
	if r != nil {
		r.claim.Close()
		r.seats.StopWaiting()
		r.seats.ReleaseUnused()
	}
}

// WithClaim lets what is done under ctx draw on the room, such as the trigger's expressions of a child.
func (r *Room) WithClaim(ctx context.Context) context.Context {
	if r == nil {
		return ctx
	}
	return budget.WithClaim(ctx, r.claim)
}
