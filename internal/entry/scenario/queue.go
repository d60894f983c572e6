package scenario

import (
	"cmp"
	"container/heap"
	"context"
	"time"
)

// move is something that Bide does at a virtual time.
type move struct {
	at       time.Time
	sequence int
	do       func(context.Context) error
	// withdrawn makes it a move that never happens.
	withdrawn bool
}

// queue is the virtual clock and the moves to come. Moves for the same time happen in the order in which they were added.
type queue struct {
	now   time.Time
	moves moves
	made  int
}

// Now is the virtual time.
func (q *queue) Now() time.Time { return q.now }

// add queues a move for a time, or for now if that has passed.
func (q *queue) add(at time.Time, do func(context.Context) error) *move {
	if at.Before(q.now) {
		at = q.now
	}
	q.made++
	m := &move{at: at, sequence: q.made, do: do}
	heap.Push(&q.moves, m)
	return m
}

// next sets the clock to the next move and returns it. If none is due by until, it sets the clock to until and returns nil.
func (q *queue) next(until time.Time) *move {
	for len(q.moves) > 0 && !q.moves[0].at.After(until) {
		if m := heap.Pop(&q.moves).(*move); !m.withdrawn {
			q.now = m.at
			return m
		}
	}
	q.now = until
	return nil
}

// withdraw may be called on nil.
func (m *move) withdraw() {
	if m != nil {
		m.withdrawn = true
	}
}

// moves implements heap.Interface.
type moves []*move

func (ms moves) Len() int      { return len(ms) }
func (ms moves) Swap(i, j int) { ms[i], ms[j] = ms[j], ms[i] }
func (ms *moves) Push(m any)   { *ms = append(*ms, m.(*move)) }

func (ms moves) Less(i, j int) bool {
	return cmp.Or(ms[i].at.Compare(ms[j].at), ms[i].sequence-ms[j].sequence) < 0
}

func (ms *moves) Pop() any {
	last := (*ms)[len(*ms)-1]
	*ms = (*ms)[:len(*ms)-1]
	return last
}
