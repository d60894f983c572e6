package worker

import (
	"context"
	"slices"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/room"
	"bide/internal/service/txn"
)

// recheckEvery is how soon a worker notices what another process has noted in the header, such as news or a request to end.
const recheckEvery = 2 * time.Second

// Work is one worker's time with one run. It starts no goroutine, and waits only where its driver
// has given it turns or a budget, so that it can be driven in real time and in virtual time.
type Work struct {
	workers *Workers
	id      string
	wake    wake.Wake
	// deadline, unless zero, is when the worker must have let go.
	deadline time.Time
	lease    lease

	// run is nil until it is loaded, and again after anything has gone wrong.
	run *loadedRun
	// recheckAt is when the stored header is next to be compared with the one in memory.
	recheckAt time.Time

	// turn and budget are nil unless the driver lets the work wait. room is its part of the budget, once it knows the run's workflow.
	turn   *turn
	budget *budget.Budget
	room   *room.Room
	panics panics

	// inFlight has the attempts that were made under the present lease. abandoned has earlier ones, until a plan has aborted them.
	inFlight, abandoned []*engine.Attempt
	// results are kept until they are stored, so that a failed commit repeats no attempt.
	results []Result
	// progressed says that the worker has stored something.
	progressed bool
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

// Recheck makes the next Step see whether someone else has changed the run.
func (w *Work) Recheck() { w.recheckAt = time.Time{} }

// Step takes in the results, and moves the run on by one commit. After an error it may be called again.
func (w *Work) Step(ctx context.Context, results ...Result) (Plan, error) {
	for _, result := range results {
		if slices.Contains(w.inFlight, result.Attempt) {
			w.results = append(w.results, result)
		}
	}
	defer w.settleRoom()
	var plan Plan
	err := txn.RetryConflicts(ctx, func() (err error) {
		defer w.turn.end()
		plan, err = w.stepSafely(ctx, w.workers.config.DB.Now())
		if err != nil {
			w.run = nil
		}
		return err
	})
	if err != nil {
		return Plan{}, err
	}
	plan.Abort = append(w.forgetUnwanted(plan), w.abandoned...)
	w.abandoned = nil
	w.inFlight = append(w.inFlight, plan.Start...)
	w.results = nil
	if trialEnds := w.lease.followTrial(w.run); !trialEnds.IsZero() && trialEnds.Before(plan.Next) {
		plan.Next = trialEnds
	}
	return plan, nil
}

// forgetUnwanted drops the attempts that the run no longer waits for, and returns those of them that are still in flight.
func (w *Work) forgetUnwanted(plan Plan) (abort []*engine.Attempt) {
	w.inFlight = slices.DeleteFunc(w.inFlight, func(attempt *engine.Attempt) bool {
		if !plan.Done && w.run != nil && w.run.machine.Awaits(attempt) {
			return false
		}
		if !w.hasResult(attempt) {
			abort = append(abort, attempt)
		}
		return true
	})
	return abort
}

func (w *Work) hasResult(attempt *engine.Attempt) bool {
	return slices.ContainsFunc(w.results, func(r Result) bool { return r.Attempt == attempt })
}

// abandonAttempts drops all that was begun under a lease that has been lost. Its outcomes must not count even
// if this worker takes the run back: another may have made the same attempt meanwhile, and with another effect.
func (w *Work) abandonAttempts() {
	w.abandoned = append(w.abandoned, slices.DeleteFunc(w.inFlight, w.hasResult)...)
	w.inFlight = nil
	w.results = nil
}

// step chooses the one thing that the run needs most.
func (w *Work) step(ctx context.Context, now time.Time) (Plan, error) {
	if err := w.refresh(ctx, now); err != nil {
		return Plan{}, err
	}
	if w.run == nil {
		return Plan{Done: true}, nil
	}
	switch header := w.run.header; {
	case header.Leased() && !w.lease.held(header):
		return w.takeOver(ctx, now)
	case header.Status.Ended() || len(header.Outbox) > 0:
		return w.workOnOutbox(ctx, now)
	case w.panics.failRun:
		return w.failForPanic(ctx, now)
	case w.run.obstacle != "" && header.Cancel == "":
		return w.standBy(ctx, now)
	}
	return w.advance(ctx, now)
}

// refresh loads the run, unless the one in memory is still current. A step's commit does not depend on the
// header, so a worker that only stores steps must look at it from time to time, however busy it is.
func (w *Work) refresh(ctx context.Context, now time.Time) error {
	if w.run != nil && now.Before(w.recheckAt) {
		w.run.archive.SetContext(ctx)
		return nil
	}
	w.recheckAt = now.Add(recheckEvery)
	if w.run != nil {
		stored, err := ledger.GetRun(ctx, w.run.DB.Store, w.id)
		if err != nil {
			return err
		}
		if stored != nil && stored.Stored.Version == w.run.header.Stored.Version {
			w.run.archive.SetContext(ctx)
			return nil
		}
	}
	return w.load(ctx, now)
}

func (w *Work) load(ctx context.Context, now time.Time) error {
	db := w.workers.config.DB
	w.run = nil
	header, err := ledger.CurrentRun(ctx, db.Store, w.id)
	if err != nil || header == nil {
		return err
	}
	if w.room == nil && w.budget != nil {
		// Whoever has the memory that this worker waits for may be waiting for its turn.
		w.room = room.New(ctx, w.budget, header.Workflow, db.Now, w.turn.end)
	}
	w.room.Dropped()
	run, err := w.workers.open(ctx, header, w.room, now)
	if err != nil {
		return err
	}
	run.machine.FailAt(w.panics.failSteps)

	if header.Status.Parked() && !header.Timer.At.IsZero() && !header.Timer.At.After(now) {
		db.ReportWoken(&run.batch, header.Timer, now)
	}
	if txn.Spent(w.wake, header.Timer) {
		header.Timer.At = time.Time{} // so that parking sets a new one
	}
	if w.lease.held(header) {
		// Asking about an attempt tells the new engine that it is still in flight.
		for _, attempt := range w.inFlight {
			run.machine.Awaits(attempt)
		}
	} else {
		w.abandonAttempts()
	}
	w.run = run
	return nil
}

// advance gives the engine what has happened, lets it decide, and stores that.
func (w *Work) advance(ctx context.Context, now time.Time) (Plan, error) {
	run := w.run
	run.machine.SetTime(now)
	run.machine.SetHorizon(w.horizon(now))
	run.machine.SetCrowded(w.room.Seats().Waiting())
	if err := w.takeRoomForResults(); err != nil {
		return Plan{}, err
	}
	ctx = w.room.WithClaim(ctx)

	for _, result := range w.results {
		run.machine.Complete(result.Attempt, result.Outcome)
	}
	for _, path := range run.header.News {
		run.machine.NoteNews(path)
	}
	run.header.News = nil
	if err := w.workers.cancelIfBehindGate(ctx, run.header, now); err != nil {
		return Plan{}, err
	}
	if err := run.startOrCancel(ctx, now); err != nil {
		return Plan{}, err
	}
	// After a takeover, what follows these results may be what killed the last worker, so they are stored by themselves first.
	if len(w.results) == 0 || !stuck(run.header) {
		ops := storeOps{run: run, workers: w.workers, turn: w.turn, now: now}
		if err := ops.advance(ctx); err != nil {
			return Plan{}, err
		}
	}
	plan, err := w.save(ctx, now)
	if err == nil {
		w.progressed = true
	}
	return plan, err
}

// workOnOutbox takes no lease. Each of its commits depends on the header, so of two workers one gets in.
func (w *Work) workOnOutbox(ctx context.Context, now time.Time) (Plan, error) {
	more, err := outbox{w.run}.commitNext(ctx, now, func() bool { return w.outOfTime(now) })
	w.progressed = true
	return Plan{Next: now, Done: !more}, err
}

// horizon is the time by which attempts must be over, or zero for none.
func (w *Work) horizon(now time.Time) time.Time {
	switch {
	case w.workers.Draining(), w.lease.pass.MustMakeWay():
		return now.Add(-time.Nanosecond)
	case !w.progressed:
		// The first attempts are always made, or a short deadline would hand the run over for ever.
		return time.Time{}
	}
	return w.deadline
}

func (w *Work) outOfTime(now time.Time) bool {
	horizon := w.horizon(now)
	return !horizon.IsZero() && horizon.Before(now)
}

// takeRoomForResults allows for the copies that storing them makes.
func (w *Work) takeRoomForResults() error {
	bytes := 0
	for _, result := range w.results {
		bytes += result.bytes
	}
	return w.room.Take(2 * bytes)
}

// settleRoom gives back what a step needed only while it lasted.
func (w *Work) settleRoom() {
	if w.room == nil {
		return
	}
	if w.run == nil {
		w.room.Seats().StopWaiting()
		w.room.Dropped()
		return
	}
	if !w.run.machine.Crowded() {
		w.room.Seats().StopWaiting()
	}
	w.run.machine.Excuse(w.room.TakeWaited())
	if w.room.Settle(w.run.DB.Now()) {
		w.dropData()
	}
}

func (w *Work) dropData() {
	if w.run != nil {
		w.run.dropData()
	}
	w.room.Dropped()
}
