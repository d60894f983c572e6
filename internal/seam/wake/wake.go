// Package wake is the contract for calling a worker later. A wake is only a
// hint: it may come early, late, twice or never, and the store's due index is the truth.
package wake

import (
	"context"
	"time"

	"bide/internal/seam/store"
)

// Early is how early a wake may come for the worker to sit the rest out. Before that it arms another.
const Early = 2 * time.Second

// Cause says why an item is to be woken, which decides the service that does it on AWS.
type Cause string

// The causes.
const (
	Ready   Cause = "ready"   // there is work to do now
	Wait    Cause = "wait"    // a wait step ends
	Timeout Cause = "timeout" // a wait for something else runs out
	Retry   Cause = "retry"   // the next attempt of a step is due
	Held    Cause = "held"    // a delayed start ends
	Tick    Cause = "tick"    // a schedule's time comes
)

// Wake asks for the worker to be called for one item. As JSON it is the worker Lambda's event.
type Wake struct {
	Key   store.Key `json:"key"`
	At    time.Time `json:"at"`
	Cause Cause     `json:"cause"`
	// Generation tells the timers of one item apart. It is 0 in a wake that stands for no timer.
	Generation int `json:"generation,omitempty"`
	// Workflow, Run and Reason tell an operator what waits and why. Other items than runs have at most a Workflow.
	Workflow string `json:"workflow,omitempty"`
	Run      string `json:"run,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Share, unless zero, spares a waker with workers of its own from looking it up.
	Share Share `json:"-"`
}

// Share is what an item's work counts against where workers are limited.
type Share struct {
	Owner string
	// Weight is how many workers it counts as, for the memory that it needs.
	Weight int
}

// Waker delivers wakes. Callers commit the item, with its due time, first.
type Waker interface {
	// Arm asks for the wake, and is harmless to repeat. It may deliver the wake,
	// unchanged, long before At: the worker then arms the next generation.
	Arm(ctx context.Context, w Wake) error
	// Disarm withdraws a wake that is no longer needed, if it is still there.
	// Reason may differ from the one that was armed.
	Disarm(ctx context.Context, w Wake) error
}
