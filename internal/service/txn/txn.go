// Package txn is how the service changes what is stored. A change reads what it needs, builds a Batch of writes that
// are conditional on what it read, and commits it. If someone else got in first, it starts over from its reads.
//
// The commit comes before any wake is asked for. A wake is only a hint, so whatever must happen later is stored
// as an item's due time in that same commit, where the sweep finds it if the wake is lost.
package txn

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"bide/internal/base/times"
	"bide/internal/seam/metrics"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/ids"
)

const (
	// PageSize is how many items are read at once.
	PageSize = 100
	// PagesPerSlice is how many pages are dealt with under one wake, before the next is asked for.
	PagesPerSlice = 10

	// maxConflicts is how often a change is tried while others keep getting in first.
	maxConflicts = 40
)

// DB is the store and the waker, with all else that a change draws on. No field may be nil.
type DB struct {
	Store   store.Store
	Waker   wake.Waker
	Clock   func() time.Time
	IDs     *ids.Source
	Metrics metrics.Observer
	// Log is where trouble goes that no caller could be told of.
	Log *slog.Logger
}

// Now is the time in UTC.
func (db *DB) Now() time.Time { return db.Clock().UTC() }

// Update builds a batch and commits it, and starts over if someone else got in first. So build may be called many times.
func (db *DB) Update(ctx context.Context, build func(*Batch) error) error {
	return RetryConflicts(ctx, func() error {
		var b Batch
		if err := build(&b); err != nil {
			return err
		}
		_, err := db.Commit(ctx, &b)
		return err
	})
}

// Commit stores the batch, and then asks for its wakes and calls its hooks. It returns the version of the items that it put.
func (db *DB) Commit(ctx context.Context, b *Batch) (store.Version, error) {
	version, err := db.store(ctx, b)
	if err != nil {
		return store.Absent, err
	}
	// A caller that hangs up now must not cost a run its wake.
	ctx = context.WithoutCancel(ctx)
	for _, w := range b.arms {
		if err := db.Waker.Arm(ctx, w); err != nil {
			db.Log.WarnContext(ctx, "a wake could not be armed; the sweep will make up for it", "run", w.Run, "cause", w.Cause, "error", err)
		}
	}
	for _, w := range b.disarms {
		if err := db.Waker.Disarm(ctx, w); err != nil {
			db.Log.WarnContext(ctx, "a wake could not be withdrawn; it will find nothing to do", "run", w.Run, "error", err)
		}
	}
	for _, hook := range b.hooks {
		hook(ctx)
	}
	return version, nil
}

func (db *DB) store(ctx context.Context, b *Batch) (store.Version, error) {
	if b.Empty() {
		return store.Absent, nil
	}
	if b.removal {
		for i := range b.writes {
			b.writes[i].Reserved = true
		}
	}
	return db.Store.Commit(ctx, b.writes...)
}

// CommitUnlessOvertaken commits for an item that whoever changed it meanwhile will see to.
func (db *DB) CommitUnlessOvertaken(ctx context.Context, b *Batch) error {
	_, err := db.Commit(ctx, b)
	return IgnoreConflict(err)
}

// RetryConflicts calls try until it ends in anything but a conflict. From the third conflict on, it pauses for a random and growing time.
func RetryConflicts(ctx context.Context, try func() error) error {
	for conflicts := 0; ; conflicts++ {
		err := try()
		if !errors.Is(err, store.ErrConflict) || conflicts == maxConflicts {
			return err
		}
		if conflicts < 2 {
			continue
		}
		longest := times.Backoff(time.Millisecond, conflicts, 256*time.Millisecond)
		if err := times.Sleep(ctx, rand.N(longest)); err != nil {
			return err
		}
	}
}

// IgnoreConflict drops a store.ErrConflict.
func IgnoreConflict(err error) error {
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}
