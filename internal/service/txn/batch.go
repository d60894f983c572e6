package txn

import (
	"context"
	"slices"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// Batch is one commit, and what is to follow once it is durable. The zero value is empty.
type Batch struct {
	writes        []store.Write
	arms, disarms []wake.Wake
	hooks         []func(context.Context)
	removal       bool
}

// Add adds writes, whose keys no other write of the batch may have.
func (b *Batch) Add(writes ...store.Write) { b.writes = append(b.writes, writes...) }

// Set is Add for a key that an earlier write of the batch may have too. The later one counts.
func (b *Batch) Set(w store.Write) {
	b.writes = slices.DeleteFunc(b.writes, func(earlier store.Write) bool { return earlier.Key == w.Key })
	b.Add(w)
}

// AddExpiring adds the put of an item that the store may delete after a time.
func (b *Batch) AddExpiring(w store.Write, at time.Time) {
	w.Expires = at
	b.Add(w)
}

// Writes returns the writes so far.
func (b *Batch) Writes() []store.Write { return b.writes }

// Empty says whether the batch has no writes. It may still have wakes.
func (b *Batch) Empty() bool { return len(b.writes) == 0 }

// Reset drops all that the batch holds.
func (b *Batch) Reset() { *b = Batch{} }

// Arm asks for a wake after the commit.
func (b *Batch) Arm(w wake.Wake) { b.arms = append(b.arms, w) }

// Disarm withdraws a wake after the commit.
func (b *Batch) Disarm(w wake.Wake) { b.disarms = append(b.disarms, w) }

// AfterCommit has the hook called if the commit succeeds. A crash may skip it, so nothing may be lost without it.
func (b *Batch) AfterCommit(hook func(context.Context)) { b.hooks = append(b.hooks, hook) }

// MarkRemoval says that the commit removes something, and that its puts are small. A nearly full disk still takes it.
func (b *Batch) MarkRemoval() { b.removal = true }
