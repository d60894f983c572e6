package engine

import (
	"time"

	"bide/internal/workflow"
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

	taken bool
}

func (r *Run) workOnTask(b *Branch, task workflow.Task) {
	open := b.Open
	if open.Status == Suspended && open.WakeAt.After(r.now) {
		r.tellRetrying(b)
		return
	}
	key := r.env.Keys.forStep(b.path(), r.before(b.path()).Rejections)
	call, err := task.Call(r.scope(b), workflow.Origin{Key: key, Depth: r.state.Totals.Depth + 1})
	if r.failedOn(b, err) {
		return
	}
	attempt := &Attempt{Path: b.path(), Step: b.step(), Call: call, Timeout: b.step().Timeout}
	if !r.admit(b, attempt) {
		return
	}
	// A step found running lost its worker, and that same attempt is made again.
	if open.Status != Running {
		open.Status, open.WakeAt, open.Note = Running, time.Time{}, ""
		open.Attempts++
		r.touch(b)
	}
	attempt.Number = open.Attempts
	open.attempt = attempt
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
	open.attempt = nil
	if !r.enter(b) {
		return
	}
	if failure == nil {
		r.succeed(b, a.Call.Input(), outcome.Output)
		return
	}
	if open.Failures++; open.Failures == 1 {
		open.FailingSince = r.now
	}
	next, retry := r.nextAttempt(b.step().Retry, open, failure)
	if !retry || r.halted(b) {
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
	r.owe(Duty{Kind: TellRetrying, Path: b.path(), Fault: &Fault{Step: b.step().ID, Reason: b.Open.Note}})
}
