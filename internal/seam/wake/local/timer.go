package local

import (
	"context"
	"time"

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
	sweptAt, failures := time.Now(), 0
	for ctx.Err() == nil {
		// What is armed from here on stays in earliest, so no commit slips between the read and the cursor's move.
		if armed := w.takeEarliest(); !armed.After(cursor.At) {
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
			w.log.Error("cannot read the due index", "error", err, "retry_in", pauseAfter(failures))
			sleep(ctx, pauseAfter(failures), nil)
		}
		// A sweep first gets through what was due when it began, or a long backlog's end would never be reached.
		if time.Since(sweptAt) >= sweepInterval && (caughtUp || cursor.At.After(sweptAt)) {
			cursor, sweptAt = store.DueEntry{}, time.Now()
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
		wk := wake.Wake{Key: entry.Key, At: entry.At, Cause: wake.Ready}
		// Were a backlog turned away by workers, it would keep them all busy, and other lanes' fresh wakes would wait for its end.
		if w.shareOf != nil {
			wk.Share, _ = w.shareOf(ctx, entry.Key) // after an error the worker asks again
		}
		if !w.lanes.joinQueue(wk) {
			w.startWhenFree(ctx, wk)
		}
	}
	if len(entries) == pageSize {
		*cursor = entries[pageSize-1]
		return false, nil
	}
	*cursor = store.DueEntry{At: now.Truncate(time.Millisecond).Add(time.Millisecond)}
	return true, nil
}

// awaitNext sleeps until the entry after the cursor is due, or one armed meanwhile, or the sweep.
func (w *Waker) awaitNext(ctx context.Context, cursor store.DueEntry, sweepAt time.Time) error {
	next, err := w.store.Due(ctx, cursor, time.Now().Add(time.Until(sweepAt)), 1)
	if err != nil {
		return err
	}
	for nudged := true; nudged; {
		w.mu.Lock()
		wait := min(time.Until(w.earliest), time.Until(sweepAt))
		w.mu.Unlock()
		if len(next) > 0 {
			wait = min(wait, time.Until(next[0].At))
		}
		nudged = wait > 0 && sleep(ctx, wait, w.nudge)
	}
	return nil
}

func (w *Waker) takeEarliest() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	earliest := w.earliest
	w.earliest = never
	return earliest
}

// sleep ends early with ctx or on a nudge, and says whether it was a nudge.
func sleep(ctx context.Context, d time.Duration, nudge <-chan struct{}) bool {
	select {
	case <-nudge:
		return true
	case <-time.After(d):
	case <-ctx.Done():
	}
	return false
}
