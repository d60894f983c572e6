package scenario

import (
	"context"
	"fmt"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// timer tells one armed wake from another. An item's wakes at once all have generation 0.
type timer struct {
	key        store.Key
	generation int
}

// Arm implements wake.Waker.
func (p *player) Arm(_ context.Context, w wake.Wake) error {
	if p.swept != nil {
		*p.swept = append(*p.swept, w.Key)
	}
	if t := (timer{w.Key, w.Generation}); p.armed[t] == nil {
		p.armed[t] = p.add(w.At, func(ctx context.Context) error {
			delete(p.armed, t)
			return p.wake(ctx, w)
		})
	}
	return nil
}

// Disarm implements wake.Waker.
func (p *player) Disarm(_ context.Context, w wake.Wake) error {
	t := timer{w.Key, w.Generation}
	p.armed[t].withdraw()
	delete(p.armed, t)
	return nil
}

func (p *player) wake(ctx context.Context, w wake.Wake) error {
	run := p.byID[w.Run]
	switch {
	case run == nil:
		return p.service.Advance(ctx, w)
	case run.worker == nil:
		run.worker = newDriver(p, run, w)
	default:
		run.worker.work.Recheck()
	}
	return run.worker.step(ctx)
}

// purger is a store that deletes expired items only when it is asked to.
type purger interface {
	Purge(ctx context.Context, now time.Time) (int, error)
}

// purgeDaily lets items expire as time passes, as they do in a real installation.
func (p *player) purgeDaily(ctx context.Context) error {
	st, canPurge := p.store.(purger)
	if !canPurge || p.now.Sub(p.purgedAt) < 24*time.Hour {
		return nil
	}
	p.purgedAt = p.now
	_, err := st.Purge(ctx, p.now)
	return err
}

// sweep ends the retention of runs, which is the one thing that has no wake of its own.
func (p *player) sweep(ctx context.Context) error {
	for more := p.now.After(p.sweptAt); more; {
		var swept []store.Key
		p.swept = &swept
		_, err := p.service.Sweeper.Sweep(ctx, 0)
		p.swept, p.sweptAt, more = nil, p.now, len(swept) > 0
		for i := 0; err == nil && i < len(swept); i++ {
			err = p.checkSwept(ctx, swept[i])
		}
		if err == nil {
			err = p.runUntil(ctx, p.now)
		}
		if err != nil {
			return err
		}
	}
	return p.purgeDaily(ctx)
}

// checkSwept fails for an item that should have had a wake, since all that followed from it came too late.
func (p *player) checkSwept(ctx context.Context, key store.Key) error {
	if kind, id := ledger.Kind(key); kind == ledger.RunKind {
		run, err := ledger.GetRun(ctx, p.store, id)
		if err != nil || p.byID[id].worker != nil {
			return err
		}
		if run.Status.Ended() && run.RestartAt.IsZero() && len(run.Outbox) == 0 && len(run.State.Totals.Outbox) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s %s was due and never woken, which is a fault in Bide and not in the scenario", key.Partition, key.Sort)
}
