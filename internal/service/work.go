package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
)

// Work is one worker's time with one run. It starts no goroutine, and waits only where its driver
// has given it turns or a budget, so that Advance can drive it in real time and the simulator in virtual time.
type Work struct {
	service *Service
	id      string
	wake    wake.Wake
	worker  uint64
	// deadline, unless zero, is when the worker must have let go.
	deadline time.Time

	// These are nil until the run is loaded, and again after anything has gone wrong.
	run        *ledger.Run
	definition *definition
	version    *workflow.Workflow
	machine    *engine.Run
	archive    *archive
	batch      batch
	// obstacle, unless empty, says which flawed document keeps the run from going on.
	obstacle string
	// checkpoint is the length of the journal that the stored header reflects.
	checkpoint, bytesAtCheckpoint int

	// turns is nil unless the driver lets the work wait for other workers. turn ends the one that it has.
	turns *turns
	turn  func()
	// budget and pass are nil in the same way. room is the worker's part of the budget, once it knows the run's workflow.
	budget *budget.Budget
	room   *room
	pass   *pass
	panics panics

	inFlight []*engine.Attempt
	// results are kept until they are stored, so that a failed commit repeats no attempt.
	results []Result
	recheck bool
	// leased says that this worker has at some time held the lease, and progressed that it has taken a step.
	leased, progressed bool
}

// Result is the outcome of an attempt.
type Result struct {
	Attempt *engine.Attempt
	Outcome engine.Outcome
	// bytes is the room that the attempt holds.
	bytes int
}

// Plan is what the driver of a Work does next.
type Plan struct {
	// Start lists attempts to make, and Abort those in flight that are no longer wanted.
	Start, Abort []*engine.Attempt
	// Next is when to call Step again, if no result comes first.
	Next time.Time
	// Done says that the worker has let go of the run.
	Done bool
}

// Work returns the work that a wake calls for, or nil if its item is no run: Advance does all there is to do for those.
func (s *Service) Work(w wake.Wake, deadline time.Time) *Work {
	kind, id := ledger.Kind(w.Key)
	if kind != ledger.RunKind {
		return nil
	}
	return &Work{service: s, id: id, wake: w, deadline: deadline, worker: s.chance.uint64() | 1}
}

// Recheck makes the next Step see whether someone else has changed the run.
func (w *Work) Recheck() { w.recheck = true }

// Step takes in the results, and moves the run on by one commit. After an error it may be called again.
func (w *Work) Step(ctx context.Context, results ...Result) (plan Plan, err error) {
	w.results = append(w.results, results...)
	defer w.tidyRoom()
	err = retryConflicts(ctx, func() (err error) {
		defer w.endTurn()
		if plan, err = w.stepSafely(ctx, w.service.now()); err != nil {
			w.run = nil
		}
		return err
	})
	if err != nil {
		return Plan{}, err
	}
	w.inFlight = slices.DeleteFunc(w.inFlight, func(a *engine.Attempt) bool {
		if !plan.Done && w.machine != nil && w.machine.Awaits(a) {
			return false
		}
		if !slices.ContainsFunc(w.results, func(r Result) bool { return r.Attempt == a }) {
			plan.Abort = append(plan.Abort, a)
		}
		return true
	})
	w.inFlight, w.results = append(w.inFlight, plan.Start...), nil
	if end := w.followTrial(); !end.IsZero() && end.Before(plan.Next) {
		plan.Next = end
	}
	return plan, nil
}

func (w *Work) step(ctx context.Context, now time.Time) (Plan, error) {
	if err := w.refresh(ctx, now); err != nil {
		return Plan{}, err
	}
	switch run := w.run; {
	case run == nil:
		return Plan{Done: true}, nil
	case run.Lease != (ledger.Lease{}) && !w.holdsLease():
		return w.takeOver(ctx, now)
	case run.Status.Ended() || len(run.Chores) > 0:
		return w.doChores(ctx, now)
	case w.panics.run:
		return w.failForPanic(ctx, now)
	case w.obstacle != "" && run.Cancel == "":
		return w.standBy(ctx, now)
	}

	m := w.machine
	m.SetTime(now)
	m.SetHorizon(w.horizon(now))
	if err := w.prepareStep(); err != nil {
		return Plan{}, err
	}
	ctx = w.room.withClaim(ctx)
	for _, result := range w.results {
		m.Complete(result.Attempt, result.Outcome)
	}
	for _, path := range w.run.Pokes {
		m.Poke(path)
	}
	w.run.Pokes = nil
	if err := w.startOrCancel(ctx, now); err != nil {
		return Plan{}, err
	}
	// What follows these results may be what killed the last worker, so they are stored first.
	if len(w.results) == 0 || !w.stuck() {
		if err := w.runErrands(ctx, now); err != nil {
			return Plan{}, err
		}
	}
	plan, err := w.save(ctx, now)
	w.progressed = w.progressed || err == nil
	return plan, err
}

func (w *Work) startOrCancel(ctx context.Context, now time.Time) error {
	run := w.run
	w.giveUpQueueing(now)
	if !run.State.Started() && run.Cancel == "" {
		cleared, err := gate{w.service, &w.batch, run, w.definition, w.version, now}.pass(ctx)
		if err != nil {
			return err
		}
		if cleared {
			run.StartedAt = cmp.Or(run.StartedAt, now)
			w.machine.Start()
		}
	}
	if run.Cancel != "" && run.State.Totals.Ending == nil {
		w.machine.Cancel(run.Cancel)
	}
	return nil
}

// runErrands advances the run until it needs a commit. An errand that writes is the last, so that the next one reads what it wrote.
// Outbox cannot share its commit, so errands give way to a commit's worth of them, or they would pile up in the state.
func (w *Work) runErrands(ctx context.Context, now time.Time) error {
	for {
		errand, err := w.machine.Advance()
		if err != nil || errand == nil || len(w.batch.writes) > 0 || len(w.run.State.Totals.Outbox) >= dutiesAtOnce {
			return err
		}
		finding, err := w.runErrand(ctx, errand, now)
		if err != nil {
			return err
		}
		w.machine.Resolve(errand, finding)
	}
}

// horizon is the time by which attempts must be over. The first are always made, or a short deadline would hand over for ever.
func (w *Work) horizon(now time.Time) time.Time {
	switch {
	case w.service.draining.Load(), w.pass.mustMakeWay():
		return now.Add(-time.Nanosecond)
	case !w.progressed:
		return time.Time{}
	}
	return w.deadline
}

func (w *Work) outOfTime(now time.Time) bool {
	horizon := w.horizon(now)
	return !horizon.IsZero() && horizon.Before(now)
}

func (w *Work) holdsLease() bool { return w.run.Lease.Worker == w.worker }

func (w *Work) refresh(ctx context.Context, now time.Time) error {
	if w.run != nil && w.recheck {
		stored, err := ledger.GetRun(ctx, w.service.store, w.id)
		if err != nil {
			return err
		}
		if stored == nil || stored.Stored.Version != w.run.Stored.Version {
			w.run = nil
		}
	}
	if w.recheck = false; w.run != nil {
		w.archive.ctx = ctx
		return nil
	}
	return w.load(ctx, now)
}

func (w *Work) load(ctx context.Context, now time.Time) (err error) {
	s := w.service
	w.machine, w.batch = nil, batch{}
	if w.run, err = ledger.CurrentRun(ctx, s.store, w.id); err != nil || w.run == nil {
		return err
	}
	run := w.run
	w.checkpoint, w.bytesAtCheckpoint = run.State.Entries, run.State.Totals.Bytes
	if run.Status.Parked() && !run.Timer.At.After(now) {
		w.batch.woken = run.Timer
	}
	if spent(w.wake, run.Timer) {
		run.Timer.At = time.Time{}
	}
	if w.definition, err = s.lookUp(ctx, run.Workflow); err != nil {
		return err
	}
	if w.version, err = s.versionOf(ctx, run); err != nil {
		return err
	}
	if w.obstacle, err = s.obstacle(ctx, run, w.version); err != nil {
		return err
	}
	w.archive = &archive{ctx: ctx, service: s, run: run.ID, header: run}
	w.enterRoom(ctx)
	if w.room != nil {
		w.dropData()
		w.archive.room, w.archive.state = w.room, &run.State
	}
	env := engine.Env{Workflow: w.version, Archive: w.archive}
	if !run.Status.Ended() {
		if env, err = w.env(ctx); err != nil {
			return err
		}
	}
	w.machine = engine.Load(env, &run.State, now)
	if w.room != nil {
		w.machine.SetRoom(w.room)
	}
	w.machine.FailAt(w.panics.steps)
	w.machine.FollowCalendars()
	if w.holdsLease() {
		for _, attempt := range w.inFlight {
			w.machine.Awaits(attempt)
		}
	} else {
		w.results = nil // they are those of a lease that was lost
	}
	return nil
}
