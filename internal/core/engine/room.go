package engine

import (
	"slices"
	"time"

	"bide/internal/core/workflow"
)

// Room is the memory and the connections that a worker may use. A run without one may use any amount.
type Room interface {
	// Admit says whether the attempt can be made now. If not, its step stays as it is until Advance is called again.
	Admit(attempt *Attempt) bool
	// Take returns once there is room for that many bytes of an evaluation.
	Take(bytes int) error
	// Hold returns once there is room for what the JSON decodes to. The run may keep that until Forget.
	Hold(encoded []byte) error
}

// SetRoom makes the run draw on the room.
func (r *Run) SetRoom(room Room) { r.room = room }

// Take implements expression.Room. Its error is no fault of the step's.
func (s *scope) Take(bytes int) error {
	if s.run.room == nil {
		return nil
	}
	return s.run.check(s.run.room.Take(bytes))
}

func (r *Run) hold(encoded []byte) error {
	if r.room == nil {
		return nil
	}
	return r.check(r.room.Hold(encoded))
}

// admit asks for room for the branch's attempt. Without any, the step waits as one that has not been attempted yet.
func (r *Run) admit(b *Branch, attempt *Attempt) bool {
	if r.room == nil || !r.crowded && r.room.Admit(attempt) {
		return true
	}
	r.crowded = true
	if open := b.Open; open.Status == Suspended {
		open.Status, open.WakeAt = Pending, time.Time{}
		r.touch(b)
	}
	return false
}

// SetCrowded says whether the run is still to leave its tasks alone for lack of room.
func (r *Run) SetCrowded(crowded bool) { r.crowded = crowded }

// Crowded says whether a task would be attempted now, if there were room for it.
func (r *Run) Crowded() bool {
	return r.crowded && slices.ContainsFunc(r.state.Branches, func(b *Branch) bool {
		open := b.Open
		return open != nil && open.attempt == nil && (open.Status == Pending || open.Status == Running) && b.atTask() && r.fitsHorizon(b)
	})
}

func (b *Branch) atTask() bool {
	_, isTask := b.step().Action.(workflow.Task)
	return isTask
}

// Excuse moves the run's time on by a wait for room, which does not count as work.
func (r *Run) Excuse(waited time.Duration) { r.now = r.now.Add(waited) }

// Forget drops the data that the run has decoded, which it can read again. Its changes must have been stored.
func (r *Run) Forget() {
	for _, b := range r.state.Branches {
		b.values = nil
		if b.Open != nil && b.Open.Lanes != nil && b.Open.Lanes.Loop != nil {
			b.Open.Lanes.Loop.items = nil
		}
	}
}
