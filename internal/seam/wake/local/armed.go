package local

import (
	"sync"
	"time"

	"bide/internal/seam/store/rules"
)

// never is later than any wake.
var never = time.Date(100_000, 1, 1, 0, 0, 0, 0, time.UTC)

// earliestArmed is all that the timer is told of the wakes that are left to the due
// index: the first place in the index that was armed since the timer last took it.
type earliestArmed struct {
	// moved is signalled when the place has become earlier.
	moved chan struct{}

	mu sync.Mutex
	at time.Time
}

func newEarliestArmed() *earliestArmed {
	return &earliestArmed{moved: make(chan struct{}, 1), at: never}
}

func (e *earliestArmed) note(at time.Time) {
	at = rules.RoundUp(at)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !at.Before(e.at) {
		return
	}
	e.at = at
	select {
	case e.moved <- struct{}{}:
	default:
	}
}

func (e *earliestArmed) peek() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.at
}

func (e *earliestArmed) take() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := e.at
	e.at = never
	return at
}
