package room

import (
	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Seat is what one attempt holds, from before it is stored as running until its result is stored. The zero value holds nothing.
type Seat struct {
	// Transfer has the request's bytes, and grows by the reply's.
	Transfer *budget.Claim

	connection *budget.Claim
	attempt    *engine.Attempt
}

// Release gives the seat back.
func (s Seat) Release() {
	s.Transfer.Close()
	s.connection.Close()
}

// Seats finds room for a run's attempts. An attempt that has none is not begun, so its timeout does not run,
// and a crash meanwhile does not leave it as one that may have been sent. Every method may be called on nil.
type Seats struct {
	budget *budget.Budget
	owner  string
	// next is being asked for, and granted, unless nil, is closed when its wait is over.
	next    Seat
	granted <-chan struct{}
	// admitted has the seats that were given since the last commit.
	admitted []Seat
}

func (s *Seats) admit(attempt *engine.Attempt) bool {
	if s.next.connection == nil {
		s.next = Seat{connection: s.budget.Attempts.Claim(s.owner), Transfer: s.budget.Transfers.Claim(s.owner)}
	}
	s.granted = s.next.connection.Ask(1)
	if s.granted == nil {
		s.granted = s.next.Transfer.Ask(requestBytes(attempt.Call))
	}
	if s.granted != nil {
		return false
	}
	s.next.attempt = attempt
	s.admitted = append(s.admitted, s.next)
	s.next = Seat{}
	return true
}

// requestBytes estimates what a call holds: its body, and the value that it was made from.
func requestBytes(call workflow.Call) int {
	if request, isHTTP := call.(*workflow.HTTPCall); isHTTP {
		return len(request.Body) + budget.Decoded(request.Body)
	}
	size, err := value.Size(call.Input())
	if err != nil {
		size = value.MaxSize
	}
	return 4 * size
}

// Waiting says whether a seat has been asked for, and not granted yet.
func (s *Seats) Waiting() bool {
	if s == nil {
		return false
	}
	select {
	case <-s.granted:
		s.granted = nil
	default:
	}
	return s.granted != nil
}

// StopWaiting withdraws the request for a seat.
func (s *Seats) StopWaiting() {
	if s != nil {
		s.next.Release()
		s.next = Seat{}
		s.granted = nil
	}
}

// Granted is closed when the seat that the worker waits for can be had. It is nil if the worker waits for none.
func (s *Seats) Granted() <-chan struct{} {
	if s == nil {
		return nil
	}
	return s.granted
}

// Take hands over the seat of an attempt that is starting.
func (s *Seats) Take(attempt *engine.Attempt) Seat {
	if s == nil {
		return Seat{}
	}
	for i, seat := range s.admitted {
		if seat.attempt == attempt {
			s.admitted[i] = Seat{}
			return seat
		}
	}
	return Seat{}
}

// ReleaseUnused frees the seats of attempts that never started, since their commit failed or their step was cancelled.
func (s *Seats) ReleaseUnused() {
	if s == nil {
		return
	}
	for _, unused := range s.admitted {
		unused.Release()
	}
	clear(s.admitted)
	s.admitted = s.admitted[:0]
}
