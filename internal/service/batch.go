package service

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// maxConflicts is how often a change is tried while others keep getting in first.
const maxConflicts = 40

// batch is one commit, and the wakes to ask for once it is durable.
type batch struct {
	writes        []store.Write
	arms, disarms []wake.Wake
	// removal says that the commit removes something, and that its puts are small. A full disk takes it.
	removal bool
	// held lists the runs that the commit holds.
	held []*ledger.Run
	// ended lists the runs that it ends, and woken, unless zero, is the timer that it acts on.
	ended []*ledger.Run
	woken ledger.Timer
}

func (b *batch) add(writes ...store.Write) { b.writes = append(b.writes, writes...) }

// set is add for a key that an earlier write of the batch may have too. The later one counts.
func (b *batch) set(w store.Write) {
	b.writes = append(slices.DeleteFunc(b.writes, func(earlier store.Write) bool { return earlier.Key == w.Key }), w)
}

// ready stands for a wake at once. Its time is rounded down, or the store would round it up into the future.
func ready(now time.Time) ledger.Timer {
	return ledger.Timer{At: now.Truncate(time.Millisecond), Cause: wake.Ready}
}

func readyWake(key store.Key, now time.Time) wake.Wake {
	return wake.Wake{Key: key, At: ready(now).At, Cause: wake.Ready}
}

// addDue adds the write of an item that has work to do now.
func (b *batch) addDue(w store.Write, now time.Time) {
	w.Due = ready(now).At
	b.set(w)
	b.arms = append(b.arms, readyWake(w.Key, now))
}

// setTimer makes a new timer for an item other than a run. The caller stores it, with addTimed.
func (b *batch) setTimer(key store.Key, t *ledger.Timer, at time.Time) {
	*t = ledger.Timer{At: at, Cause: wake.Wait, Generation: t.Generation + 1}
	b.arms = append(b.arms, wake.Wake{Key: key, At: at, Cause: t.Cause, Generation: t.Generation})
}

func (b *batch) addTimed(w store.Write, t ledger.Timer) {
	w.Due = t.At
	b.add(w)
}

// wakeRun stores a run's header as due now. It writes even if nothing has
// changed, since a worker may have taken an earlier poke and be about to park.
func (b *batch) wakeRun(run *ledger.Run, now time.Time) {
	run.Due = times.Earliest(run.Due, ready(now).At)
	b.add(run.Write())
	b.arms = append(b.arms, run.Wake(ready(now)))
}

// commit stores the batch, and then asks for its wakes. One that cannot be armed is left to the sweep.
func (s *Service) commit(ctx context.Context, b *batch) (version store.Version, err error) {
	for i := 0; b.removal && i < len(b.writes); i++ {
		b.writes[i].Reserved = true
	}
	if len(b.writes) > 0 {
		if version, err = s.store.Commit(ctx, b.writes...); err != nil {
			return version, err
		}
	}
	s.report(b)
	// A caller that hangs up now must not cost the run its wake.
	ctx = context.WithoutCancel(ctx)
	for _, w := range b.arms {
		if err := s.config.Waker.Arm(ctx, w); err != nil {
			s.log.WarnContext(ctx, "a wake could not be armed; the sweep will make up for it", "run", w.Run, "cause", w.Cause, "error", err)
		}
	}
	for _, w := range b.disarms {
		if err := s.config.Waker.Disarm(ctx, w); err != nil {
			s.log.WarnContext(ctx, "a wake could not be withdrawn; it will find nothing to do", "run", w.Run, "error", err)
		}
	}
	for _, run := range b.held {
		s.recheckHold(ctx, run)
	}
	return version, nil
}

// update reads and builds a batch, commits it, and starts over if someone else got in first.
func (s *Service) update(ctx context.Context, build func(*batch) error) error {
	return retryConflicts(ctx, func() error {
		var b batch
		if err := build(&b); err != nil {
			return err
		}
		_, err := s.commit(ctx, &b)
		return err
	})
}

func retryConflicts(ctx context.Context, try func() error) error {
	for conflicts := 0; ; conflicts++ {
		err := try()
		if !errors.Is(err, store.ErrConflict) || conflicts == maxConflicts {
			return err
		}
		if conflicts >= 2 {
			if err := sleep(ctx, rand.N(time.Millisecond<<min(conflicts, 8))); err != nil {
				return err
			}
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// spent says whether the wake is the timer's own, which will therefore not come again.
func spent(w wake.Wake, t ledger.Timer) bool {
	return w.Generation != 0 && w.Generation == t.Generation
}

// park makes the run due at the timer's time, or with a zero one never. Unless it is to be renewed, a timer that stands for that time is kept.
func (b *batch) park(run *ledger.Run, timer ledger.Timer, renew bool, now time.Time) {
	run.Due = timer.At
	if old := run.Timer; renew || !old.At.Equal(timer.At) || old.Cause != timer.Cause {
		if old.At.After(now) {
			b.disarms = append(b.disarms, run.Wake(old))
		}
		if run.Timer = (ledger.Timer{Generation: old.Generation}); !timer.At.IsZero() {
			run.Timer = ledger.Timer{At: timer.At, Cause: timer.Cause, Generation: old.Generation + 1}
		}
	}
	// Armed even if it is kept, since its first arming may have been lost.
	if !timer.At.IsZero() {
		b.arms = append(b.arms, run.Wake(run.Timer))
	}
}

// sameDue allows for the store's rounding.
func sameDue(a, b time.Time) bool { return a.Sub(b).Abs() < time.Millisecond }

// commitUnlessOvertaken commits for an item that whoever changed it meanwhile will see to.
func (s *Service) commitUnlessOvertaken(ctx context.Context, b *batch) error {
	_, err := s.commit(ctx, b)
	return ignoreConflict(err)
}
