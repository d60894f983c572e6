package local

import (
	"context"
	"time"

	"bide/internal/seam/wake"
)

const (
	firstPause = 100 * time.Millisecond
	// maxFailing bounds memory when everything fails. The sweep retries the keys beyond it.
	maxFailing = 10_000
)

// failure is kept for a key from a failed Advance call until one succeeds.
type failure struct {
	count int
	// paused holds back every wake of the key until its retry.
	paused bool
}

// pauseAfter doubles with each failure in a row, up to the pace of the sweep.
func pauseAfter(failures int) time.Duration {
	return min(firstPause<<min(failures-1, 16), sweepInterval)
}

// pause rests a key, without holding a worker, and then delivers its wake again. The caller holds mu.
func (w *Waker) pause(ctx context.Context, wk wake.Wake) {
	f, known := w.failing[wk.Key]
	if f.paused || !known && len(w.failing) >= maxFailing {
		return
	}
	count := f.count + 1
	w.failing[wk.Key] = failure{count: count, paused: true}
	time.AfterFunc(pauseAfter(count), func() {
		w.mu.Lock()
		w.failing[wk.Key] = failure{count: count}
		w.mu.Unlock()
		// The wake may stand for a timer that is superseded by now.
		w.startWhenFree(ctx, wake.Wake{Key: wk.Key, At: wk.At, Cause: wake.Ready})
	})
}
