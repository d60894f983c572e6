package engine

import (
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/workflow"
)

// RetryingNotice is how long a step fails before on_retrying is notified.
const RetryingNotice = 15 * time.Minute

// Attempt is one try of a task.
type Attempt struct {
	// Path and Number tell it from every other attempt of the run.
	Path    string
	Number  int
	Step    *workflow.Step
	Call    workflow.Call
	Timeout time.Duration

	// again says that a worker which is gone may have made this same attempt.
	taken, again bool
	// masker is the one that knew the credentials in Call.
	masker *mask.Masker
}

func (r *Run) workOnTask(b *Branch, task workflow.Task) {
	open := b.Open
	if open.Status == Suspended && open.WakeAt.After(r.now) {
		r.tellRetrying(b)
		return
	}
	s, use := r.underKey(b)
	origin := workflow.Origin{
		Key: r.env.Keys.forStep(r.state.FirstPath(b.path()), use.Renewals), Depth: r.state.Totals.Depth + 1, SeeOther: use.SeeOther,
	}
	if !s.now.Equal(r.now) {
		origin.Live = s.live
	}
	call, err := task.Call(s, origin)
	if r.failedOn(b, err) {
		return
	}
	attempt := &Attempt{Path: b.path(), Step: b.step(), Call: call, Timeout: b.step().Timeout}
	if !r.admit(b, attempt) {
		return
	}
	// A step found running lost its worker, and that same attempt is made again.
	again := open.Status == Running
	if !again {
		open.Status = Running
		open.WakeAt, open.Note = time.Time{}, ""
		open.Attempts++
		r.touch(b)
	}
	open.Key = &use
	attempt.Number, attempt.again = open.Attempts, again
	open.attempt = attempt
	r.noteCredentials(attempt)
}

// Awaits says whether the run still wants the outcome of an attempt in flight.
// After a new Load it also keeps that attempt from being made again.
func (r *Run) Awaits(a *Attempt) bool { return r.awaiting(a) != nil }

func (r *Run) awaiting(a *Attempt) *Branch {
	b := r.at(a.Path)
	if b == nil || b.Open.Status != Running || b.Open.Attempts != a.Number {
		return nil
	}
	b.Open.attempt = a
	return b
}

// Complete takes the outcome of an attempt, unless the run no longer wants it.
func (r *Run) Complete(a *Attempt, outcome Outcome) {
	b := r.awaiting(a)
	if b == nil {
		return
	}
	open, failure := b.Open, outcome.Failure
	use := r.keyUse(b)
	if a.again {
		use.Reach = MayHaveActed
	}
	if failure != nil && use.inProgress(failure) {
		transient := *failure
		transient.Transient = true
		failure = &transient
	}
	use = use.after(outcome)
	// It is no longer running, or it would be recorded as cut off.
	open.Status, open.attempt = Pending, nil
	open.Key = &use
	if !r.enter(b) {
		return
	}
	r.recallCredentials(a, outcome)
	if failure == nil {
		r.succeed(b, a.Call.Input(), outcome.Output)
		return
	}
	if open.Failures++; open.Failures == 1 {
		open.FailingSince = r.now
	}
	next, retry := r.nextAttempt(b.step().Retry, open, failure)
	if !retry || r.halted(b) {
		if use.Reach == Refused && outcome.reach() == Refused {
			open.Key = new(use.renewed())
		}
		r.fail(b, a.Call.Input(), failure)
		return
	}
	// The input is logged with the first attempt and the last; in between it would only fill the run.
	v := verdict{status: Suspended, failure: failure}
	if open.Failures == 1 {
		v.input = a.Call.Input()
	}
	r.record(b, v)
	open.Status, open.WakeAt, open.Note = Suspended, next, r.fault(b.step(), failure).Reason
	r.touch(b)
}

func (r *Run) tellRetrying(b *Branch) {
	b.Open.Notified = true
	r.touch(b)
	r.owe(Effect{Kind: TellRetrying, Path: b.path(), Fault: &Fault{Step: b.step().ID, Reason: b.Open.Note}})
}
