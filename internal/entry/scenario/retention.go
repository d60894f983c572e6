package scenario

import (
	"context"
	"fmt"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/sweep"
)

// expiry says who deletes what is past its retention.
type expiry int

const (
	// bySweeper is how a local server does it.
	bySweeper expiry = iota
	// byStore is how it is done on AWS.
	byStore
)

// purger is a store that deletes expired items only when it is asked to.
type purger interface {
	Purge(ctx context.Context, now time.Time) (int, error)
}

// retention lets runs and other items expire as virtual time passes, as they do in a real installation.
type retention struct {
	now      func() time.Time
	store    store.Store
	sweeper  sweep.Sweeper
	waker    *waker
	follower *follower
	// runUntil makes the moves that are due by a time.
	runUntil func(context.Context, time.Time) error

	sweptAt  time.Time
	purgedAt time.Time
}

// purgeDaily deletes expired items, unless that was done within the last day.
func (r *retention) purgeDaily(ctx context.Context) error {
	st, canPurge := r.store.(purger)
	if !canPurge || r.now().Sub(r.purgedAt) < 24*time.Hour {
		return nil
	}
	r.purgedAt = r.now()
	_, err := st.Purge(ctx, r.now())
	return err
}

// sweep deletes the runs that are past their retention. Nothing else does, since no wake is armed for that.
func (r *retention) sweep(ctx context.Context) error {
	if r.now().After(r.sweptAt) {
		r.sweptAt = r.now()
		if err := r.sweepUntilNoneIsDue(ctx); err != nil {
			return err
		}
	}
	return r.purgeDaily(ctx)
}

func (r *retention) sweepUntilNoneIsDue(ctx context.Context) error {
	for {
		swept, err := r.waker.armedDuring(func() error {
			_, err := r.sweeper.Sweep(ctx, 0)
			return err
		})
		if err != nil {
			return err
		}
		for _, key := range swept {
			if err := r.checkSwept(ctx, key); err != nil {
				return err
			}
		}
		if err := r.runUntil(ctx, r.now()); err != nil {
			return err
		}
		if len(swept) == 0 {
			return nil
		}
	}
}

// checkSwept fails if the sweep found an item that a wake should have reached first. No wake is lost
// in a scenario, so that is a fault in Bide, and the report would show everything after it too late.
func (r *retention) checkSwept(ctx context.Context, key store.Key) error {
	if kind, id := ledger.Kind(key); kind == ledger.RunKind {
		run, err := ledger.GetRun(ctx, r.store, id)
		if err != nil || r.follower.byID[id].worker != nil {
			return err
		}
		if run.Status.Ended() && run.RestartAt.IsZero() && len(run.Outbox) == 0 && len(run.State.Totals.Outbox) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s %s was due and never woken, which is a fault in Bide and not in the scenario", key.Partition, key.Sort)
}
