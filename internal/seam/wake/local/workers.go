package local

import (
	"context"
	"fmt"
	"runtime/debug"

	"bide/internal/seam/wake"
)

// call is one call of Advance.
type call struct {
	wake wake.Wake
	// failures counts the calls in a row that this one makes up for.
	failures int
}

// startIfFree starts a worker if there is a slot for one, and says whether there was.
func (w *Waker) startIfFree(wk wake.Wake) bool {
	select {
	case w.slots <- struct{}{}:
		w.start(call{wake: wk})
		return true
	default:
		return false
	}
}

func (w *Waker) startWhenFree(ctx context.Context, c call) {
	select {
	case w.slots <- struct{}{}:
		w.start(c)
	case <-ctx.Done():
	}
}

func (w *Waker) freeSlot() { <-w.slots }

// start gives the caller's slot to a new worker. It drops the wake outside Run,
// whose first scan finds the item, and while the key rests, which ends with a wake.
func (w *Waker) start(c call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	ctx := w.running
	if ctx == nil || ctx.Err() != nil || w.resting[c.wake.Key] {
		w.freeSlot()
		return
	}
	w.workers.Go(func() {
		defer w.freeSlot()
		if err := w.tryAdvance(context.WithoutCancel(ctx), c.wake); err != nil {
			w.rest(ctx, c)
		}
	})
}

// tryAdvance logs what goes wrong, and turns a panic into an error so that one item cannot end the process.
func (w *Waker) tryAdvance(ctx context.Context, wk wake.Wake) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			w.log.Error("due work failed, and will be tried again", "partition", wk.Key.Partition, "sort", wk.Key.Sort, "error", err)
		}
	}()
	if w.shareOf == nil {
		return w.advance(ctx, wk)
	}
	return w.advanceInShare(ctx, wk)
}
