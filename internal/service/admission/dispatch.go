package admission

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// throttleSlack is how late a start may be without putting off the next, so that latency does not lower the rate.
const throttleSlack = 100 * time.Millisecond

// Dispatcher lets the oldest runs of a queue through, one a commit, as far as the queue's limit allows.
type Dispatcher struct{ DB *txn.DB }

// Dispatch handles the wake of a queue.
func (d Dispatcher) Dispatch(ctx context.Context, w wake.Wake) error {
	for range txn.PagesPerSlice * txn.PageSize {
		var served bool
		err := d.DB.Update(ctx, func(b *txn.Batch) (err error) {
			served, err = d.serveOrRest(ctx, b, w)
			return err
		})
		if err != nil || !served {
			return err
		}
	}
	return d.DB.Update(ctx, func(b *txn.Batch) error {
		runstate.RequestDispatch(b, w.Key.Partition, d.DB.Now())
		return nil
	})
}

// serveOrRest deals with the queue's oldest run and returns true, or else settles when the queue is next due.
func (d Dispatcher) serveOrRest(ctx context.Context, b *txn.Batch, w wake.Wake) (served bool, err error) {
	// The request is read first. One that comes after this makes its removal fail, and the queue is read again.
	request, err := d.DB.Store.Get(ctx, store.Key{Partition: w.Key.Partition, Sort: ledger.DispatchSort})
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	now := d.DB.Now()
	next, err := d.serveFirst(ctx, b, w.Key.Partition, now)
	if err != nil || !b.Empty() {
		return true, err
	}
	if next.IsZero() {
		b.Add(store.Delete(request.Key).If(request.Version))
		return false, nil
	}
	// A queue stores no timer but its due time, so its own wake is known by that time.
	timerStands := request.Due.After(now) && txn.SameDue(request.Due, next) && !w.At.Equal(next)
	if !timerStands {
		request.Due = next
		request.Sweeps = 0
		b.Add(store.Put(request).If(request.Version))
		b.Arm(wake.Wake{Key: request.Key, At: next, Cause: wake.Wait, Generation: 1})
	}
	return false, nil
}

// serveFirst adds to the batch what is to happen to the queue's oldest run. If it is that run's turn only later, it returns when.
func (d Dispatcher) serveFirst(ctx context.Context, b *txn.Batch, queue string, now time.Time) (time.Time, error) {
	// The head's version stands for the slots that are counted after it: only a dispatcher adds one, and it writes the head too.
	headKey := store.Key{Partition: queue, Sort: ledger.Head}
	head, version, err := ledger.Get[ledger.Queue](ctx, d.DB.Store, headKey)
	if err != nil {
		return time.Time{}, err
	}
	places, err := d.DB.Store.Range(ctx, store.Range{Partition: queue, Prefix: ledger.PlacePrefix, Limit: 1})
	if err != nil || len(places) == 0 {
		return time.Time{}, err
	}
	first := places[0]
	place, err := ledger.Decode[ledger.Place](first)
	if err != nil {
		return time.Time{}, err
	}
	turn := head.LastAt.Add(place.Interval)
	if turn.After(now) {
		return turn, nil
	}
	run, err := ledger.GetRun(ctx, d.DB.Store, ledger.RunAt(first.Key))
	if err != nil {
		return time.Time{}, err
	}
	if run == nil || runstate.QueueAt(run, run.Stage) != queue {
		return time.Time{}, store.ErrConflict // it has just left
	}

	switch {
	case place.Limit > 0:
		if leaves, err := d.offerSlot(ctx, b, queue, run, place); !leaves {
			return time.Time{}, err
		}
	case now.Sub(turn) > throttleSlack:
		head.LastAt = now
	default:
		head.LastAt = turn
	}
	run.Stage = afterQueue[run.Stage]
	run.Reason = ""
	b.AddExpiring(ledger.Put(headKey, head).If(version), now.Add(place.Interval+24*time.Hour))
	b.Add(store.Delete(first.Key).If(first.Version))
	runstate.Wake(b, run, now)
	return time.Time{}, nil
}

// offerSlot says whether the run leaves the queue: with a slot, or to be cancelled for lack of one.
func (d Dispatcher) offerSlot(ctx context.Context, b *txn.Batch, queue string, run *ledger.Run, place *ledger.Place) (leaves bool, err error) {
	slots, err := d.DB.Store.Range(ctx, store.Range{Partition: queue, Prefix: ledger.SlotPrefix, Limit: place.Limit})
	switch {
	case err != nil:
		return false, err
	case len(slots) < place.Limit:
		run.Flow.HasSlot = true
		b.Add(ledger.Put(ledger.SlotKey(queue, run.ID), &ledger.Nothing{}))
		return true, nil
	case place.OnLimit == workflow.Skip:
		run.Cancel = fmt.Sprintf("Skipped, since the concurrency limit of %d was reached", place.Limit)
		return true, nil
	case place.OnLimit == workflow.Replace:
		oldest := strings.TrimPrefix(slots[0].Sort, ledger.SlotPrefix)
		why := runstate.Cancellation{Reason: "Cancelled by the concurrency limit: run " + run.ID + " took its place"}
		return false, runstate.AskToEnd(ctx, d.DB, b, oldest, why)
	}
	return false, nil
}
