package runstate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/txn"
)

// Wake stores a run's header as due now. It writes even if nothing has
// changed, since a worker may have taken earlier news and be about to park.
func Wake(b *txn.Batch, run *ledger.Run, now time.Time) {
	b.Add(makeDue(b, run, now))
}

func makeDue(b *txn.Batch, run *ledger.Run, now time.Time) store.Write {
	run.Due = times.Earliest(run.Due, txn.Ready(now).At)
	b.Arm(run.Wake(txn.Ready(now)))
	return run.Write()
}

// Park makes the run due at a time, or with the zero time never. A timer that stands for that time is kept. The caller stores the header.
func Park(b *txn.Batch, run *ledger.Run, at time.Time, cause wake.Cause, now time.Time) {
	if !run.Timer.At.Equal(at) || run.Timer.Cause != cause {
		ParkWithNewTimer(b, run, at, cause, now)
		return
	}
	run.Due = at
	// The timer is armed again, since its first arming may have been lost.
	if !at.IsZero() {
		b.Arm(run.Wake(run.Timer))
	}
}

// ParkWithNewTimer is Park for a run whose timer may have fired in vain, as it does while a worker holds the lease.
func ParkWithNewTimer(b *txn.Batch, run *ledger.Run, at time.Time, cause wake.Cause, now time.Time) {
	run.Due = at
	old := run.Timer
	if old.At.After(now) {
		b.Disarm(run.Wake(old))
	}
	if at.IsZero() {
		run.Timer = ledger.Timer{Generation: old.Generation}
		return
	}
	run.Timer = old.Next(at, cause)
	b.Arm(run.Wake(run.Timer))
}

// News names a run to wake, and unless Path is empty the step whose subject has news.
type News struct {
	Run, Path string
	// IfGone, unless zero, is an item to delete if the run no longer exists.
	IfGone store.Key
}

// WakeAll makes the runs due now, if they are live. The news for one run must be adjacent.
func WakeAll(ctx context.Context, db *txn.DB, news []News) error {
	groups := byRun(news)
	var all txn.Batch
	for _, own := range groups {
		if err := addNews(ctx, db, &all, own); err != nil {
			return err
		}
	}
	if _, err := db.Commit(ctx, &all); !errors.Is(err, store.ErrConflict) {
		return err
	}
	// They are now woken one by one, so that a busy run does not hold up the others for ever.
	for _, own := range groups {
		if err := db.Update(ctx, func(b *txn.Batch) error { return addNews(ctx, db, b, own) }); err != nil {
			// The error is not wrapped, or the caller would take a conflict for one over its own item.
			return fmt.Errorf("waking run %s: %s", own[0].Run, err.Error())
		}
	}
	return nil
}

func byRun(news []News) (groups [][]News) {
	start := 0
	for end := 1; end <= len(news); end++ {
		if end == len(news) || news[end].Run != news[start].Run {
			groups = append(groups, news[start:end])
			start = end
		}
	}
	return groups
}

// addNews adds the news for one run. Its writes need no transaction, since runs have nothing to do with each other.
func addNews(ctx context.Context, db *txn.DB, b *txn.Batch, own []News) error {
	run, err := ledger.GetRun(ctx, db.Store, own[0].Run)
	if err != nil {
		return err
	}
	if run == nil {
		for _, news := range own {
			if news.IfGone != (store.Key{}) {
				b.Add(store.Delete(news.IfGone).WrittenAhead())
			}
		}
		return nil
	}
	if run.Status.Ended() {
		return nil
	}
	for _, news := range own {
		if news.Path != "" {
			run.NoteNews(news.Path)
		}
	}
	b.Add(makeDue(b, run, db.Now()).WrittenAhead())
	return nil
}
