package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/admission"
	"bide/internal/service/archive"
	"bide/internal/service/catalog"
	"bide/internal/service/listeners"
	"bide/internal/service/notify"
	"bide/internal/service/repeat"
	"bide/internal/service/subject"
	"bide/internal/service/txn"
	"bide/internal/service/worker/trial"
)

// Tasks makes the attempts of tasks.
type Tasks interface {
	Perform(ctx context.Context, call workflow.Call) engine.Outcome
}

// Config is what workers are built on.
type Config struct {
	DB       *txn.DB
	Catalog  catalog.Catalog
	Archives *archive.Archives
	Admitter *admission.Admitter
	Repeats  repeat.Preparer
	Digests  notify.Digests

	Records   subject.Records
	Events    subject.Events
	Callbacks subject.Callbacks

	// Tasks is needed only where Drive is called.
	Tasks Tasks
	// Budget is what Drive may use. Nil sets no limit.
	Budget *budget.Budget
	// Lease is how long a run stays with a worker that has gone silent.
	Lease time.Duration
	// Exclusive says that no other process uses the store.
	Exclusive bool

	// Working has the partitions on which a goroutine of this process works, and Awaited the runs whose callers wait in it.
	Working, Awaited *listeners.Set
	// Observe, unless nil, is told of each line of a run's history once it is stored.
	Observe func(run string, line engine.Line)
}

// Workers is what the workers of one process share. It is safe for concurrent use.
type Workers struct {
	config   Config
	turns    turns
	trials   trial.Queue
	draining atomic.Bool
	// driven has, as its keys, the ids of the workers that Drive is running.
	driven sync.Map
}

// New returns a process's workers.
func New(config Config) *Workers { return &Workers{config: config} }

// Drain makes workers finish their attempts in flight, start no others, and leave their runs due.
func (ws *Workers) Drain() { ws.draining.Store(true) }

// Draining says whether Drain has been called.
func (ws *Workers) Draining() bool { return ws.draining.Load() }

// Work returns the work that a wake calls for, for a caller that drives it itself, or nil if the wake's item is no run.
// The deadline, unless zero, is when the worker must have let go.
func (ws *Workers) Work(w wake.Wake, deadline time.Time) *Work {
	kind, id := ledger.Kind(w.Key)
	if kind != ledger.RunKind {
		return nil
	}
	// The lowest bit is set, since zero stands for no lease.
	worker := ws.config.DB.IDs.Uint64() | 1
	return &Work{workers: ws, id: id, wake: w, deadline: deadline, lease: lease{workers: ws, worker: worker}}
}

// mayBeAlive says whether the holder of a lease may still be at work. Where the store is exclusive,
// a holder that this process is not driving has died, and its run need not wait for the lease to end.
func (ws *Workers) mayBeAlive(l ledger.Lease, now time.Time) bool {
	if !l.Until.After(now) {
		return false
	}
	_, driven := ws.driven.Load(l.Worker)
	return driven || !ws.config.Exclusive
}
