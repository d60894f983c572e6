package scenario

import (
	"context"
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/wake"
	"bide/internal/service/worker"
)

// driver drives a run's Work in virtual time, as Service.Advance does in real time.
type driver struct {
	player *player
	run    *followedRun
	work   *worker.Work
	// next is the move that calls step again, unless a result arrives before it.
	next *move
	// flights has, for each attempt under way, the move that delivers its result.
	flights map[*engine.Attempt]*move
}

func newDriver(p *player, run *followedRun, w wake.Wake) *driver {
	return &driver{player: p, run: run, work: p.service.Workers.Work(w, time.Time{}), flights: map[*engine.Attempt]*move{}}
}

func (d *driver) step(ctx context.Context, results ...worker.Result) error {
	d.next.withdraw()
	plan, err := d.work.Step(ctx, results...)
	if err != nil {
		return err
	}
	for _, attempt := range plan.Abort {
		d.flights[attempt].withdraw()
		delete(d.flights, attempt)
	}
	if plan.Done {
		d.run.worker = nil
	} else {
		for _, attempt := range plan.Start {
			d.start(ctx, attempt)
		}
		d.stepAt(plan.Next)
	}
	return d.player.callers.answer(ctx, d.run)
}

func (d *driver) stepAt(at time.Time) {
	d.next.withdraw()
	d.next = d.player.queue.add(at, func(ctx context.Context) error { return d.step(ctx) })
}

// recheckNow makes the worker see at once that someone else has changed its run.
func (d *driver) recheckNow() {
	d.work.Recheck()
	d.stepAt(d.player.queue.now)
}

// start makes an attempt now, and hands its result over when the reply would have come.
func (d *driver) start(ctx context.Context, attempt *engine.Attempt) {
	p := d.player
	outcome, requests := p.performer.perform(ctx, attempt)
	answered := p.witness.noteCall(d.run, attempt, requests)
	replyAt := p.queue.now.Add(p.performer.network.took)
	d.flights[attempt] = p.queue.add(replyAt, func(ctx context.Context) error {
		delete(d.flights, attempt)
		answered()
		return d.step(ctx, worker.Result{Attempt: attempt, Outcome: outcome})
	})
}
