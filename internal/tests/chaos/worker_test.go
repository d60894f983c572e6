package chaos

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// worker drives one service.Work, as Service.Advance does in real time.
type worker struct {
	w    *world
	run  string
	work *service.Work
	// turn tells the timer of the latest plan from those of earlier ones.
	turn       int
	dead, busy bool
	stalled    time.Time
}

func (w *world) wake(armed wake.Wake) {
	var deadline time.Time
	if w.fault(20) {
		deadline = w.now.Add(6 * time.Minute)
	}
	work := w.service().Work(armed, deadline)
	if work == nil {
		armed.At = w.now // or Advance would sit out the last seconds in real time
		w.expect(w.service().Advance(w.ctx, armed))
		return
	}
	worker := &worker{w: w, run: armed.Key.Partition[len("run/"):], work: work}
	w.workers = append(w.workers, worker)
	worker.step()
}

// expect fails the seed on an error that no fault explains, and says whether there was none.
func (w *world) expect(err error, allowed ...error) bool {
	for _, kind := range append(allowed, errInjected) {
		if errors.Is(err, kind) {
			return false
		}
	}
	if err != nil && !strings.Contains(err.Error(), errInjected.Error()) {
		w.fail("unexpected error: %v", err)
	}
	return err == nil
}

func (k *worker) step(results ...service.Result) {
	w := k.w
	if k.dead {
		return
	}
	if k.busy || k.stalled.After(w.now) {
		w.at(later(k.stalled, w.now.Add(4*time.Second)), "go on "+k.run, func() { k.step(results...) })
		return
	}
	k.busy = true
	plan, err := k.work.Step(w.ctx, results...)
	k.busy, k.turn = false, k.turn+1
	if !w.expect(err) {
		plan = service.Plan{Next: w.now.Add(time.Second)}
	}
	if k.dead = plan.Done; !k.dead && w.fault(3) {
		w.saw("worker crashed")
		k.dead = true
	}
	if k.dead {
		return
	}
	for _, attempt := range plan.Start {
		k.start(attempt)
	}
	if w.fault(2) {
		w.saw("worker stalled")
		k.stalled = w.now.Add(w.within(8 * time.Minute))
	}
	turn := k.turn
	w.at(plan.Next, "step "+k.run, func() {
		if k.turn == turn {
			k.work.Recheck()
			k.step()
		}
	})
}

func (k *worker) start(attempt *engine.Attempt) {
	w := k.w
	w.witness.attempted(k.run, attempt)
	w.provider.buying = w.witness.orderOf(k.run).name + " " + attempt.Path
	outcome := w.tasks.Perform(w.ctx, attempt.Call)
	w.at(w.now.Add(w.provider.took), fmt.Sprint("answer ", k.run, " ", attempt.Path), func() { k.step(service.Result{Attempt: attempt, Outcome: outcome}) })
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
