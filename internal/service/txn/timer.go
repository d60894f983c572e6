package txn

import (
	"context"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// Timing says how a wake stands to the timer that is stored in its item.
type Timing int

const (
	// OnTime means that the timer's time has come, whichever wake this is.
	OnTime Timing = iota
	// Early means that the timer's own wake has come before its time. It will not come again, so the timer must be set anew.
	Early
	// Stray means that the time has not come, and that the timer's own wake is still on its way. Setting
	// the timer anew would let each stray wake live on as one more timer.
	Stray
)

// TimingOf is the one rule by which every due item treats a wake.
func TimingOf(w wake.Wake, timer ledger.Timer, now time.Time) Timing {
	switch {
	case !timer.At.After(now):
		return OnTime
	case Spent(w, timer):
		return Early
	}
	return Stray
}

// Spent says whether the wake is the timer's own, which will therefore not come again.
func Spent(w wake.Wake, timer ledger.Timer) bool {
	return w.Generation != 0 && w.Generation == timer.Generation
}

// Ready stands for a wake at once. Its time is rounded down, or the store would round it up into the future.
func Ready(now time.Time) ledger.Timer {
	return ledger.Timer{At: now.Truncate(time.Millisecond), Cause: wake.Ready}
}

// ReadyWake asks for an item's worker at once.
func ReadyWake(key store.Key, now time.Time) wake.Wake {
	return wake.Wake{Key: key, At: Ready(now).At, Cause: wake.Ready}
}

// SameDue compares two due times, and allows for the store's rounding.
func SameDue(a, b time.Time) bool { return a.Sub(b).Abs() < time.Millisecond }

// AddDue adds the put of an item that has work to do now.
func (b *Batch) AddDue(w store.Write, now time.Time) {
	w.Due = Ready(now).At
	b.Set(w)
	b.Arm(ReadyWake(w.Key, now))
}

// AddTimed adds the put of an item that is due when the timer in it says. It arms no wake.
func (b *Batch) AddTimed(w store.Write, timer ledger.Timer) {
	w.Due = timer.At
	b.Add(w)
}

// NextTimer arms a wake for an item other than a run, and returns the timer to store in place of the last, with AddTimed.
func (b *Batch) NextTimer(key store.Key, last ledger.Timer, at time.Time) ledger.Timer {
	timer := last.Next(at, wake.Wait)
	b.Arm(wake.Wake{Key: key, At: at, Cause: timer.Cause, Generation: timer.Generation})
	return timer
}

// ReportWoken tells the metrics, after the commit, how late the timer was acted on.
func (db *DB) ReportWoken(b *Batch, timer ledger.Timer, now time.Time) {
	b.AfterCommit(func(context.Context) { db.Metrics.Woken(timer.Cause, now.Sub(timer.At)) })
}
