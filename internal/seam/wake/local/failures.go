package local

import (
	"context"
	"time"

	"bide/internal/base/times"
	"bide/internal/seam/wake"
)

const (
	firstBackoff = 100 * time.Millisecond
	// maxResting bounds memory when everything fails. The sweep retries the keys beyond it.
	maxResting = 10_000
)

// backoff doubles with each failure in a row, up to the pace of the sweep.
func backoff(failures int) time.Duration {
	return times.Backoff(firstBackoff, failures-1, sweepInterval)
}

// rest holds back every wake of a key whose call has failed, without keeping a worker, and then makes
// that call again. Otherwise work that arms itself and then fails would spin.
func (w *Waker) rest(ctx context.Context, failed call) {
	key := failed.wake.Key
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.resting[key] || len(w.resting) >= maxResting {
		return
	}
	w.resting[key] = true
	// The wake loses its generation, since the timer that it stood for may have been replaced by now.
	retry := call{wake: wake.Wake{Key: key, At: failed.wake.At, Cause: wake.Ready}, failures: failed.failures + 1}
	time.AfterFunc(backoff(retry.failures), func() {
		w.mu.Lock()
		delete(w.resting, key)
		w.mu.Unlock()
		w.startWhenFree(ctx, retry)
	})
}
