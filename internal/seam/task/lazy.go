package task

import (
	"context"

	"bide/internal/core/engine"
	"bide/internal/seam/task/outbound"
)

// lazy is a value that one caller at a time tries to make, until one succeeds.
// Unlike with sync.OnceValue, a failure is not kept, and a caller can give up waiting.
type lazy[T any] chan *T

func newLazy[T any]() lazy[T] {
	l := make(lazy[T], 1)
	l <- nil
	return l
}

func (l lazy[T]) get(ctx context.Context, build func() (T, *engine.Failure)) (T, *engine.Failure) {
	select {
	case <-ctx.Done():
		return *new(T), failureOf(ctx, outbound.ErrNotSent, mayRepeat)
	case kept := <-l:
		defer func() { l <- kept }()
		if kept != nil {
			return *kept, nil
		}
		built, failure := build()
		if failure == nil {
			kept = &built
		}
		return built, failure
	}
}
