package service

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bide/internal/ledger"
)

// How long a trial lasts at most. Each doubles with every further takeover, until it outlasts whatever the run does.
const (
	// apartTime is shared among all the runs that wait, so that hundreds of calls that hang do not take hours.
	apartTime, longestApart = 2 * time.Minute, 16 * time.Minute
	// aloneTime is short, since all other runs wait meanwhile.
	aloneTime = 5 * time.Second
)

// trials finds out which of a process's runs kills it. The runs that were taken over repeatedly go on one
// at a time, each until it has made progress, so that the others' calls are not cut off and sent again.
// One that has died on trial is then given the process to itself, and only a crash during that counts against it.
type trials struct {
	mu sync.Mutex
	// working counts the passes that are not in the queue.
	working int
	// queue has the passes that wait for a trial, behind the one whose turn it is. crowd is its greatest length since it was empty.
	queue []*pass
	crowd int
	// reopened is nil unless the first of the queue keeps all others out. closed says the same without the lock.
	reopened chan struct{}
	closed   atomic.Bool
}

// pass lets one worker work.
type pass struct {
	trials *trials
	// turn is signalled when it is worth asking again.
	turn chan struct{}

	// Only the worker's goroutine uses the rest. takeovers is zero unless the pass is in the queue.
	takeovers int
	granted   ledger.Trial
	// since is when its turn came, and then when its trial began.
	since time.Time
}

// enter returns a pass, once no run has the process to itself.
func (t *trials) enter(ctx context.Context) (*pass, error) {
	for {
		t.mu.Lock()
		reopened := t.reopened
		if reopened == nil {
			t.working++
			t.mu.Unlock()
			return &pass{trials: t}, nil
		}
		t.mu.Unlock()
		select {
		case <-reopened:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// ask joins the queue, and returns the trial that may begin now, if any. If other runs do not make way in time, that is less than was wanted.
func (p *pass) ask(wanted ledger.Trial, takeovers int, now time.Time) ledger.Trial {
	t := p.trials
	t.mu.Lock()
	defer t.mu.Unlock()
	if p.takeovers == 0 {
		p.takeovers = takeovers
		p.turn = make(chan struct{}, 1)
		t.queue = append(t.queue, p)
		t.crowd = max(t.crowd, len(t.queue))
		t.stopWorking()
	}
	if t.queue[0] != p || p.granted != ledger.NoTrial {
		return p.granted
	}
	if p.since.IsZero() {
		p.since = now
	}
	if wanted == ledger.Alone {
		t.close()
		if t.working > 0 && now.Sub(p.since) < p.lasts(ledger.Alone) {
			return ledger.NoTrial
		}
		if t.working > 0 {
			wanted = ledger.Apart
			t.reopen()
		}
	}
	p.granted, p.since = wanted, now
	return p.granted
}

// lasts is how long after its beginning a trial of that kind ends. The caller holds the lock.
func (p *pass) lasts(trial ledger.Trial) time.Duration {
	apart := min(apartTime<<min(p.takeovers-trialFrom, 8), longestApart) / time.Duration(p.trials.crowd)
	if trial == ledger.Apart {
		return apart
	}
	return min(aloneTime<<min(max(p.takeovers-aloneFrom, 0), 8), apart)
}

// left returns what is left of the trial at that time.
func (p *pass) left(now time.Time) ledger.Trial {
	left := p.granted
	if left == ledger.NoTrial {
		return left
	}
	p.trials.mu.Lock()
	defer p.trials.mu.Unlock()
	for left != ledger.NoTrial && now.Sub(p.since) >= p.lasts(left) {
		left--
	}
	return left
}

// lower eases the trial to that kind, or ends it. It returns when what remains of it is up, or zero.
func (p *pass) lower(trial ledger.Trial) time.Time {
	if p.takeovers == 0 {
		return time.Time{}
	}
	t := p.trials
	t.mu.Lock()
	defer t.mu.Unlock()
	p.granted = min(p.granted, trial)
	first := t.queue[0] == p
	if first && p.granted != ledger.Alone {
		t.reopen()
	}
	if p.granted != ledger.NoTrial {
		return p.since.Add(p.lasts(p.granted))
	}
	p.takeovers, p.since = 0, time.Time{}
	t.working++
	t.queue = slices.DeleteFunc(t.queue, func(other *pass) bool { return other == p })
	if len(t.queue) == 0 {
		t.crowd = 0
	} else if first {
		t.queue[0].signal()
	}
	return time.Time{}
}

// mustMakeWay says whether another run is waiting to have the process to itself.
func (p *pass) mustMakeWay() bool { return p != nil && p.takeovers == 0 && p.trials.closed.Load() }

func (p *pass) leave() {
	p.lower(ledger.NoTrial)
	p.trials.mu.Lock()
	defer p.trials.mu.Unlock()
	p.trials.stopWorking()
}

// turnCame is nil unless the pass has been in the queue.
func (p *pass) turnCame() <-chan struct{} {
	if p == nil {
		return nil
	}
	return p.turn
}

func (p *pass) signal() {
	select {
	case p.turn <- struct{}{}:
	default:
	}
}

func (t *trials) stopWorking() {
	t.working--
	if t.working == 0 && t.reopened != nil {
		t.queue[0].signal()
	}
}

func (t *trials) close() {
	if t.reopened == nil {
		t.reopened = make(chan struct{})
		t.closed.Store(true)
	}
}

func (t *trials) reopen() {
	if t.reopened != nil {
		close(t.reopened)
		t.reopened = nil
		t.closed.Store(false)
	}
}
