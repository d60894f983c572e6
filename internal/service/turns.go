package service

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
	turn    chan struct{}
	members int
}

// take waits for the subject's turn, which lasts until end is called.
func (t *turns) take(subject engine.Subject) (end func()) {
	t.mu.Lock()
	queue := t.queues[subject]
	if queue == nil {
		queue = &turnQueue{turn: make(chan struct{}, 1)}
		t.queues[subject] = queue
	}
	queue.members++
	t.mu.Unlock()

	queue.turn <- struct{}{}
	return func() {
		<-queue.turn
		t.mu.Lock()
		defer t.mu.Unlock()
		if queue.members--; queue.members == 0 {
			delete(t.queues, subject)
		}
	}
}

// takeTurn holds until the worker's next commit, or its next turn.
func (w *Work) takeTurn(subject engine.Subject) {
	if w.endTurn(); w.turns != nil {
		w.turn = w.turns.take(subject)
	}
}

func (w *Work) endTurn() {
	if w.turn != nil {
		w.turn()
		w.turn = nil
	}
}
