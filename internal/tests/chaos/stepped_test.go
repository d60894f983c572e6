package chaos

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service"
	"bide/internal/service/worker"
)

// nesting is how deep one move may interrupt another.
const nesting = 2

// stepped is the host without goroutines. A move that interrupts another at a store call stands for another process.
type stepped struct {
	w     *world
	waker *unreliableWaker
	depth int
	// processes has one service for each depth, so that nothing in memory is shared between those that race.
	processes [nesting + 1]*service.Service
	workers   []*steppedWorker
}

// playStepped plays the world on its disk, or if it has none on Pebble.
func playStepped(_ *testing.T, w *world) {
	if w.disk == nil {
		defer w.mount()()
	}
	h := &stepped{w: w}
	h.waker = &unreliableWaker{w: w, deliver: h.wake}
	w.witness.tickGrace = pick(w.Rand, 0, functionsTickGrace)
	for i := range h.processes {
		h.processes[i] = w.newService(service.Config{
			Store: faultyStore{w, h.inTurn}, Waker: h.waker, Notifier: w, ExpireItems: w.seed%2 == 0,
			Now: func() time.Time { return w.now },
		})
	}
	w.play(h)
}

func (h *stepped) service() *service.Service { return h.processes[h.depth] }

func (h *stepped) request(_ string, do call, answered func(error)) {
	answered(do(h.w.ctx, h.service()))
}

func (h *stepped) next() bool {
	w := h.w
	switch sweep, isNext := h.waker.nextSweep(); {
	case isNext:
		h.make(sweep)
	case len(w.moves) == 0:
		return false
	case w.disk.files != nil && w.fault(0.2):
		for _, worker := range h.workers {
			worker.dead = true
		}
		h.workers = nil
		w.cutPower()
	default:
		h.make(w.take(0))
	}
	return true
}

// make gives each move a millisecond of its own, as ids from different processes need in order to be ordered.
func (h *stepped) make(m move) {
	w := h.w
	w.now = later(w.now.Add(time.Millisecond), m.at)
	w.log("%*s%s", 2*h.depth, "", m.name)
	m.do()
}

func (h *stepped) inTurn(_ context.Context, use storeUse) error {
	switch w := h.w; {
	case use.commits && w.fault(15):
		w.saw("commit raced")
		h.interleave()
	case !use.commits && w.fault(3):
		h.interleave()
	}
	return use.do()
}

// interleave lets a move that is about to happen do so now, in the middle of another.
func (h *stepped) interleave() {
	w := h.w
	soon := slices.IndexFunc(w.moves, func(m move) bool { return m.at.After(w.now.Add(3 * time.Second)) })
	if soon < 0 {
		soon = len(w.moves)
	}
	if soon > 0 && h.depth < nesting {
		h.depth++
		h.make(w.take(w.IntN(soon)))
		w.now = w.now.Add(time.Millisecond)
		h.depth--
	}
}

func (h *stepped) wake(armed wake.Wake) {
	w := h.w
	var deadline time.Time
	if w.fault(20) {
		deadline = w.now.Add(shortDeadline)
	}
	work := h.service().Workers.Work(armed, deadline)
	if work == nil {
		armed.At = w.now // or Advance would sit out the last seconds in real time
		w.expect(h.service().Advance(w.ctx, armed))
		return
	}
	_, run := ledger.Kind(armed.Key)
	worker := &steppedWorker{w: w, run: run, work: work}
	h.workers = append(h.workers, worker)
	worker.step()
}

// steppedWorker drives one worker.Work, as Service.Advance does in real time.
type steppedWorker struct {
	w    *world
	run  string
	work *worker.Work
	// turn tells the timer of the latest plan from those of earlier ones.
	turn       int
	dead, busy bool
	stalled    time.Time
}

func (k *steppedWorker) step(results ...worker.Result) {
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
	k.busy = false
	k.turn++
	if !w.expect(err) {
		plan = worker.Plan{Next: w.now.Add(time.Second)}
	}
	if plan.Done {
		k.dead = true
		return
	}
	if w.fault(3) {
		w.saw("worker crashed")
		k.dead = true
		return
	}
	for _, attempt := range plan.Start {
		k.start(attempt)
	}
	if w.fault(2) {
		w.saw("worker stalled")
		k.stalled = w.now.Add(w.within(longestStall))
	}
	turn := k.turn
	w.at(plan.Next, "step "+k.run, func() {
		if k.turn == turn {
			k.work.Recheck()
			k.step()
		}
	})
}

func (k *steppedWorker) start(attempt *engine.Attempt) {
	w := k.w
	// The other hosts see only the request, and rely on this.
	if named := pathIn(attempt.Call); named != attempt.Path {
		w.fail("the request of step %s names step %s", attempt.Path, named)
	}
	outcome, took := w.send(k.run, attempt.Path, attempt.Number, attempt.Call)
	w.after(took, fmt.Sprint("answer ", k.run, " ", attempt.Path), func() { k.step(worker.Result{Attempt: attempt, Outcome: outcome}) })
}
