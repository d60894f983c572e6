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
	// next is the step that comes unless a result comes first.
	next    *move
	flights map[*engine.Attempt]*move
}

func newDriver(p *player, run *followedRun, w wake.Wake) *driver {
	return &driver{player: p, run: run, work: p.service.Workers.Work(w, time.Time{}), flights: map[*engine.Attempt]*move{}}
}

func (w *driver) step(ctx context.Context, results ...worker.Result) error {
	w.next.withdraw()
	plan, err := w.work.Step(ctx, results...)
	if err != nil {
		return err
	}
	for _, attempt := range plan.Abort {
		w.flights[attempt].withdraw()
		delete(w.flights, attempt)
	}
	if plan.Done {
		w.run.worker = nil
	} else {
		for _, attempt := range plan.Start {
			w.start(ctx, attempt)
		}
		w.stepAt(plan.Next)
	}
	return w.player.answer(ctx, w.run)
}

func (w *driver) stepAt(at time.Time) {
	w.next.withdraw()
	w.next = w.player.add(at, func(ctx context.Context) error { return w.step(ctx) })
}

// nudge makes the worker see at once that someone else has changed its run.
func (w *driver) nudge() {
	w.work.Recheck()
	w.stepAt(w.player.now)
}

// start makes an attempt now, and hands its result over when the reply would have come.
func (w *driver) start(ctx context.Context, attempt *engine.Attempt) {
	p := w.player
	outcome, requests := p.perform(ctx, attempt)
	answered := p.noteCall(w.run, attempt, requests)
	w.flights[attempt] = p.add(p.now.Add(p.network.took), func(ctx context.Context) error {
		delete(w.flights, attempt)
		answered()
		return w.step(ctx, worker.Result{Attempt: attempt, Outcome: outcome})
	})
}
