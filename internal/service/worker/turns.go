package worker

import (
	"sync"

	"bide/internal/core/engine"
)

// turns lets this process's workers write to one record or event one after another. Versions alone
// keep the writes right, but of hundreds that race all but one would have to start over, again and again.
type turns struct {
	mu     sync.Mutex
	queues map[engine.Subject]*turnQueue
}

type turnQueue struct {
	// taken has an element while a worker has the turn.
	taken   chan struct{}
	members int
}

func (t *turns) join(subject engine.Subject) *turnQueue {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues == nil {
		t.queues = map[engine.Subject]*turnQueue{}
	}
	queue := t.queues[subject]
	if queue == nil {
		queue = &turnQueue{taken: make(chan struct{}, 1)}
		t.queues[subject] = queue
	}
	queue.members++
	return queue
}

func (t *turns) leave(subject engine.Subject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	queue := t.queues[subject]
	queue.members--
	if queue.members == 0 {
		delete(t.queues, subject)
	}
}

// turn is the one turn that a worker may have at a time. A nil turn never waits.
type turn struct {
	turns *turns
	// queue is nil unless the worker has the turn of subject.
	queue   *turnQueue
	subject engine.Subject
}

// take waits for the subject's turn, which lasts until the worker's next commit or its next turn.
func (t *turn) take(subject engine.Subject) {
	if t == nil {
		return
	}
	t.end()
	t.subject = subject
	t.queue = t.turns.join(subject)
	t.queue.taken <- struct{}{}
}

func (t *turn) end() {
	if t == nil || t.queue == nil {
		return
	}
	<-t.queue.taken
	t.turns.leave(t.subject)
	t.queue = nil
}
