package engine

import (
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/engine/credentials"
	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// RetryingNotice is how long a step fails before on_retrying is notified.
const RetryingNotice = 15 * time.Minute

// statusConflict is what a receiver answers while it is still at work on an earlier request with the same key.
const statusConflict = 409

// Attempt is one try of a task. The caller makes it at most once, and gives its outcome to Run.Complete.
type Attempt struct {
	// Path and Number tell it from every other attempt of the run.
	Path   string
	Number int
	Step   *workflow.Step
	// Call holds real secrets, so the caller must neither store nor log it.
	Call workflow.Call
	// Timeout is when the caller must give the attempt up. The engine keeps no timer for it.
	Timeout time.Duration

	// taken says that Take has given it to the caller.
	taken bool
	// again says that a worker which is gone may have made this same attempt.
	again bool
	// masker is the one that knew the credentials in Call.
	masker *mask.Masker
}

// tasks makes the attempts of task steps ready, and takes their outcomes.
type tasks struct {
	totals      *Totals
	clock       *clock
	random      func() float64
	capacity    *capacity
	schedule    *schedule
	draft       *draft
	tree        *tree
	keyring     *keyring
	credentials *credentials.Tracker
	settler     *settler
	blame       *blame
}

// work does what is due for a task with no attempt in flight.
func (t *tasks) work(b *Branch, task workflow.Task) {
	if b.Open.Status == Suspended && b.Open.WakeAt.After(t.clock.now) {
		// Only the notification can be due before the next attempt is.
		t.tellRetrying(b)
		return
	}
	if !t.schedule.fitsHorizon(b) {
		t.putOff(b)
		return
	}
	attempt, use, err := t.prepare(b, task)
	if err != nil {
		t.settler.failOnExpression(b, err)
		return
	}
	if !t.capacity.admit(attempt) {
		t.putOff(b)
		return
	}
	t.start(b, attempt, use)
}

// prepare pipes the data into the task's call, under its key.
func (t *tasks) prepare(b *Branch, task workflow.Task) (*Attempt, KeyUse, error) {
	path := b.path()
	s, use := t.keyring.scope(b)
	origin := workflow.Origin{Key: t.keyring.key(path, use), Depth: t.totals.Depth + 1, SeeOther: use.SeeOther}
	if !s.now.Equal(t.clock.now) {
		origin.Live = s.live
	}
	call, err := task.Call(s, origin)
	if err != nil {
		return nil, use, err
	}
	return &Attempt{Path: path, Step: b.step(), Call: call, Timeout: b.step().Timeout}, use, nil
}

// putOff leaves a step whose attempt lacks time or room as one that may start, and not as one that is parked.
func (t *tasks) putOff(b *Branch) {
	if b.Open.Status == Suspended {
		b.Open.Status = Pending
		b.Open.WakeAt = time.Time{}
		t.draft.touch(b)
	}
}

// start leaves the attempt for the next Take, whose entry says that it is running.
func (t *tasks) start(b *Branch, attempt *Attempt, use KeyUse) {
	open := b.Open
	// A step that is found running has lost its worker, and that same attempt is made again.
	attempt.again = open.Status == Running
	if !attempt.again {
		open.beginAttempt()
		t.draft.touch(b)
	}
	attempt.Number = open.Attempts
	open.Key = &use
	open.attempt = attempt

	attempt.masker = t.credentials.Masker()
	if emit, isEmit := attempt.Call.(*workflow.EmitCall); isEmit {
		emit.MarkCredentials(attempt.masker)
	}
}

// adopt makes an attempt the one in flight for its step, and returns the step's branch. It returns nil if the run has moved on.
func (t *tasks) adopt(a *Attempt) *Branch {
	b := t.tree.at(a.Path)
	if b == nil || b.Open.Status != Running || b.Open.Attempts != a.Number {
		return nil
	}
	b.Open.attempt = a
	return b
}

func (t *tasks) complete(a *Attempt, outcome Outcome) {
	b := t.adopt(a)
	if b == nil {
		return
	}
	use := t.keyring.use(b)
	if a.again {
		// Nobody knows how far the lost worker got.
		use.Reach = idempotency.MayHaveActed
	}
	if use.Reach == idempotency.MayHaveActed {
		outcome.Failure = allowForWorkInProgress(outcome.Failure)
	}
	use = use.After(outcome.reach())
	if use.SeeOther == "" {
		use.SeeOther = outcome.SeeOther
	}
	b.Open.endAttempt(use)

	if !t.blame.enter(b) {
		return
	}
	if a.masker != t.credentials.Masker() {
		// The run was loaded anew while the attempt was in flight. Its masker has not
		// read what the attempt was made from, and a secret may have been replaced.
		t.credentials.LearnFrom(a.masker, a.Call.Input(), outcome.data())
	}
	if outcome.Failure == nil {
		t.settler.succeed(b, a.Call.Input(), outcome.Output)
	} else {
		t.retryOrFail(b, a, outcome)
	}
}

// allowForWorkInProgress makes a 409 transient, since the receiver may still be at work on an earlier attempt.
// The failure may be nil.
func allowForWorkInProgress(failure *Failure) *Failure {
	if failure == nil || failure.Code != "http_status" || failure.Status != statusConflict {
		return failure
	}
	transient := *failure
	transient.Transient = true
	return &transient
}

func (t *tasks) retryOrFail(b *Branch, a *Attempt, outcome Outcome) {
	open := b.Open
	open.countFailure(t.clock.now)
	streak := failureStreak{count: open.Failures, lasted: t.clock.now.Sub(open.FailingSince), last: outcome.Failure}
	delay, retry := streak.delay(b.step().Retry, t.random)
	if retry && !t.tree.halted(b) {
		v := verdict{failure: outcome.Failure}
		// The input is logged with the first attempt and the last. In between it would only fill the run.
		if open.Failures == 1 {
			v.input = a.Call.Input()
		}
		t.settler.suspend(b, v, t.clock.now.Add(delay))
		return
	}

	noneActed := open.Key.Reach == idempotency.Refused
	if noneActed && outcome.reach() == idempotency.Refused {
		open.Key = new(open.Key.Renewed())
	}
	t.settler.fail(b, a.Call.Input(), outcome.Failure)
}

func (t *tasks) tellRetrying(b *Branch) {
	b.Open.Notified = true
	t.draft.touch(b)
	t.draft.owe(Effect{Kind: TellRetrying, Path: b.path(), Fault: &Fault{Step: b.step().ID, Reason: b.Open.Note}})
}

// wantsWork says whether the step is not parked. It is also true of one whose attempt is in flight.
func (o *OpenStep) wantsWork() bool { return o.Status == Pending || o.Status == Running }

func (o *OpenStep) beginAttempt() {
	o.Status = Running
	o.WakeAt = time.Time{}
	o.Note = ""
	o.Attempts++
}

// endAttempt leaves the step pending. If it stayed running, its line would say that the attempt was cut off.
func (o *OpenStep) endAttempt(use KeyUse) {
	o.Status = Pending
	o.attempt = nil
	o.Key = &use
}

func (o *OpenStep) countFailure(now time.Time) {
	if o.Failures == 0 {
		o.FailingSince = now
	}
	o.Failures++
}
