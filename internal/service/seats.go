package service

import (
	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// seat is what one attempt holds, from before it is stored as running until its result is stored.
type seat struct {
	attempt *engine.Attempt
	// transfer has the request's bytes, and grows by the reply's.
	connection, transfer *budget.Claim
}

func (s seat) release() {
	s.transfer.Close()
	s.connection.Close()
}

// seats finds room for a run's attempts. An attempt that has none is not begun, so its timeout
// does not run, and a crash meanwhile does not leave it as one that may have been sent.
type seats struct {
	budget *budget.Budget
	lane   string
	// next is being asked for, and granted, unless nil, is closed when its wait is over.
	next    seat
	granted <-chan struct{}
	// admitted has the seats that were given since the last commit.
	admitted []seat
}

// Admit implements engine.Room.
func (s *seats) Admit(attempt *engine.Attempt) bool {
	if s.next.connection == nil {
		s.next = seat{connection: s.budget.Attempts.Claim(s.lane), transfer: s.budget.Transfers.Claim(s.lane)}
	}
	s.granted = s.next.connection.Ask(1)
	if s.granted == nil {
		s.granted = s.next.transfer.Ask(requestBytes(attempt.Call))
	}
	if s.granted != nil {
		return false
	}
	s.next.attempt = attempt
	s.admitted = append(s.admitted, s.next)
	s.next = seat{}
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

// waiting says whether a seat has been asked for, and not granted yet.
func (s *seats) waiting() bool {
	select {
	case <-s.granted:
		s.granted = nil
	default:
	}
	return s.granted != nil
}

func (s *seats) stopWaiting() {
	s.next.release()
	s.next, s.granted = seat{}, nil
}

// seatGranted is closed when the seat that the worker waits for can be had. It is nil if the worker waits for none.
func (r *room) seatGranted() <-chan struct{} {
	if r == nil {
		return nil
	}
	return r.granted
}

// takeSeat hands over the seat of an attempt that is starting.
func (r *room) takeSeat(attempt *engine.Attempt) seat {
	for i := 0; r != nil && i < len(r.admitted); i++ {
		if taken := r.admitted[i]; taken.attempt == attempt {
			r.admitted[i] = seat{}
			return taken
		}
	}
	return seat{}
}

// releaseAdmitted frees the seats of attempts that never started, since their commit failed or their step was cancelled.
func (r *room) releaseAdmitted() {
	if r == nil {
		return
	}
	for _, unused := range r.admitted {
		unused.release()
	}
	clear(r.admitted)
	r.admitted = r.admitted[:0]
}
