// Package engine decides what a run does next. It does no I/O and reads no
// clock: its caller tells it what happened and when, stores the Changes that
// it returns, and only then acts on them.
package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"bide/internal/base/mask"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// The limits of a run.
const (
	MaxSteps = 100_000
	MaxBytes = 256 << 20
	MaxDepth = 16
)

// An entry is closed at these sizes, so that reading one step's data stays cheap.
const (
	entryRecords = 100
	entryBytes   = 48 << 10
)

// maxEntryWork closes an entry after about a quarter of a second in expressions. Only between
// entries does time pass, so that max_runtime, a cancel and the lease are seen to.
const maxEntryWork = 250_000_000

// Env is what a run knows besides its state.
type Env struct {
	Workflow *workflow.Workflow
	ID       string
	Version  int
	// Logs is the level in force for this run, which may differ from the workflow's.
	Logs workflow.Logs
	// Awaited says that a parent reads the last step's output.
	Awaited bool
	// Keys makes the run's idempotency keys.
	Keys Keys
	// Seed is a secret of the run, which its restarts share.
	Seed []byte

	// ExpireWaitingAfter and NotifyRetrying come from the workflow's current version.
	ExpireWaitingAfter time.Duration
	NotifyRetrying     bool

	Secrets, Vars map[string]string
	Masker        *mask.Masker
	Archive       Archive
	// Random returns a number in [0, 1).
	Random      func() float64
	CallbackURL func(path string) string
}

// Run is a run in a worker's hands. After an error it must be loaded anew.
type Run struct {
	env   Env
	state *State
	now   time.Time
	// horizon, unless zero, is the time by which an attempt must be over.
	horizon time.Time
	// crowded says that the room has refused an attempt.
	room    Room
	crowded bool
	// working is the step that a panic would be blamed on, and broken has the paths of those that were.
	working position
	broken  map[string]bool

	changes     Changes
	entry       Entry
	entrySize   int
	entryWork   int
	changed     bool
	fenced      bool
	earlier     *Earlier
	archiveFail error
}

// Changes is what must be stored, and then done, since the last call of Take.
type Changes struct {
	// Entry is nil if the state is unchanged.
	Entry *Entry
	// Pages must be stored no later than the entry.
	Pages []Page
	// Reply is the answer for the caller of a sync webhook.
	Reply *Reply
	// Start lists the attempts to make once the entry is stored.
	Start []*Attempt
}

// Reply is what a respond step gives.
type Reply struct {
	Status int
	// Body is JSON, or nil.
	Body []byte
}

// Load takes up a run at time now. It keeps the state, and changes it.
func Load(env Env, state *State, now time.Time) *Run {
	r := &Run{env: env, state: state, now: now}
	for _, b := range state.Branches {
		r.link(b)
	}
	return r
}

// Start begins the run's steps.
func (r *Run) Start() {
	r.state.Totals.KnowsGates = true
	r.open(nil, 0)
}

// Cancel ends the run at once.
func (r *Run) Cancel(reason string) {
	r.Abort(Cancelled, &Fault{Reason: reason})
}

// Abort ends the run at once, with a fault that is no step's.
func (r *Run) Abort(status Status, fault *Fault) {
	fault.Reason = r.sentence(fault.Reason)
	r.finish(status, fault, nil)
}

// SetTime tells the run what time it is. The time since the last call counts as work, unless the run only waited for room.
func (r *Run) SetTime(now time.Time) {
	if !now.After(r.now) {
		return
	}
	if !r.crowded || r.Attempting() {
		r.state.Totals.Worked += now.Sub(r.now)
	}
	r.now = now
}

// SetHorizon lets only those attempts start that will be over by then.
func (r *Run) SetHorizon(horizon time.Time) { r.horizon = horizon }

// Advance does what can be done now. It stops early when the entry is full,
// or to return an errand, whose finding goes to Resolve.
func (r *Run) Advance() (*StoreOp, error) {
	r.findShutGates()
	r.checkRuntime()
	for r.state.Totals.Ending == nil && r.archiveFail == nil && !r.entryFull() {
		b := r.nextReady()
		if b == nil {
			break
		}
		if errand := r.work(b); errand != nil {
			return errand, r.archiveFail
		}
	}
	r.working = position{}
	return nil, r.archiveFail
}

// Busy says whether Advance has more to do right now.
func (r *Run) Busy() bool { return r.nextReady() != nil }

// Take returns the changes. With snapshot the caller stores the whole state, so an entry without records is left out.
func (r *Run) Take(snapshot bool) Changes {
	r.working = position{}
	changes := r.changes
	entry := r.entry
	for _, b := range r.state.Branches {
		if b.changed {
			delta := *b
			delta.Results, b.changed = nil, false
			entry.Branches = append(entry.Branches, &delta)
		}
		if b.Open != nil && b.Open.attempt != nil && !b.Open.attempt.taken {
			b.Open.attempt.taken = true
			changes.Start = append(changes.Start, b.Open.attempt)
		}
	}
	if len(entry.Lines) > 0 || r.fenced || r.changed && !snapshot {
		entry.Totals = r.state.Totals
		changes.Entry = &entry
		r.state.Entries++
	}
	r.changes, r.entry, r.entrySize, r.entryWork, r.changed, r.fenced = Changes{}, Entry{}, 0, 0, false, false
	return changes
}

// Replied says whether the next Take has a Reply.
func (r *Run) Replied() bool { return r.changes.Reply != nil }

// Fence makes the next Take return an entry, whose slot shuts out any other worker.
func (r *Run) Fence() { r.fenced = true }

// Attempting says whether an attempt is in flight, or ready for the next Take.
func (r *Run) Attempting() bool {
	return slices.ContainsFunc(r.state.Branches, func(b *Branch) bool { return b.Open != nil && b.Open.attempt != nil })
}

func (r *Run) owe(duty Effect) {
	r.state.Totals.Outbox, r.changed = append(r.state.Totals.Outbox, duty), true
}

func (r *Run) entryFull() bool {
	return len(r.entry.Lines) >= entryRecords || r.entrySize >= entryBytes || r.entryWork >= maxEntryWork
}

func (r *Run) nextReady() *Branch {
	for _, b := range r.state.Branches {
		if r.ready(b) {
			return b
		}
	}
	return nil
}

func (r *Run) ready(b *Branch) bool {
	switch open := b.Open; {
	case open == nil:
		return !b.WonBefore || b.Position > 0 || !r.rivalsAtWork(b)
	case open.Lanes != nil || open.attempt != nil:
		return false
	case open.Watch != nil && open.Watch.Look:
		return true
	case open.Status == Pending || open.Status == Running:
		return r.fitsHorizon(b) && (!r.crowded || !b.atTask())
	}
	due := r.due(b)
	return !due.IsZero() && !due.After(r.now)
}

func (r *Run) fitsHorizon(b *Branch) bool {
	return r.horizon.IsZero() || !r.now.Add(b.step().Timeout).After(r.horizon)
}

// work takes a ready branch one move further.
func (r *Run) work(b *Branch) *StoreOp {
	if b.Open == nil && (b.Position == len(b.steps) || r.halted(b)) {
		r.working = position{}
		r.close(b)
		return nil
	}
	if !r.enter(b) {
		return nil
	}
	if b.Open == nil {
		r.begin(b)
		return nil
	}
	if b.Open.Watch != nil {
		return r.look(b)
	}
	switch action := b.step().Action.(type) {
	case workflow.Task:
		r.workOnTask(b, action)
	case *workflow.Wait:
		r.timeCame(b, action)
	default:
		return r.errand(b)
	}
	return nil
}

func (r *Run) checkRuntime() {
	limit := r.env.Workflow.Settings.MaxRuntime
	if r.state.Totals.Ending != nil || r.state.Totals.Worked < limit {
		return
	}
	if !slices.ContainsFunc(r.state.Branches, (*Branch).hasMoreToDo) {
		return
	}
	fault := &Fault{Code: "max_runtime"}
	for _, b := range r.state.Branches {
		if b.Open != nil && b.Open.Lanes == nil && !b.Open.Status.Parked() {
			fault.Step = cmp.Or(fault.Step, b.step().ID)
		}
	}
	fault.Reason = fmt.Sprintf("The run was at work for longer than its max_runtime of %s", times.FormatDuration(limit))
	if fault.Step != "" {
		fault.Reason += ", and was cut off in step " + fault.Step
	}
	r.finish(TimedOut, fault, nil)
}

// finish ends the run. The containers around origin end as the run does, and all other open steps are cancelled.
func (r *Run) finish(status Status, fault *Fault, origin *Branch) {
	ending := &Ending{Status: status, At: r.now, Fault: fault}
	if len(r.state.Branches) > 0 {
		ending.Last = r.state.Branches[0].Last
	}
	for len(r.state.Branches) > 0 {
		b := r.state.Branches[len(r.state.Branches)-1]
		switch {
		case b.Open == nil:
		case origin == nil || !origin.within(b) || status == Cancelled:
			r.cutOff(b)
		case status == Succeeded:
			r.settle(b, verdict{status: Succeeded})
		default:
			r.settle(b, verdict{status: Failed, failure: innerFailure(fault)})
		}
		r.discard(b)
	}
	r.state.Totals.Ending, r.changed = ending, true
}
