// Package trial finds out which of a process's runs kills it.
//
// The runs that were taken over repeatedly go on one at a time, each until it has made progress, so that the others' calls are
// not cut off and sent again. One that has died on trial is then given the process to itself, and only a crash during that counts against it.
package trial

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
)

// A run goes on trial at its second takeover in a row, since one crash says nothing about any run.
// It may be given the process to itself from its fourth.
const (
	From      = 2
	AloneFrom = 4
)

// How long a trial lasts at most. Each doubles with every further takeover, until it outlasts whatever the run does.
const (
	// apartTime is shared among all the runs that wait, so that hundreds of calls that hang do not take hours.
	apartTime    = 2 * time.Minute
	longestApart = 16 * time.Minute
	// aloneTime is short, since all other runs wait meanwhile.
	aloneTime = 5 * time.Second
)

// Queue orders the trials of one process. The zero value is empty, and safe for concurrent use.
type Queue struct {
	mu sync.Mutex
	// working counts the passes that are not among those waiting.
	working int
	// waiting has the passes that wait for a trial, behind the one whose turn it is. crowd is its greatest length since it was empty.
	waiting []*Pass
	crowd   int
	// reopened is nil unless the first of them keeps all others out. closed says the same without the lock.
	reopened chan struct{}
	closed   atomic.Bool
}

// Enter returns a pass, once no run has the process to itself.
func (q *Queue) Enter(ctx context.Context) (*Pass, error) {
	for {
		q.mu.Lock()
		reopened := q.reopened
		if reopened == nil {
			q.working++
			q.mu.Unlock()
			return &Pass{queue: q}, nil
		}
		q.mu.Unlock()
		select {
		case <-reopened:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (q *Queue) stopWorking() {
	q.working--
	if q.working == 0 && q.reopened != nil {
		q.waiting[0].signal()
	}
}

func (q *Queue) close() {
	if q.reopened == nil {
		q.reopened = make(chan struct{})
		q.closed.Store(true)
	}
}

func (q *Queue) reopen() {
	if q.reopened != nil {
		close(q.reopened)
		q.reopened = nil
		q.closed.Store(false)
	}
}

// Pass lets one worker work.
type Pass struct {
	queue *Queue
	// turn is signalled when it is worth asking again.
	turn chan struct{}

	// Only the worker's goroutine uses the rest. takeovers is zero unless the pass is in the queue.
	takeovers int
	granted   ledger.Trial
	// since is when its turn came, and then when its trial began.
	since time.Time
}

// Ask joins the queue, and returns the trial that may begin now, if any. If other runs do not make way in time, that is less than was wanted.
func (p *Pass) Ask(wanted ledger.Trial, takeovers int, now time.Time) ledger.Trial {
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if p.takeovers == 0 {
		p.takeovers = takeovers
		p.turn = make(chan struct{}, 1)
		q.waiting = append(q.waiting, p)
		q.crowd = max(q.crowd, len(q.waiting))
		q.stopWorking()
	}
	if q.waiting[0] != p || p.granted != ledger.NoTrial {
		return p.granted
	}
	if p.since.IsZero() {
		p.since = now
	}
	if wanted == ledger.Alone {
		q.close()
		if q.working > 0 && now.Sub(p.since) < p.lasts(ledger.Alone) {
			return ledger.NoTrial
		}
		if q.working > 0 {
			wanted = ledger.Apart
			q.reopen()
		}
	}
	p.granted = wanted
	p.since = now
	return p.granted
}

// lasts is how long after its beginning a trial of that kind ends. The caller holds the lock.
func (p *Pass) lasts(trial ledger.Trial) time.Duration {
	apart := times.Backoff(apartTime, p.takeovers-From, longestApart) / time.Duration(p.queue.crowd)
	if trial == ledger.Apart {
		return apart
	}
	return times.Backoff(aloneTime, p.takeovers-AloneFrom, apart)
}

// Left returns what is left of the trial at that time.
func (p *Pass) Left(now time.Time) ledger.Trial {
	left := p.granted
	if left == ledger.NoTrial {
		return left
	}
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	if left == ledger.Alone && now.Sub(p.since) >= p.lasts(ledger.Alone) {
		left = ledger.Apart
	}
	if left == ledger.Apart && now.Sub(p.since) >= p.lasts(ledger.Apart) {
		left = ledger.NoTrial
	}
	return left
}

// Lower eases the trial to that kind, or ends it. It returns when what remains of it is up, or zero.
func (p *Pass) Lower(trial ledger.Trial) time.Time {
	if p.takeovers == 0 {
		return time.Time{}
	}
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	p.granted = min(p.granted, trial)
	first := q.waiting[0] == p
	if first && p.granted != ledger.Alone {
		q.reopen()
	}
	if p.granted != ledger.NoTrial {
		return p.since.Add(p.lasts(p.granted))
	}

	p.takeovers = 0
	p.since = time.Time{}
	q.working++
	q.waiting = slices.DeleteFunc(q.waiting, func(other *Pass) bool { return other == p })
	if len(q.waiting) == 0 {
		q.crowd = 0
	} else if first {
		q.waiting[0].signal()
	}
	return time.Time{}
}

// MustMakeWay says whether another run is waiting to have the process to itself. The pass may be nil.
func (p *Pass) MustMakeWay() bool { return p != nil && p.takeovers == 0 && p.queue.closed.Load() }

// Leave ends the pass.
func (p *Pass) Leave() {
	p.Lower(ledger.NoTrial)
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	p.queue.stopWorking()
}

// TurnCame is signalled when it is worth asking again. It is nil unless the pass, which may be nil, has been in the queue.
func (p *Pass) TurnCame() <-chan struct{} {
	if p == nil {
		return nil
	}
	return p.turn
}

func (p *Pass) signal() {
	select {
	case p.turn <- struct{}{}:
	default:
	}
}
