package chaos

import (
	"context"
	"testing"
	"time"

	"bide/internal/base/budget"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

const (
	functionsTickGrace = 3 * time.Minute
	// shortDeadline leaves room for one slow attempt, and not for two.
	shortDeadline = attemptTimeout + 20*time.Second
	longDeadline  = 15 * time.Minute
)

// functions is the host that stands for Lambda. A process serves one call at a time, and is used again unless it dies.
type functions struct {
	*bubble
	waker *unreliableWaker
	idle  []*process
}

func playFunctions(t *testing.T, w *world) {
	w.witness.tickGrace = functionsTickGrace
	playInBubble(t, w, func(b *bubble) host {
		h := &functions{bubble: b}
		h.waker = &unreliableWaker{w: w, deliver: h.invoke}
		return h
	})
}

func (h *functions) next() bool {
	h.settle()
	sweep, isNext := h.waker.nextSweep()
	if !isNext {
		return h.nextMove()
	}
	if h.reach(sweep.at) {
		h.make(sweep)
	}
	return true
}

func (h *functions) request(name string, do call, answered func(error)) {
	h.serve(h.takeProcess(), name, do, answered)
}

func (h *functions) serve(p *process, name string, do call, answered func(error)) {
	p.spawn(name, do, func(err error) {
		if !p.dead() {
			h.idle = append(h.idle, p)
		}
		answered(err)
	})
}

func (h *functions) takeProcess() *process {
	if last := len(h.idle) - 1; last >= 0 {
		p := h.idle[last]
		h.idle = h.idle[:last]
		return p
	}
	p := h.newProcess()
	p.afterUse = func() { h.mayCrash(p) }
	p.afterSend = p.afterUse
	p.service = h.w.newService(service.Config{
		Store: p.store(), Waker: remoteWaker{h.waker, p}, Tasks: p, Notifier: p,
		ExpireItems: true, BulkWidth: 16, Budget: h.w.pickBudget(budget.ForFunction),
	})
	return p
}

func (h *functions) mayCrash(p *process) {
	switch w := h.w; {
	case w.fault(0.4):
		w.saw("worker crashed")
		p.kill()
	case w.fault(0.02):
		for _, other := range h.processes {
			other.kill()
		}
		h.idle = nil
		w.cutPower()
	}
}

// invoke calls a worker. Lambda may try again after an error, and else the sweep does.
func (h *functions) invoke(armed wake.Wake) {
	w, p := h.w, h.takeProcess()
	p.calledAt = w.now
	deadline := w.now.Add(pick(w.Rand, shortDeadline, longDeadline))
	ended := false
	h.serve(p, armed.Key.Partition, func(ctx context.Context, _ *service.Service) error {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		return p.advance(ctx, armed)
	}, func(err error) {
		ended = true
		if !w.expect(err) && w.IntN(2) == 0 {
			w.after(time.Minute, "wake again "+armed.Key.Partition, func() { h.invoke(armed) })
		}
	})
	// A moment early, since on Lambda a process never sees its context end.
	w.at(deadline.Add(-time.Second), "", func() {
		if ended {
			return
		}
		if p.stalledUntil.Before(p.calledAt) {
			w.fail("the worker of %s did not hand over before its deadline", armed.Key.Partition)
		}
		w.saw("killed at the deadline")
		p.kill()
	})
}

// remoteWaker passes a process's wakes to the world.
type remoteWaker struct {
	*unreliableWaker
	p *process
}

func (r remoteWaker) Arm(ctx context.Context, armed wake.Wake) error {
	r.p.post("arm "+armed.Key.Partition, func() { r.w.expect(r.unreliableWaker.Arm(ctx, armed)) })
	return nil
}

// pickBudget returns a process's budget. Some have room for only two attempts, so that others wait.
func (w *world) pickBudget(divide func(budget.Limits) *budget.Budget) *budget.Budget {
	divided := divide(budget.Limits{Heap: 1 << 30, Files: 4096})
	if w.IntN(4) == 0 {
		divided.Attempts = budget.NewPool(2, 0)
	}
	return divided
}
