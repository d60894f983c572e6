// Package local delivers wakes within one process. It keeps no queue: what
// cannot start at once waits in the store's due index, which must not lag.
package local

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

const defaultWorkers = 4096

// Config is what a Waker works with.
type Config struct {
	Store store.Store
	// Advance does whatever is due for the key, and may take minutes. It must
	// return at once if the key is not due, or is already being worked on.
	Advance func(context.Context, wake.Wake) error
	// ShareOf returns the share of an item's work. Nil lets any work take any worker.
	ShareOf func(context.Context, store.Key) (wake.Share, error)
	// Workers is the most Advance calls at once; 0 means 4096.
	Workers int
	// Log gets failures; nil means slog's default.
	Log *slog.Logger
}

// Waker implements wake.Waker.
type Waker struct {
	store   store.Store
	advance func(context.Context, wake.Wake) error
	shareOf func(context.Context, store.Key) (wake.Share, error)
	log     *slog.Logger
	lanes   lanes

	// slots has a token for each Advance call. A channel serves those that wait
	// first, so a backlog comes before fresh wakes.
	slots chan struct{}
	// handoff passes a call to a worker that is idle.
	handoff chan call
	idle    atomic.Int32
	workers sync.WaitGroup
	// nudge tells the timer that earliest has moved.
	nudge chan struct{}

	mu sync.Mutex
	// running is the context of Run, while that takes calls.
	running context.Context
	// earliest is the first place in the due index that was armed since the timer last looked.
	earliest time.Time
	active   map[store.Key]activity
	failing  map[store.Key]failure
}

var _ wake.Waker = (*Waker)(nil)

// never is later than any wake.
var never = time.Date(100_000, 1, 1, 0, 0, 0, 0, time.UTC)

// New returns a Waker that delivers nothing until Run is called.
func New(c Config) *Waker {
	return &Waker{
		store:    c.Store,
		advance:  c.Advance,
		shareOf:  c.ShareOf,
		lanes:    lanes{free: cmp.Or(c.Workers, defaultWorkers), byName: map[string]*lane{}},
		log:      cmp.Or(c.Log, slog.Default()),
		slots:    make(chan struct{}, cmp.Or(c.Workers, defaultWorkers)),
		handoff:  make(chan call),
		nudge:    make(chan struct{}, 1),
		earliest: never,
		active:   map[store.Key]activity{},
		failing:  map[store.Key]failure{},
	}
}

// Run delivers wakes until ctx ends, and returns when the Advance calls have.
// Their context has the values of ctx, but does not end with it. Call Run once.
func (w *Waker) Run(ctx context.Context) {
	w.mu.Lock()
	w.running = ctx
	w.mu.Unlock()

	w.keepTime(ctx)

	w.mu.Lock()
	w.running = nil
	w.mu.Unlock()
	w.workers.Wait()
}

// Arm starts a wake that is due, if a worker is free, and else leaves it to the
// due index. It looks there from At on, so At must not be after the item's Due.
func (w *Waker) Arm(_ context.Context, wk wake.Wake) error {
	if !wk.At.After(time.Now()) {
		select {
		case w.slots <- struct{}{}:
			// Before Run this starts nothing, and Run's first scan finds the item.
			w.start(wk)
			return nil
		default:
		}
	}
	at := rules.RoundUp(wk.At)
	w.mu.Lock()
	defer w.mu.Unlock()
	if at.Before(w.earliest) {
		w.earliest = at
		select {
		case w.nudge <- struct{}{}:
		default:
		}
	}
	return nil
}

// Disarm does nothing: an item that is no longer due has left the index.
func (w *Waker) Disarm(context.Context, wake.Wake) error { return nil }
