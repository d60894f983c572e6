package local

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

// maxIdle is how many workers stay for the next call, so that their stacks need not grow again.
const maxIdle = 256

// call is a wake that holds a slot and counts as active.
type call struct {
	wake wake.Wake
	// early is set if the item's due time, which the store rounded up, had not quite come.
	early bool
}

// activity is what is under way for one key.
type activity struct {
	calls int
	// again is set if Advance may have turned a call away, because the key was
	// being worked on or not quite due. The last call to end makes up for it.
	again bool
}

func (w *Waker) startWhenFree(ctx context.Context, wk wake.Wake) {
	select {
	case w.slots <- struct{}{}:
		w.start(wk)
	case <-ctx.Done():
	}
}

// start calls Advance on a worker. It takes over the slot that the caller holds.
func (w *Waker) start(wk wake.Wake) {
	c := call{wake: wk, early: rules.RoundUp(wk.At).After(time.Now())}
	w.mu.Lock()
	defer w.mu.Unlock()
	ctx := w.running
	if ctx == nil || ctx.Err() != nil || w.failing[wk.Key].paused {
		<-w.slots
		return
	}
	a := w.active[wk.Key]
	a.calls++
	a.again = a.again || a.calls > 1 || c.early
	w.active[wk.Key] = a
	select {
	case w.handoff <- c:
	default:
		w.workers.Go(func() { w.work(ctx, c) })
	}
}

// work is a worker: it makes one call, and then any that are handed to it.
func (w *Waker) work(ctx context.Context, c call) {
	lasting := context.WithoutCancel(ctx)
	for ok := true; ok; c, ok = w.awaitCall(ctx) {
		err := w.tryAdvance(lasting, c.wake)
		if c.early {
			time.Sleep(min(time.Until(rules.RoundUp(c.wake.At)), time.Millisecond))
		}
		for w.finish(ctx, c.wake, err) {
			err = w.tryAdvance(lasting, wake.Wake{Key: c.wake.Key, At: time.Now(), Cause: wake.Ready})
		}
		<-w.slots
	}
}

func (w *Waker) awaitCall(ctx context.Context) (c call, ok bool) {
	defer w.idle.Add(-1)
	if w.idle.Add(1) <= maxIdle {
		select {
		case c, ok = <-w.handoff:
		case <-ctx.Done():
		}
	}
	return c, ok
}

func (w *Waker) tryAdvance(ctx context.Context, wk wake.Wake) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			w.log.Error("due work failed, and will be tried again", "partition", wk.Key.Partition, "sort", wk.Key.Sort, "error", err)
		}
	}()
	if w.shareOf != nil {
		return w.advanceInLane(ctx, wk)
	}
	return w.advance(ctx, wk)
}

// finish records the end of an Advance call, and says whether its worker must make another.
func (w *Waker) finish(ctx context.Context, wk wake.Wake, err error) (again bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.pause(ctx, wk)
	}
	a, paused := w.active[wk.Key], w.failing[wk.Key].paused
	switch {
	case a.calls > 1:
		a.calls--
		w.active[wk.Key] = a
	case a.again && err == nil && !paused && ctx.Err() == nil:
		w.active[wk.Key] = activity{calls: 1}
		return true
	default:
		delete(w.active, wk.Key)
		if !paused {
			delete(w.failing, wk.Key)
		}
	}
	return false
}
