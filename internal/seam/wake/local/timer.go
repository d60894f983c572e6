package local

import (
	"context"
	"time"

	"bide/internal/base/times"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

const (
	// sweepInterval is how often the index is read from its start, for wakes
	// that were never armed, and after a jump of the wall clock or a suspend.
	sweepInterval = time.Minute
	pageSize      = 256
)

// keepTime delivers the entries of the due index as their time comes, until ctx ends.
func (w *Waker) keepTime(ctx context.Context) {
	// All before the cursor was delivered. Seeking from it skips the tombstones that gather at the index's start.
	var cursor store.DueEntry
	sweptAt := time.Now()
	failures := 0
	for ctx.Err() == nil {
		// This comes before the read. An item that is committed too late for the read
		// is armed after this, so the next pass moves the cursor back to it.
		if armed := w.armed.take(); !armed.After(cursor.At) {
			cursor = store.DueEntry{At: armed}
		}
		caughtUp, err := w.deliverPage(ctx, &cursor)
		if err == nil && caughtUp {
			err = w.awaitNext(ctx, cursor, sweptAt.Add(sweepInterval))
		}
		if err == nil {
			failures = 0
		} else if ctx.Err() == nil {
			failures++
			w.log.Error("cannot read the due index", "error", err, "retry_in", backoff(failures))
			_ = times.Sleep(ctx, backoff(failures)) // the loop sees that ctx has ended
		}
		// A sweep first gets through what was due when it began, or a long backlog's end would never be reached.
		sweepDone := caughtUp || cursor.At.After(sweptAt)
		if sweepDone && time.Since(sweptAt) >= sweepInterval {
			cursor = store.DueEntry{}
			sweptAt = time.Now()
		}
	}
}

// deliverPage starts the next entries that are due, moves the cursor past them, and says whether that was all.
func (w *Waker) deliverPage(ctx context.Context, cursor *store.DueEntry) (caughtUp bool, err error) {
	now := time.Now()
	entries, err := w.store.Due(ctx, *cursor, now, pageSize)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		w.deliver(ctx, wakeOf(entry))
	}
	if len(entries) == pageSize {
		*cursor = entries[pageSize-1]
		return false, nil
	}
	*cursor = store.DueEntry{At: now.Truncate(time.Millisecond).Add(time.Millisecond)}
	return true, nil
}

func wakeOf(entry store.DueEntry) wake.Wake {
	return wake.Wake{Key: entry.Key, At: entry.At, Cause: wake.Ready}
}

// deliver takes no worker for a wake whose owner has a backlog. If workers had to turn a whole
// backlog away, it would keep them all busy, and other owners' fresh wakes would wait for its end.
func (w *Waker) deliver(ctx context.Context, wk wake.Wake) {
	if w.shareOf != nil {
		wk.Share, _ = w.shareOf(ctx, wk.Key) // after an error the worker asks again
	}
	if !w.shares.joinBacklog(wk) {
		w.startWhenFree(ctx, call{wake: wk})
	}
}

// awaitNext sleeps until the entry after the cursor is due, or one that is armed meanwhile, or the sweep.
func (w *Waker) awaitNext(ctx context.Context, cursor store.DueEntry, sweepAt time.Time) error {
	// The sweep goes by the monotonic clock and the index by the wall clock, which may have jumped since sweepAt was made.
	next, err := w.store.Due(ctx, cursor, time.Now().Add(time.Until(sweepAt)), 1)
	if err != nil {
		return err
	}
	for {
		wait := min(time.Until(w.armed.peek()), time.Until(sweepAt))
		if len(next) > 0 {
			wait = min(wait, time.Until(next[0].At))
		}
		if wait <= 0 {
			return nil
		}
		select {
		case <-w.armed.moved:
		case <-time.After(wait):
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}
