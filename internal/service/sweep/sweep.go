// Package sweep finds the items whose wakes were lost, in the store's due index, and wakes them again.
package sweep

import (
	"context"
	"errors"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

const (
	// sweepSize bounds one sweep, so that a healthy backlog is not woken a second time all at once.
	sweepSize = 5000
	// deadlineMargin leaves time to return.
	deadlineMargin = 2 * time.Second
)

// Sweeper sweeps.
type Sweeper struct{ DB *txn.DB }

// Sweep wakes the items that are more than late overdue, and returns how many.
func (s Sweeper) Sweep(ctx context.Context, late time.Duration) (recovered int, err error) {
	cutoff := s.DB.Now().Add(-late)
	deadline, bounded := ctx.Deadline()
	// One item in trouble must not keep those behind it from being found.
	var failures []error
	var after store.DueEntry
	for seen := 0; seen < sweepSize; seen += txn.PageSize {
		entries, err := s.DB.Store.Due(ctx, after, cutoff, txn.PageSize)
		if err != nil {
			return recovered, err
		}
		for _, entry := range entries {
			if bounded && time.Until(deadline) < deadlineMargin {
				return recovered, errors.Join(failures...)
			}
			woken, err := s.wakeAgain(ctx, entry.Key, cutoff, late)
			if err != nil {
				failures = append(failures, err)
			}
			if woken {
				recovered++
			}
			after = entry
		}
		if len(entries) < txn.PageSize {
			break
		}
	}
	return recovered, errors.Join(failures...)
}

// wakeAgain reads the item itself, since the index lags, and pushes it back further each time that a wake does not help.
func (s Sweeper) wakeAgain(ctx context.Context, key store.Key, cutoff time.Time, late time.Duration) (woken bool, err error) {
	item, err := s.DB.Store.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil || item.Due.IsZero() || item.Due.After(cutoff) {
		return false, err
	}
	var b txn.Batch
	now := s.DB.Now()
	if err := s.addWake(&b, item, now); err != nil {
		return false, err
	}
	item.Due = now.Add(times.Backoff(max(late, time.Second), item.Sweeps, time.Hour))
	item.Sweeps++
	b.Add(store.Put(item).If(item.Version))
	_, err = s.DB.Commit(ctx, &b)
	return err == nil, txn.IgnoreConflict(err)
}

// addWake arms the item's new wake, and reports the one that was lost.
func (s Sweeper) addWake(b *txn.Batch, item store.Item, now time.Time) error {
	report := func(lost wake.Wake) {
		b.AfterCommit(func(context.Context) { s.DB.Metrics.Recovered(lost) })
	}
	kind, name := ledger.Kind(item.Key)
	if kind != ledger.RunKind {
		lost := wake.Wake{Key: item.Key, At: item.Due, Cause: wake.Ready}
		if kind == ledger.ScheduleKind {
			lost.Cause = wake.Tick
			lost.Workflow = name
		}
		b.Arm(txn.ReadyWake(item.Key, now))
		report(lost)
		return nil
	}

	run, err := ledger.DecodeRun(item)
	if err != nil {
		return err
	}
	b.Arm(run.Wake(txn.Ready(now)))
	switch {
	case run.Status.Ended() && !runstate.OwesEffects(run) && run.RestartAt.IsZero():
		// No wake is armed for the end of retention, so none was lost.
	case txn.SameDue(run.Timer.At, item.Due):
		report(run.Wake(run.Timer))
	default:
		report(run.Wake(txn.Ready(item.Due)))
	}
	return nil
}
