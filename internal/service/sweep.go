package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// sweepBatch bounds one sweep, so that a healthy backlog is not woken a second time all at once.
const sweepBatch = 5000

// Sweep wakes items that are more than late overdue, whose wakes must have been lost, and returns how many.
func (s *Service) Sweep(ctx context.Context, late time.Duration) (recovered int, err error) {
	cutoff := s.now().Add(-late)
	deadline, bounded := ctx.Deadline()
	var failures []error
	var after store.DueEntry
	for seen := 0; seen < sweepBatch; seen += pageSize {
		entries, err := s.store.Due(ctx, after, cutoff, pageSize)
		if err != nil {
			return recovered, err
		}
		for _, after = range entries {
			if bounded && time.Until(deadline) < answerMargin {
				return recovered, errors.Join(failures...)
			}
			// One item in trouble must not keep those behind it from being found.
			if woken, err := s.recover(ctx, after.Key, cutoff, late); err != nil {
				failures = append(failures, err)
			} else if woken {
				recovered++
			}
		}
		if len(entries) < pageSize {
			break
		}
	}
	return recovered, errors.Join(failures...)
}

// recover reads the item itself, since the index lags, and pushes it back further each time that a wake does not help.
func (s *Service) recover(ctx context.Context, key store.Key, cutoff time.Time, late time.Duration) (bool, error) {
	item, err := s.store.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) || err == nil && (item.Due.IsZero() || item.Due.After(cutoff)) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	now := s.now()
	w, missing, expected := readyWake(key, now), wake.Wake{Key: key, At: item.Due, Cause: wake.Ready}, true
	switch kind, name := ledger.Kind(key); kind {
	case ledger.ScheduleKind:
		missing.Cause, missing.Workflow = wake.Tick, name
	case ledger.RunKind:
		run, err := ledger.DecodeRun(item)
		if err != nil {
			return false, err
		}
		w, missing = run.Wake(ready(now)), run.Wake(ready(item.Due))
		if sameDue(run.Timer.At, item.Due) {
			missing = run.Wake(run.Timer)
		}
		// No wake is armed for the end of retention.
		expected = !run.Status.Ended() || owesChores(run) || !run.RestartAt.IsZero()
	}
	item.Due, item.Sweeps = now.Add(min(max(late, time.Second)<<min(item.Sweeps, 12), time.Hour)), item.Sweeps+1
	_, err = s.commit(ctx, &batch{writes: []store.Write{store.Put(item).If(item.Version)}, arms: []wake.Wake{w}})
	if err == nil && expected {
		s.config.Metrics.Recovered(missing)
	}
	return err == nil, ignoreConflict(err)
}
