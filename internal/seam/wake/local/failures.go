package local

import (
	"context"
	"time"

	"bide/internal/seam/wake"
)

const (
	firstBackoff = 100 * time.Millisecond
	// maxFailing bounds memory when everything fails. The sweep retries the keys beyond it.
	maxFailing = 10_000
)

// failure is kept for a key from a failed Advance call until one succeeds.
type failure struct {
	count int
	// resting holds back every wake of the key until its retry. Otherwise work that arms itself and then fails would spin.
	resting bool
}

// backoff doubles with each failure in a row, up to the pace of the sweep.
func backoff(failures int) time.Duration {
	doublings := min(failures-1, 16)
	return min(firstBackoff<<doublings, sweepInterval)
}

// rest holds a key back, without keeping a worker, and then delivers its wake again. The caller holds mu.
func (w *Waker) rest(ctx context.Context, wk wake.Wake) {
	failed, known := w.failing[wk.Key]
	if failed.resting {
		return
	}
	if !known && len(w.failing) >= maxFailing {
		return
	}
	count := failed.count + 1
	w.failing[wk.Key] = failure{count: count, resting: true}
	time.AfterFunc(backoff(count), func() {
		w.mu.Lock()
		w.failing[wk.Key] = failure{count: count}
		w.mu.Unlock()
		// Without its generation, since the timer that the wake stood for may have been replaced by now.
		w.startWhenFree(ctx, wake.Wake{Key: wk.Key, At: wk.At, Cause: wake.Ready})
	})
}
