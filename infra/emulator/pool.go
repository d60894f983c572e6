package emulator

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// maxSandboxes bounds the processes of one function. Further invocations wait.
const maxSandboxes = 32

// pool runs each invocation of a function in an idle sandbox, or in a new one.
type pool struct {
	start func() (*sandbox, error)
	slots *semaphore.Weighted

	mu   sync.Mutex
	idle []*sandbox
	// busy says of each sandbox in an invocation whether it may take another.
	busy map[*sandbox]bool
}

func newPool(start func() (*sandbox, error)) *pool {
	return &pool{start: start, slots: semaphore.NewWeighted(maxSandboxes), busy: make(map[*sandbox]bool)}
}

func (p *pool) invoke(ctx context.Context, event []byte) (result, error) {
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return result{}, err
	}
	defer p.slots.Release(1)
	s, err := p.take()
	if err != nil {
		return result{}, err
	}
	outcome, err := s.invoke(ctx, event)

	p.mu.Lock()
	// A failure may have been a crash, which a sandbox does not outlive on AWS either.
	reusable := p.busy[s] && err == nil && !outcome.failed
	delete(p.busy, s)
	if reusable {
		p.idle = append(p.idle, s)
	}
	p.mu.Unlock()
	if !reusable {
		s.stop()
	}
	return outcome, err
}

func (p *pool) take() (s *sandbox, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last >= 0 {
		s = p.idle[last]
		p.idle = p.idle[:last]
	} else {
		s, err = p.start()
		if err != nil {
			return nil, err
		}
	}
	p.busy[s] = true
	return s, nil
}

// renew starts all later invocations in new sandboxes.
func (p *pool) renew(start func() (*sandbox, error)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.idle {
		s.stop()
	}
	for s := range p.busy {
		p.busy[s] = false
	}
	p.start, p.idle = start, nil
}

// killBusy kills the bootstraps that are in an invocation, and returns how many.
func (p *pool) killBusy() (killed int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for s := range p.busy {
		if s.kill() {
			delete(p.busy, s)
			killed++
		}
	}
	return killed
}

// stop waits for the invocations, whose context must have ended, and stops every sandbox.
func (p *pool) stop() {
	_ = p.slots.Acquire(context.Background(), maxSandboxes) // Only its context could fail it.
	var stopped sync.WaitGroup
	for _, s := range p.idle {
		stopped.Go(s.stop)
	}
	stopped.Wait()
}
