package budget

import (
	"context"
	"runtime"
)

// Claim is what one piece of work holds of a pool. It is safe for concurrent use.
// A nil Claim has room for everything, and so never waits.
type Claim struct {
	// OnWait, unless nil, is called before Take waits, and what it returns is called afterwards.
	OnWait func() (resume func())

	pool      *Pool
	shareName string

	// The pool's lock guards the rest. share is nil while the claim neither holds nor waits.
	share      *share
	ticket     uint64
	used, held int
	// granted is nil unless the claim is waiting.
	granted chan struct{}
	closed  bool
}

// Ask raises what the claim uses to total. It returns nil if there is room, and else a channel that is closed once there is.
func (c *Claim) Ask(total int) <-chan struct{} {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.used = max(c.used, total)
	return c.pool.cover(c)
}

// Take adds to what the claim uses, and waits until there is room or ctx ends.
func (c *Claim) Take(ctx context.Context, amount int) error {
	if c == nil {
		return nil
	}
	c.pool.mu.Lock()
	c.used += amount
	granted := c.pool.cover(c)
	c.pool.mu.Unlock()
	if granted != nil {
		if err := c.await(ctx, granted); err != nil {
			return err
		}
	}
	c.collectGarbage()
	return nil
}

func (c *Claim) await(ctx context.Context, granted <-chan struct{}) error {
	if c.OnWait != nil {
		resume := c.OnWait()
		defer resume()
	}
	select {
	case <-granted:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// collectGarbage frees what a very large claim has left, before this one builds on top of it. Go's limit is a soft
// one: its collector does not keep up with such claims in a row, and the process would pass its memory.
func (c *Claim) collectGarbage() {
	if c.pool.uncollected.Load() && c.Held() > 0 && c.pool.uncollected.Swap(false) {
		runtime.GC()
	}
}

// TryTake is Take if that would not wait, and else does nothing.
func (c *Claim) TryTake(amount int) bool {
	if c == nil {
		return true
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.used += amount
	covered := c.granted == nil && c.pool.coverNow(c)
	if !covered {
		c.used -= amount
	}
	return covered
}

// Give undoes a Take.
func (c *Claim) Give(amount int) {
	if c == nil {
		return
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.pool.shrink(c, max(c.used-amount, 0))
}

// Keep gives back all but amount.
func (c *Claim) Keep(amount int) {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.pool.shrink(c, min(c.used, amount))
}

// Held is what the claim has drawn from the pool, which is nothing while it is within the allowance.
func (c *Claim) Held() int {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	return c.held
}

// Close gives everything back for good, so that work which is still winding down cannot take more.
func (c *Claim) Close() {
	if c == nil {
		return
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.closed = true
	c.pool.shrink(c, 0)
}

type claimKey struct{}

// WithClaim returns a context whose work draws on the claim.
func WithClaim(ctx context.Context, c *Claim) context.Context {
	return context.WithValue(ctx, claimKey{}, c)
}

// ClaimOf returns the context's claim, or nil.
func ClaimOf(ctx context.Context) *Claim {
	c, _ := ctx.Value(claimKey{}).(*Claim)
	return c
}
