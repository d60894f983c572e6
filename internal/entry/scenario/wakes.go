package scenario

import (
	"context"

	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// timer tells one armed wake from another. Wakes that are due at once all have generation 0, so an item has one at most.
type timer struct {
	key        store.Key
	generation int
}

// waker is the service's wake.Waker. It makes each wake a move in virtual time.
type waker struct {
	queue *queue
	// wake handles a wake when its time comes.
	wake  func(context.Context, wake.Wake) error
	armed map[timer]*move
	// onArm is nil except during armedDuring.
	onArm func(store.Key)
}

// Arm implements wake.Waker.
func (wk *waker) Arm(_ context.Context, w wake.Wake) error {
	if wk.onArm != nil {
		wk.onArm(w.Key)
	}
	t := timer{w.Key, w.Generation}
	if wk.armed[t] != nil {
		return nil
	}
	wk.armed[t] = wk.queue.add(w.At, func(ctx context.Context) error {
		delete(wk.armed, t)
		return wk.wake(ctx, w)
	})
	return nil
}

// Disarm implements wake.Waker.
func (wk *waker) Disarm(_ context.Context, w wake.Wake) error {
	t := timer{w.Key, w.Generation}
	wk.armed[t].withdraw()
	delete(wk.armed, t)
	return nil
}

// armedDuring returns the items for which do asks for a wake.
func (wk *waker) armedDuring(do func() error) ([]store.Key, error) {
	var keys []store.Key
	wk.onArm = func(key store.Key) { keys = append(keys, key) }
	err := do()
	wk.onArm = nil
	return keys, err
}
