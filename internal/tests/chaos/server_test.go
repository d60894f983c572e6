package chaos

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/base/budget"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/seam/wake/local"
	"bide/internal/service"
)

const (
	// With manyWorkers no wake waits for one, and with fewWorkers the workflows' shares matter.
	manyWorkers, fewWorkers = 1024, 3
	// promptly is how soon the local waker must deliver a wake, given the store's latency. Its own sweep takes up to a minute.
	promptly = 15 * time.Second
)

// server is the host that stands for `bide serve`: one process at a time, which has the store to itself.
type server struct {
	*bubble
	workers int
	// up is nil while the server is down.
	up *serving
	// firstDue is the witness's, for the waker's goroutine.
	firstDue atomic.Pointer[time.Time]
}

// serving is one life of the server. It stands between the service and the local waker, to see that wakes are delivered.
type serving struct {
	*process
	h     *server
	waker *local.Waker
	// stopWaker begins an orderly stop, and stopping says that it has.
	stopWaker context.CancelFunc
	stopping  bool
	// unlucky makes it crash at one of its first attempts, so that some runs lose several workers in a row.
	unlucky bool

	// working counts the calls of Advance, of which one last ended at idleSince.
	working   int
	idleSince time.Time
	// advances is by partition.
	advances map[string]*advances
}

// advances follows the calls of Advance for one item.
type advances struct {
	working int
	// beganAt is when the last one began. failed says that it, or one that overlapped it, has failed.
	beganAt time.Time
	failed  bool
}

func playServer(t *testing.T, w *world) {
	w.witness.exclusive = true
	playInBubble(t, w, func(b *bubble) host {
		h := &server{bubble: b, workers: pick(w.Rand, manyWorkers, manyWorkers, fewWorkers)}
		h.firstDue.Store(&time.Time{})
		h.start()
		return h
	})
}

func (h *server) next() bool {
	h.settle()
	return h.nextMove()
}

func (h *server) request(name string, do call, answered func(error)) {
	if h.up == nil {
		answered(errKilled)
		return
	}
	h.up.spawn(name, do, answered)
}

func (h *server) start() {
	w, p := h.w, h.newProcess()
	s := &serving{process: p, h: h, unlucky: w.fault(50), advances: map[string]*advances{}}
	p.afterUse, p.afterSend = s.afterUse, s.afterSend
	s.waker = local.New(local.Config{
		Store: quietIndex{p.store(), &h.firstDue}, Workers: h.workers, Log: slog.New(slog.DiscardHandler), Advance: s.advance,
		ShareOf: func(ctx context.Context, key store.Key) (wake.Share, error) { return p.service.ShareOf(ctx, key) },
	})
	p.service = w.newService(service.Config{
		Store: p.store(), Waker: s, Tasks: p, Notifier: p, Exclusive: true, BulkWidth: 32, Budget: w.pickBudget(budget.ForServer),
	})
	var running context.Context
	running, s.stopWaker = context.WithCancel(p.life)
	h.goroutines.Go(func() {
		s.waker.Run(running)
		p.post("stopped", func() {
			w.saw("server stopped")
			s.goDown()
		})
	})
	h.up = s
}

func (s *serving) afterUse() {
	w := s.h.w
	s.h.firstDue.Store(new(w.witness.firstDue()))
	switch {
	case w.fault(0.1):
		s.crash()
	case !s.stopping && w.fault(0.05):
		w.log("%s begins to stop", s.name)
		s.stopping = true
		s.stopWaker()
		s.service.Workers.Drain()
	}
}

func (s *serving) afterSend() {
	if w := s.h.w; w.fault(2) || s.unlucky && w.fault(70) {
		s.crash()
	}
}

func (s *serving) crash() {
	w := s.h.w
	w.witness.crashes++
	s.goDown()
	w.cutPower()
}

func (s *serving) goDown() {
	h, w := s.h, s.h.w
	s.kill()
	h.up = nil
	w.after(w.within(pick(w.Rand, time.Second, time.Second, time.Minute, 15*time.Minute)), "the server starts", h.start)
}

// advance gives Advance the process's context in place of the waker's, which never ends.
func (s *serving) advance(_ context.Context, armed wake.Wake) error {
	partition := armed.Key.Partition
	s.post("call "+partition, func() {
		calls := s.callsFor(partition)
		if calls.working == 0 {
			calls.failed = false
		}
		calls.working++
		calls.beganAt = s.h.w.now
		s.working++
	})
	// The waker would swallow a panic, which leaves this error.
	err := errors.New("the worker of " + partition + " panicked")
	defer func() { s.post("end of call "+partition, func() { s.advanced(armed.Key, err) }) }()
	err = s.process.advance(s.life, armed)
	return err
}

func (s *serving) callsFor(partition string) *advances {
	if s.advances[partition] == nil {
		s.advances[partition] = &advances{}
	}
	return s.advances[partition]
}

// advanced notes the end of a call of Advance. No other process can hold a lease, so the last call must leave none.
func (s *serving) advanced(key store.Key, err error) {
	w, calls := s.h.w, s.callsFor(key.Partition)
	s.working--
	s.idleSince = w.now
	calls.working--
	if !w.expect(err) {
		calls.failed = true
	}
	kind, id := ledger.Kind(key)
	if kind != ledger.RunKind {
		return
	}
	run := w.witness.runs[id]
	if err != nil {
		run.workersLost++
	}
	if calls.working == 0 && !calls.failed && !s.stopping && run.header.Lease.Worker != 0 {
		w.fail("run %s was left to a worker that is gone", id)
	}
}

// Arm implements wake.Waker.
func (s *serving) Arm(ctx context.Context, armed wake.Wake) error {
	s.post("arm "+armed.Key.Partition, func() {
		w := s.h.w
		since := later(armed.At, w.now)
		w.at(since.Add(promptly), "", func() { s.checkDelivered(armed, since) })
	})
	return s.waker.Arm(ctx, armed)
}

// Disarm implements wake.Waker.
func (s *serving) Disarm(ctx context.Context, armed wake.Wake) error {
	return s.waker.Disarm(ctx, armed)
}

// checkDelivered fails the seed if a wake that has been due since that time is left to the waker's sweep, though a worker is free.
func (s *serving) checkDelivered(armed wake.Wake, since time.Time) {
	w, partition := s.h.w, armed.Key.Partition
	calls := s.callsFor(partition)
	stillDue := w.witness.due[armed.Key].Sub(armed.At).Abs() < time.Millisecond
	// After a failure the waker lets the item rest.
	if s.dead() || s.stopping || !stillDue || calls.failed || !calls.beganAt.Before(since) {
		return
	}
	if s.h.workers == fewWorkers && (s.working > 0 || w.now.Sub(s.idleSince) < promptly) {
		w.after(promptly, "", func() { s.checkDelivered(armed, since) })
		return
	}
	w.fail("the wake of %s for %s was not delivered", partition, armed.At)
}

// quietIndex answers by itself while nothing is due. The waker asks every minute, for days on end, and each question would be a move.
type quietIndex struct {
	store.Store
	firstDue *atomic.Pointer[time.Time]
}

func (q quietIndex) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	if first := q.firstDue.Load(); first.IsZero() || first.After(until) {
		return nil, nil
	}
	return q.Store.Due(ctx, after, until, limit)
}
