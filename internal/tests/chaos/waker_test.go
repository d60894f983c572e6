package chaos

import (
	"context"
	"fmt"
	"time"

	"bide/internal/seam/wake"
	"bide/internal/service"
)

const (
	// sweepAfter is how overdue an item must be for the sweep to wake it.
	sweepAfter = 2 * time.Minute
	sweepEvery = time.Minute
)

// unreliableWaker implements wake.Waker as badly as its contract allows, and plans the sweeps that make up for that.
type unreliableWaker struct {
	w       *world
	deliver func(wake.Wake)
	sweptAt time.Time
}

func (u *unreliableWaker) Arm(_ context.Context, armed wake.Wake) error {
	w := u.w
	deliverAt := func(at time.Time) {
		w.at(at, fmt.Sprint("wake ", armed.Key.Partition, " ", armed.Cause), func() { u.deliver(armed) })
	}
	switch {
	case w.fault(8):
		w.saw("wake lost")
	case w.fault(8):
		w.saw("wake doubled")
		deliverAt(armed.At)
		deliverAt(armed.At.Add(w.within(time.Second)))
	case w.fault(8):
		w.saw("wake late")
		deliverAt(armed.At.Add(w.within(10 * time.Minute)))
	case armed.At.After(w.now) && w.fault(15):
		w.saw("wake early")
		deliverAt(w.now.Add(w.within(armed.At.Sub(w.now))))
	default:
		deliverAt(armed.At)
	}
	return nil
}

// Disarm always comes too late.
func (u *unreliableWaker) Disarm(context.Context, wake.Wake) error { return nil }

// nextSweep returns the first sweep that could find something, and whether that comes before every other move.
func (u *unreliableWaker) nextSweep() (sweep move, isNext bool) {
	w := u.w
	due := w.witness.firstDue()
	if due.IsZero() {
		return move{}, false
	}
	at := later(due.Add(sweepAfter+time.Millisecond), u.sweptAt.Add(sweepEvery))
	return move{at, "sweep", u.sweep}, len(w.moves) == 0 || at.Before(w.moves[0].at)
}

func (u *unreliableWaker) sweep() {
	w := u.w
	u.sweptAt = w.now
	var recovered int
	w.host.request("sweep", func(ctx context.Context, s *service.Service) (err error) {
		recovered, err = s.Sweeper.Sweep(ctx, sweepAfter)
		return err
	}, func(err error) {
		// An injected error leaves the item for the next sweep.
		if w.expect(err) && recovered > 0 {
			w.saw("wake swept")
		}
	})
}
