package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// throttleSlack is how late a start may be without putting off the next, so that latency does not lower the rate.
const throttleSlack = 100 * time.Millisecond

// dispatch lets the oldest runs of a queue through, as far as its limit allows.
func (s *Service) dispatch(ctx context.Context, w wake.Wake) error {
	queue := w.Key.Partition
	for turns, more := 0, true; more; turns++ {
		err := s.update(ctx, func(b *batch) error {
			// Read first: a kick that comes after this makes its removal fail, and the queue is read again.
			kick, err := s.store.Get(ctx, store.Key{Partition: queue, Sort: ledger.KickSort})
			if more = false; errors.Is(err, store.ErrNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			now := s.now()
			if turns == pagesPerSlice*pageSize {
				b.kick(queue, now)
				return nil
			}
			next, err := s.serveFirst(ctx, b, queue, now)
			switch more = len(b.writes) > 0; {
			case more || err != nil:
			case next.IsZero():
				b.add(store.Delete(kick.Key).If(kick.Version))
			case !kick.Due.After(now) || !sameDue(kick.Due, next) || w.At.Equal(next): // else its timer stands, and this wake was a double
				kick.Due, kick.Sweeps = next, 0
				b.add(store.Put(kick).If(kick.Version))
				b.arms = append(b.arms, wake.Wake{Key: kick.Key, At: next, Cause: wake.Wait, Generation: 1})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// serveFirst adds to the batch what is to happen to the queue's oldest run. If that is nothing yet, it may return when.
func (s *Service) serveFirst(ctx context.Context, b *batch, queue string, now time.Time) (time.Time, error) {
	// The head's version stands for the slots that are counted after it: only a dispatcher adds one.
	headKey := store.Key{Partition: queue, Sort: ledger.Head}
	head, version, err := ledger.Get[ledger.Queue](ctx, s.store, headKey)
	if err != nil {
		return time.Time{}, err
	}
	first, err := s.store.Range(ctx, store.Range{Partition: queue, Prefix: ledger.PlacePrefix, Limit: 1})
	if err != nil || len(first) == 0 {
		return time.Time{}, err
	}
	place, err := ledger.Decode[ledger.Place](first[0])
	if err != nil {
		return time.Time{}, err
	}
	turn := head.LastAt.Add(place.Interval)
	if turn.After(now) {
		return turn, nil
	}
	run, err := ledger.GetRun(ctx, s.store, ledger.RunAt(first[0].Key))
	if err != nil {
		return time.Time{}, err
	}
	if run == nil || queueOf(run, run.Stage) != queue {
		return time.Time{}, store.ErrConflict // it has just left
	}
	leave := store.Delete(first[0].Key).If(first[0].Version)

	if place.Limit > 0 {
		slots, err := s.store.Range(ctx, store.Range{Partition: queue, Prefix: ledger.SlotPrefix, Limit: place.Limit})
		switch {
		case err != nil:
			return time.Time{}, err
		case len(slots) < place.Limit:
			run.Flow.HasSlot = true
			b.add(ledger.Put(store.Key{Partition: queue, Sort: ledger.SlotPrefix + run.ID}, &ledger.Nothing{}))
		case place.OnLimit == workflow.Skip:
			run.Cancel = fmt.Sprintf("Skipped, since the concurrency limit of %d was reached", place.Limit)
		case place.OnLimit == workflow.Replace:
			return time.Time{}, s.askToEnd(ctx, b, slots[0].Sort[len(ledger.SlotPrefix):], "Cancelled by the concurrency limit: run "+run.ID+" took its place", now)
		default:
			return time.Time{}, nil
		}
	} else if head.LastAt = turn; now.Sub(turn) > throttleSlack {
		head.LastAt = now
	}
	run.Stage, run.Reason = run.Stage+1, ""
	write := ledger.Put(headKey, head).If(version)
	write.Expires = now.Add(place.Interval + 24*time.Hour)
	b.add(write, leave)
	b.wakeRun(run, now)
	return time.Time{}, nil
}
