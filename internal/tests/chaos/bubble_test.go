package chaos

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// bubble joins the service's goroutines to the world, in virtual time. They post messages and wait.
// The world acts only once all of them are waiting, so it needs no lock, and the seed decides who goes on next.
type bubble struct {
	w *world
	// processes are all that were started, goroutines counts what they were given to do, and calls the requests and wakes at work.
	processes  []*process
	goroutines sync.WaitGroup
	calls      int
	movedAt    time.Time

	mu    sync.Mutex
	inbox []message
	// posted is signalled with each message.
	posted chan struct{}
}

type message struct {
	name string
	do   func()
}

// playInBubble plays the world on the host that open returns.
func playInBubble(t *testing.T, w *world, open func(*bubble) host) {
	defer w.mount()()

	// Pebble stays outside the bubble, where its ticker would fire ten times in each second of virtual days.
	// Waiting on a channel from outside does not count as idle, so the store takes no virtual time.
	uses, used := make(chan func()), make(chan struct{})
	defer close(uses)
	go func() {
		for use := range uses {
			use()
			used <- struct{}{}
		}
	}()
	w.disk.run = func(use func()) {
		uses <- use
		<-used
	}

	synctest.Test(t, func(*testing.T) {
		time.Sleep(time.Until(start))
		b := &bubble{w: w, posted: make(chan struct{}, 1)}
		w.play(open(b))
		// A goroutine that outlives this fails the test, as a leak.
		for _, p := range b.processes {
			p.kill()
		}
		b.goroutines.Wait()
	})
}

// post has the world do something before its next move, and before any time passes. Any goroutine may call it.
func (b *bubble) post(name string, do func()) {
	b.mu.Lock()
	b.inbox = append(b.inbox, message{name, do})
	b.mu.Unlock()
	select {
	case b.posted <- struct{}{}:
	default:
	}
}

// settle handles messages until every goroutine waits for a move or a timer.
func (b *bubble) settle() {
	for {
		synctest.Wait()
		b.w.now = time.Now().UTC()
		select {
		case <-b.posted:
		default:
			return
		}
		b.mu.Lock()
		messages := b.inbox
		b.inbox = nil
		b.mu.Unlock()
		// The order in which they came is the Go scheduler's, and not the seed's.
		slices.SortStableFunc(messages, func(a, b message) int { return strings.Compare(a.name, b.name) })
		for _, m := range messages {
			m.do()
		}
	}
}

// reach lets time pass until t, and returns false if a message came first. Each move gets a millisecond of its own.
func (b *bubble) reach(t time.Time) bool {
	timer := time.NewTimer(time.Until(later(t, b.movedAt.Add(time.Millisecond))))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-b.posted:
		b.post("", func() {}) // for settle to find
		return false
	}
	b.w.now = time.Now().UTC()
	b.movedAt = b.w.now
	return true
}

func (b *bubble) make(m move) {
	if m.name != "" {
		b.w.log("%s", m.name)
	}
	m.do()
}

// nextMove makes the first move of the queue, or waits for the service's own timers. It returns false if nothing is left.
func (b *bubble) nextMove() bool {
	w := b.w
	due := w.witness.firstDue()
	switch {
	case len(w.moves) > 0:
		if b.reach(w.moves[0].at) {
			b.make(w.take(0))
		}
	case due.IsZero() && b.calls == 0:
		return false
	case b.reach(later(due, w.now).Add(patience)):
		w.fail("nothing happens, with %d calls under way and work due since %s", b.calls, due)
	}
	return true
}
