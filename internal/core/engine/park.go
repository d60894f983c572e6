package engine

import (
	"fmt"
	"time"

	"bide/internal/base/times"
)

// Parking says why a run with nothing to do is waiting, and until when.
type Parking struct {
	// Status is Waiting or Suspended.
	Status Status
	Reason string
	// WakeAt is when it goes on by itself, and zero if only news can wake it.
	WakeAt time.Time
	// Due is when a worker must next look, which a notification can put before WakeAt.
	Due time.Time
	// Timeout says that Due is the end of a wait for news.
	Timeout bool
}

// Parking describes the run's parked steps. It returns false if some step could run, though not before the horizon.
func (r *Run) Parking() (Parking, bool) {
	var parking Parking
	var lead *Branch
	for _, b := range r.state.Branches {
		heldBack := b.Open == nil && !r.ready(b)
		if heldBack || b.Open != nil && b.Open.Lanes != nil {
			continue
		}
		if b.Open == nil || !b.Open.Status.Parked() || r.ready(b) {
			return Parking{}, false
		}
		if due := r.due(b); times.Sooner(due, parking.Due) {
			parking.Due, parking.Timeout = due, b.Open.Watch != nil && !due.Equal(b.Open.WakeAt)
		}
		parking.WakeAt = times.Earliest(parking.WakeAt, r.wakeAt(b))
		if lead == nil || r.leads(b, lead) {
			lead = b
		}
	}
	if lead == nil {
		return Parking{}, false
	}
	parking.Status, parking.Reason = lead.Open.Status, r.sentence(r.reason(lead))
	return parking, true
}

// leads says whether one parked step explains the run better than another: a failing one, and then the sooner.
func (r *Run) leads(b, other *Branch) bool {
	if b.Open.Status != other.Open.Status {
		return b.Open.Status == Suspended
	}
	return times.Sooner(r.wakeAt(b), r.wakeAt(other))
}

// NextTimer returns when Advance must be called while attempts are in flight.
func (r *Run) NextTimer() time.Time {
	next := r.now.Add(r.env.Workflow.Settings.MaxRuntime - r.state.Totals.Worked)
	for _, b := range r.state.Branches {
		if b.Open != nil && b.Open.Status.Parked() {
			next = times.Earliest(next, r.due(b))
		}
	}
	return next
}

func (r *Run) wakeAt(b *Branch) time.Time {
	if b.Open.Watch != nil {
		return times.Earliest(b.Open.WakeAt, r.cutoff(b))
	}
	return b.Open.WakeAt
}

func (r *Run) due(b *Branch) time.Time {
	if open := b.Open; open.Status == Suspended && r.env.NotifyRetrying && !open.Notified {
		return times.Earliest(open.WakeAt, open.FailingSince.Add(RetryingNotice))
	}
	return r.wakeAt(b)
}

func (r *Run) reason(b *Branch) string {
	open, id := b.Open, b.step().ID
	format := func(t time.Time) string { return times.FormatTimeFrom(t, r.now, r.env.Workflow.Zone) }
	switch {
	case open.Status == Suspended:
		return fmt.Sprintf("%s; attempt %d is due %s", open.Note, open.Attempts+1, format(open.WakeAt))
	case open.Watch == nil:
		return fmt.Sprintf("Step %s waits until %s", id, format(open.WakeAt))
	}
	reason := fmt.Sprintf("Step %s waits for %s", id, r.describe(b))
	if !open.WakeAt.IsZero() {
		reason = fmt.Sprintf("Step %s waits until %s, by the date in %s", id, format(open.WakeAt), r.describe(b))
	}
	if open.Note != "" {
		reason += ", but " + open.Note
	}
	if times.Sooner(open.Watch.Deadline, open.WakeAt) {
		reason += "; it times out " + format(open.Watch.Deadline)
	}
	return reason
}
