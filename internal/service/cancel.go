package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// racesBeforeAsking is how often a cancel races a busy worker for the journal's next slot before it also asks the worker.
const racesBeforeAsking = 3

// Cancel ends a live run. Once it has returned, no further step of the run starts.
func (s *Service) Cancel(ctx context.Context, id string) error {
	reason := "Cancelled by hand"
	if name := actor(ctx); name != "" {
		reason = "Cancelled by " + name
	}
	return s.cancel(ctx, id, reason)
}

func (s *Service) cancel(ctx context.Context, id, reason string) error {
	found, err := s.findRun(ctx, id)
	if err != nil {
		return err
	}
	races := 0
	err = retryConflicts(ctx, func() error {
		err := s.tryCancel(ctx, found.ID, reason)
		if races++; errors.Is(err, store.ErrConflict) && races == racesBeforeAsking {
			err = cmp.Or(s.update(ctx, func(b *batch) error {
				s.audit(ctx, b, "run.cancel", found.ID, "")
				return s.askToEnd(ctx, b, found.ID, reason, s.now())
			}), err)
		}
		return err
	})
	if races > racesBeforeAsking && errors.Is(err, ErrRefused) {
		if run, _ := ledger.GetRun(ctx, s.store, found.ID); run != nil && run.Reason == reason {
			return nil // the worker did as it was asked
		}
	}
	s.working.nudge(found.Stored.Partition)
	return err
}

// tryCancel takes the journal's next slot together with the header, so that a worker's next put fails.
func (s *Service) tryCancel(ctx context.Context, id, reason string) error {
	w, now := s.Work(wake.Wake{Key: ledger.RunKey(id)}, time.Time{}), s.now()
	if err := w.load(ctx, now); err != nil {
		return err
	}
	if w.run == nil {
		return errorf(ErrNotFound, "there is no run %s", id)
	}
	if ending := w.run.State.Totals.Ending; ending != nil {
		return errorf(ErrRefused, "run %s has already ended as %s", id, ending.Status)
	}
	if w.run.Lease != (ledger.Lease{}) {
		w.machine.Fence()
	}
	w.machine.Cancel(reason)
	if _, err := w.doDuties(ctx, now); err != nil {
		return err
	}
	w.batch.conclude(w.run, w.version, w.definition.current)
	if w.scheduleChores(now) {
		w.batch.arms = append(w.batch.arms, w.run.Wake(ready(now)))
	}
	s.audit(ctx, &w.batch, "run.cancel", id, "")
	_, err := w.commit(ctx, now, true, false)
	return err
}

// askToEnd has a live run's worker, or the next one, cancel it.
func (s *Service) askToEnd(ctx context.Context, b *batch, id, reason string, now time.Time) error {
	run, err := ledger.GetRun(ctx, s.store, id)
	if err == nil && run != nil && !run.Status.Ended() && run.Cancel == "" {
		run.Cancel = reason
		b.wakeRun(run, now)
	}
	return err
}
