package times

import (
	"context"
	"time"
)

// Backoff returns the first pause doubled so many times, but no more than the longest.
func Backoff(first time.Duration, doublings int, longest time.Duration) time.Duration {
	pause := first
	for ; doublings > 0 && pause < longest; doublings-- {
		pause *= 2
	}
	return min(pause, longest)
}

// Sleep waits for so long, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
