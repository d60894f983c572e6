package budget

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Pool is an amount that claims draw on. Each claim is part of a share, which is usually a workflow's.
//
// Fairness: a share may hold no more than it leaves free, and the last quarter of the pool is kept
// for shares that hold little. So shares whose work hangs leave room for others. Shares that wait are served
// in turn, and within a share the oldest claim comes first.
//
// Progress: claims grow while they hold room, so all holders could end up waiting for each other. To prevent that, one
// claim of each share, its leader, is exempt from those bounds, and one leader at a time, the overdrawn one,
// is taken off the pool's books and never waits. The most in use is thus the capacity and one claim.
type Pool struct {
	capacity int
	// allowance is what a claim may use before it draws on the pool.
	allowance int
	// uncollected says that one claim has given back more than the capacity, which is garbage until Go collects it.
	uncollected atomic.Bool

	mu     sync.Mutex
	free   int
	shares map[string]*share
	// queue has the shares with waiting claims, the next to be served first.
	queue     []*share
	overdrawn *Claim
	tickets   uint64
}

type share struct {
	// held is what the share's claims hold, without the overdrawn claim.
	held int
	// members counts its claims, with the overdrawn one.
	members int
	leader  *Claim
	// waiting has the leader first, and then the oldest.
	waiting []*Claim
}

// NewPool returns a pool that is all free.
func NewPool(capacity, allowance int) *Pool {
	return &Pool{capacity: capacity, allowance: allowance, free: capacity, shares: map[string]*share{}}
}

// Capacity is the size of the pool.
func (p *Pool) Capacity() int { return p.capacity }

// Contended says whether any claim is waiting.
func (p *Pool) Contended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.queue) > 0
}

// Claim returns a claim that holds nothing yet.
func (p *Pool) Claim(shareName string) *Claim { return &Claim{pool: p, shareName: shareName} }

// cover gives a claim all that it uses. If it must wait for that, cover returns a channel that is closed when the wait is over.
func (p *Pool) cover(c *Claim) <-chan struct{} {
	if c.granted == nil && !p.coverNow(c) {
		p.enqueue(c)
	}
	return c.granted
}

func (p *Pool) coverNow(c *Claim) bool {
	if c.closed || c.used <= max(c.held, p.allowance) {
		return true
	}
	s := p.join(c)
	if len(s.waiting) > 0 && !s.before(c, s.waiting[0]) {
		return false
	}
	overdrawn := p.overdrawn
	granted := p.grant(c)
	if p.overdrawn != overdrawn {
		p.serve() // what the claim held is free now
	}
	return granted
}

func (p *Pool) join(c *Claim) *share {
	if c.share != nil {
		return c.share
	}
	c.share = p.shares[c.shareName]
	if c.share == nil {
		c.share = &share{}
		p.shares[c.shareName] = c.share
	}
	c.share.members++
	p.tickets++
	c.ticket = p.tickets
	return c.share
}

// before says whether a is served before b.
func (s *share) before(a, b *Claim) bool {
	return a == s.leader || b != s.leader && a.ticket < b.ticket
}

// grant gives a claim what it lacks, if the rules allow that.
func (p *Pool) grant(c *Claim) bool {
	s, more := c.share, c.used-c.held
	if c == p.overdrawn {
		c.held = c.used
		return true
	}
	left := p.free - more
	// The last quarter is kept for modest claims: those of a share that holds little, or a share's first small one.
	plentiful := left >= p.capacity/4
	holdsLittle := (s.held+more)*16 <= p.free
	smallFirst := s.held == 0 && left >= 0 && more <= max(p.capacity/256, 1)
	leavesAsMuch := s.held+more <= left
	if holdsLittle || smallFirst || plentiful && leavesAsMuch {
		p.book(c, more)
		return true
	}
	// Only the share's leader may go past those bounds. The first claim that needs to becomes the leader.
	if s.leader != nil && s.leader != c {
		return false
	}
	switch {
	case plentiful:
		p.book(c, more)
	case p.overdrawn == nil:
		p.book(c, -c.held)
		p.overdrawn = c
		c.held = c.used
	default:
		return false
	}
	s.leader = c
	return true
}

// book changes what a claim holds.
func (p *Pool) book(c *Claim, change int) {
	c.held += change
	if c != p.overdrawn {
		c.share.held += change
		p.free -= change
	}
}

func (p *Pool) enqueue(c *Claim) {
	s := c.share
	if len(s.waiting) == 0 {
		p.queue = append(p.queue, s)
	}
	place := len(s.waiting)
	for place > 0 && s.before(c, s.waiting[place-1]) {
		place--
	}
	s.waiting = slices.Insert(s.waiting, place, c)
	c.granted = make(chan struct{})
}

// dequeue ends a claim's wait, and sends its share to the back of the queue.
func (p *Pool) dequeue(c *Claim) {
	s := c.share
	s.waiting = slices.DeleteFunc(s.waiting, func(other *Claim) bool { return other == c })
	p.queue = slices.DeleteFunc(p.queue, func(other *share) bool { return other == s })
	if len(s.waiting) > 0 {
		p.queue = append(p.queue, s)
	}
	close(c.granted)
	c.granted = nil
}

// serve grants waiting claims until none can be.
func (p *Pool) serve() {
	for i := 0; i < len(p.queue); {
		if next := p.queue[i].waiting[0]; p.grant(next) {
			p.dequeue(next)
			i = 0
		} else {
			i++
		}
	}
}

// shrink lowers what a claim uses, and ends any wait of its. One that then draws on nothing leaves its share.
func (p *Pool) shrink(c *Claim, used int) {
	c.used = used
	s := c.share
	if s == nil {
		return
	}
	if c.granted != nil {
		p.dequeue(c)
	}
	if c.held-used > p.capacity {
		p.uncollected.Store(true)
	}
	if used > p.allowance {
		p.book(c, min(used-c.held, 0))
	} else {
		p.book(c, -c.held)
		p.leave(c)
	}
	p.serve()
}

func (p *Pool) leave(c *Claim) {
	s := c.share
	c.share = nil
	if p.overdrawn == c {
		p.overdrawn = nil
	}
	if s.leader == c {
		s.leader = nil
	}
	s.members--
	if s.members == 0 {
		delete(p.shares, c.shareName)
	}
}
