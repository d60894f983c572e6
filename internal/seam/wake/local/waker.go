// Package local delivers wakes within one process. The store's due index is its
// queue, and must not lag: a wake that cannot start at once is found there again.
//
// Arm starts a wake that is due, if a worker is free. The timer (timer.go) delivers all others
// from the index, and reads it from its start once a minute for the wakes that were never armed.
// A worker (workers.go) is a goroutine that calls Advance. It first needs room in its owner's
// share of the workers (shares.go), and after an error its key rests for a while (failures.go).
package local

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

const defaultWorkers = 4096

// Config is what a Waker works with.
type Config struct {
	Store store.Store
	// Advance does whatever is due for the key, and may take minutes. It must return at once
	// if the key is not due. If another call is at work on the key, it must have that one look again, and return too.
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
	shares  *shares
	armed   *earliestArmed

	// slots has a token for each worker. A channel serves blocked senders before new
	// ones, so the timer's backlog comes before fresh wakes.
	slots   chan struct{}
	workers sync.WaitGroup

	mu sync.Mutex
	// running is the context of Run. It is nil before Run, and once that takes no more wakes.
	running context.Context
	// resting has the keys whose last call has failed, until it is made again.
	resting map[store.Key]bool
}

var _ wake.Waker = (*Waker)(nil)

// New returns a Waker that delivers nothing until Run is called.
func New(c Config) *Waker {
	workers := cmp.Or(c.Workers, defaultWorkers)
	return &Waker{
		store:   c.Store,
		advance: c.Advance,
		shareOf: c.ShareOf,
		log:     cmp.Or(c.Log, slog.Default()),
		shares:  newShares(workers),
		armed:   newEarliestArmed(),
		slots:   make(chan struct{}, workers),
		resting: map[store.Key]bool{},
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
	// The store rounds due times up, so the item may not be due for a part of a millisecond after At.
	isDue := !rules.RoundUp(wk.At).After(time.Now())
	if isDue && w.startIfFree(wk) {
		return nil
	}
	w.armed.note(wk.At)
	return nil
}

// Disarm does nothing: an item that is no longer due has left the index.
func (w *Waker) Disarm(context.Context, wake.Wake) error { return nil }
