package local

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

// activity is what is under way for one key.
type activity struct {
	calls int
	// again says that Advance may have turned a call away, because the key was being
	// worked on or was not quite due. The last worker to finish makes up for it.
	again bool
}

// startIfFree starts a worker if there is a slot for one, and says whether there was.
func (w *Waker) startIfFree(wk wake.Wake) bool {
	select {
	case w.slots <- struct{}{}:
		w.start(wk)
		return true
	default:
		return false
	}
}

func (w *Waker) startWhenFree(ctx context.Context, wk wake.Wake) {
	select {
	case w.slots <- struct{}{}:
		w.start(wk)
	case <-ctx.Done():
	}
}

func (w *Waker) freeSlot() { <-w.slots }

// start gives the caller's slot to a new worker. It drops the wake outside Run,
// whose first scan finds the item, and while the key rests, which ends with a wake.
func (w *Waker) start(wk wake.Wake) {
	// The store rounds due times up, so the item may not be due for a part of a millisecond.
	due := rules.RoundUp(wk.At)
	early := due.After(time.Now())

	w.mu.Lock()
	defer w.mu.Unlock()
	ctx := w.running
	if ctx == nil || ctx.Err() != nil || w.failing[wk.Key].resting {
		w.freeSlot()
		return
	}
	active := w.active[wk.Key]
	active.calls++
	if active.calls > 1 || early {
		active.again = true
	}
	w.active[wk.Key] = active
	w.workers.Go(func() { w.work(ctx, wk, due) })
}

// work calls Advance, and calls it again for as long as a wake of the key may have been turned away.
func (w *Waker) work(ctx context.Context, wk wake.Wake, due time.Time) {
	defer w.freeSlot()
	lasting := context.WithoutCancel(ctx)
	err := w.tryAdvance(lasting, wk)
	// If the call was early, the next must not be. The bound is for a clock that was set back.
	time.Sleep(min(time.Until(due), time.Millisecond))
	for w.finish(ctx, wk, err) {
		err = w.tryAdvance(lasting, wake.Wake{Key: wk.Key, At: time.Now(), Cause: wake.Ready})
	}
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

// finish notes the end of an Advance call, and says whether its worker must make another.
func (w *Waker) finish(ctx context.Context, wk wake.Wake, err error) (again bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.rest(ctx, wk)
	}
	active := w.active[wk.Key]
	if active.calls > 1 {
		active.calls--
		w.active[wk.Key] = active
		return false
	}
	resting := w.failing[wk.Key].resting
	if active.again && err == nil && !resting && ctx.Err() == nil {
		w.active[wk.Key] = activity{calls: 1}
		return true
	}
	delete(w.active, wk.Key)
	if !resting {
		delete(w.failing, wk.Key)
	}
	return false
}
