package worker

import (
	"context"
	"errors"
	"time"

	"bide/internal/base/times"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/txn"
)

// deadlineMargin leaves time to store a last result and hand over.
const deadlineMargin = 10 * time.Second

// Drive moves the wake's run on, in real time, until the worker lets go of it. It hands over before ctx's deadline.
// An interrupt makes it look at the header at once.
func (ws *Workers) Drive(ctx context.Context, w wake.Wake, interrupts <-chan struct{}) error {
	deadline, bounded := ctx.Deadline()
	if bounded {
		deadline = deadline.Add(-deadlineMargin)
	}
	work := ws.Work(w, deadline)
	work.turn = &turn{turns: &ws.turns}
	work.budget = ws.config.Budget
	if ws.config.Exclusive {
		pass, err := ws.trials.Enter(ctx)
		if err != nil {
			return err
		}
		defer pass.Leave()
		work.lease.pass = pass
	}
	ws.driven.Store(work.lease.worker, nil)
	defer ws.driven.Delete(work.lease.worker)

	d := driver{
		db:         ws.config.DB,
		work:       work,
		flights:    newFlights(ctx, ws.config.Tasks, ws.config.DB.Log),
		interrupts: interrupts,
		timer:      time.NewTimer(recheckEvery),
	}
	defer d.close()
	return d.run(ctx)
}

// driver makes a run's attempts, each in a goroutine, and waits between the steps of its Work.
type driver struct {
	db         *txn.DB
	work       *Work
	flights    *flights
	interrupts <-chan struct{}
	timer      *time.Timer
	// failingSince is zero unless the last step has failed.
	failingSince time.Time
}

func (d *driver) close() {
	d.timer.Stop()
	d.flights.abortAll()
	d.work.room.Close()
}

func (d *driver) run(ctx context.Context) error {
	var results []Result
	for {
		plan, err := d.step(ctx, results)
		if err != nil || plan.Done {
			return err
		}
		d.flights.follow(plan, d.work.room.Seats())
		// The work has its own copy, and an output that stayed here could not be freed while the driver waits.
		clear(results)
		results = d.flights.collect(d.await(ctx, plan.Next, results[:0]))
		// Once ctx has ended, attempts fail only because it has. Those failures must not be stored.
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// step calls Work.Step. If that fails while attempts are in flight or their results unstored, it plans
// another try, since giving up would make the next worker repeat those calls.
func (d *driver) step(ctx context.Context, results []Result) (Plan, error) {
	plan, err := d.work.Step(ctx, results...)
	if err == nil {
		d.failingSince = time.Time{}
		d.flights.stored()
		return plan, nil
	}
	now := d.db.Now()
	if d.failingSince.IsZero() {
		d.failingSince = now
		d.db.Log.WarnContext(ctx, "a run could not be stored; trying again", "run", d.work.id, "error", err)
	}
	workers := d.work.workers
	leaseMayLast := now.Sub(d.failingSince) <= workers.config.Lease
	// On a full disk nobody else could take the run over either, so the result is kept until there is room.
	waitsForDisk := errors.Is(err, store.ErrFull) && !workers.Draining()
	if len(d.work.inFlight) > 0 && (leaseMayLast || waitsForDisk) {
		return Plan{Next: now.Add(time.Second)}, nil
	}
	return Plan{}, err
}

// await returns at the given time, or sooner if there is something to do. It adds a result that has landed.
func (d *driver) await(ctx context.Context, until time.Time, results []Result) []Result {
	work := d.work
	if work.run != nil && work.recheckAt.Before(until) {
		until = work.recheckAt
	}
	for {
		now := d.db.Now()
		if !until.After(now) {
			return results
		}
		end := times.Earliest(until, work.room.DropAt())
		d.timer.Reset(end.Sub(now))
		select {
		case result := <-d.flights.landed:
			return append(results, result)
		case <-work.room.Seats().Granted():
		case <-work.lease.pass.TurnCame():
		case <-d.interrupts:
			work.Recheck()
		case <-d.timer.C:
			if end.Before(until) {
				work.dropData()
				continue
			}
			work.Recheck()
		case <-ctx.Done():
		}
		return results
	}
}
