package engine

import (
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// Parking says why a run with nothing to do is waiting, and until when.
type Parking struct {
	// Status is Waiting or Suspended.
	Status Status
	Reason string
	// WakeAt is when it goes on by itself, and zero if only news can wake it.
	WakeAt time.Time
	// Due is when the caller must next call Advance, which a notification can put before WakeAt. Earlier calls do no harm.
	Due time.Time
	// Timeout says that Due is the end of a wait for news.
	Timeout bool
}

// schedule says which branch can move now, and when the others can. It changes nothing.
type schedule struct {
	state          *State
	clock          *clock
	capacity       *capacity
	expireAfter    time.Duration
	notifyRetrying bool

	// horizon, unless zero, is the time by which an attempt must be over.
	horizon time.Time
}

// nextReady returns the oldest branch that can move now, or nil.
func (s *schedule) nextReady() *Branch {
	for _, b := range s.state.Branches {
		if s.ready(b) {
			return b
		}
	}
	return nil
}

func (s *schedule) ready(b *Branch) bool {
	open := b.Open
	switch {
	case open == nil:
		return !s.heldBack(b)
	case !b.atLeaf(), b.attempting():
		return false
	case open.Watch != nil && open.Watch.Look:
		return true
	case open.wantsWork():
		lacksRoom := s.capacity.crowded && b.atTask()
		return s.fitsHorizon(b) && !lacksRoom
	}
	// A parked step goes by its own stored time, and so a wake that comes early does nothing.
	return s.clock.reached(s.due(b))
}

// heldBack says whether the branch won its race before a resume or a restart, and must let the others go first.
// Otherwise it would win again before the gate that failed has had its turn.
func (s *schedule) heldBack(b *Branch) bool {
	if !b.WonBefore || b.Open != nil || b.Position > 0 {
		return false
	}
	return slices.ContainsFunc(s.state.Branches, func(rival *Branch) bool {
		return rival != b && rival.within(b.parent) && s.atWork(rival)
	})
}

// atWork says whether the branch has yet to get to a wait step, and to look for its news.
// A call is parked as a wait is, but its child is at work.
func (s *schedule) atWork(b *Branch) bool {
	if b.Open == nil {
		return true
	}
	if b.Open.Lost {
		return false
	}
	_, atWait := b.step().Action.(*workflow.Wait)
	return b.atLeaf() && (!atWait || s.ready(b))
}

func (s *schedule) fitsHorizon(b *Branch) bool {
	return s.horizon.IsZero() || !s.clock.now.Add(b.step().Timeout).After(s.horizon)
}

// waitsForRoom says whether a task would be attempted now, if there were room for it.
func (s *schedule) waitsForRoom() bool {
	return s.capacity.crowded && slices.ContainsFunc(s.state.Branches, func(b *Branch) bool {
		return b.Open != nil && b.Open.wantsWork() && b.atTask() && !b.attempting() && s.fitsHorizon(b)
	})
}

// due returns when a parked step must next be looked at, or the zero time for never.
func (s *schedule) due(b *Branch) time.Time {
	open := b.Open
	if open.Status == Suspended && s.notifyRetrying && !open.Notified {
		return times.Earliest(open.WakeAt, open.FailingSince.Add(RetryingNotice))
	}
	return s.wakeAt(b)
}

// wakeAt returns when a parked step goes on by itself, or the zero time for never.
func (s *schedule) wakeAt(b *Branch) time.Time {
	if b.Open.Watch == nil {
		return b.Open.WakeAt
	}
	return times.Earliest(b.Open.WakeAt, s.cutoff(b.Open.Watch))
}

// cutoff returns when a wait for news times out or expires, whichever is first.
func (s *schedule) cutoff(watch *Watch) time.Time {
	return times.Earliest(watch.Deadline, s.expiry(watch))
}

// expiry returns when expire_waiting_after ends the wait, or the zero time for never.
func (s *schedule) expiry(watch *Watch) time.Time {
	if s.expireAfter <= 0 || watch.IdleSince.IsZero() {
		return time.Time{}
	}
	return watch.IdleSince.Add(s.expireAfter)
}

// nextDue returns when the first parked step is due, or the limit if that is sooner.
func (s *schedule) nextDue(limit time.Time) time.Time {
	next := limit
	for _, b := range s.state.Branches {
		if b.Open != nil && b.Open.Status.Parked() {
			next = times.Earliest(next, s.due(b))
		}
	}
	return next
}

// parking returns a Parking without its reason, and the branch that explains it best. That is nil unless the whole run is parked.
func (s *schedule) parking() (parking Parking, lead *Branch) {
	for _, b := range s.state.Branches {
		lost := b.Open != nil && b.Open.Lost
		if lost || s.heldBack(b) || b.container() != nil {
			continue
		}
		if b.Open == nil || !b.Open.Status.Parked() || s.ready(b) {
			return Parking{}, nil
		}
		if due := s.due(b); times.Sooner(due, parking.Due) {
			parking.Due = due
			parking.Timeout = b.Open.Watch != nil && !due.Equal(b.Open.WakeAt)
		}
		parking.WakeAt = times.Earliest(parking.WakeAt, s.wakeAt(b))
		if lead == nil || s.explainsBetter(b, lead) {
			lead = b
			parking.Status = b.Open.Status
		}
	}
	return parking, lead
}

// explainsBetter puts a failing step before a waiting one, and then the sooner before the later.
func (s *schedule) explainsBetter(b, other *Branch) bool {
	if b.Open.Status != other.Open.Status {
		return b.Open.Status == Suspended
	}
	return times.Sooner(s.wakeAt(b), s.wakeAt(other))
}
