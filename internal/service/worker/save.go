package worker

import (
	"context"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// save decides whether the worker ends the run, keeps it, parks it or hands it over, and commits.
func (w *Work) save(ctx context.Context, now time.Time) (Plan, error) {
	run := w.run
	header, machine := run.header, run.machine
	heldLease := w.lease.held(header)
	didEffects, err := outbox{run}.addStepEffects(ctx, now)
	if err != nil {
		return Plan{}, err
	}
	trialEased := w.lease.easeTrial(header, now)
	owes := len(header.State.Totals.Outbox) > 0
	hasWork := owes || machine.Busy()

	plan := Plan{Next: now}
	// The header is written whenever the worker lets go, and else only if it has changed in more than the engine's state.
	headerChanged := true
	switch {
	case header.State.Totals.Ending != nil:
		plan.Done = !run.conclude(now)
	case !header.State.Started():
		// Admission has parked it.
		plan.Done = !run.pinBefore(header.Due, now)
	case machine.Attempting() || (hasWork || machine.Crowded()) && !w.outOfTime(now):
		claimed := w.lease.keep(header, now)
		headerChanged = claimed || didEffects || trialEased
		if !hasWork {
			plan.Next = times.Earliest(machine.NextTimer(), w.lease.renewAt(header))
		}
	default:
		plan.Done = w.letGo(now)
	}

	kind := stepCommit
	switch {
	case !heldLease:
		kind = fencingCommit
	case headerChanged || run.needsCheckpoint():
		kind = checkpointCommit
	}
	plan.Start, err = run.commit(ctx, kind, now)
	return plan, err
}

// letGo parks the run, or hands it to the next worker. It returns false if this one has an effect left to do.
func (w *Work) letGo(now time.Time) (done bool) {
	run, header := w.run, w.run.header
	header.Lease = ledger.Lease{}
	header.Trial = ledger.NoTrial
	parking, parked := run.machine.Parking()
	if !parked || len(header.State.Totals.Outbox) > 0 {
		header.MarkRunning()
		header.Due = txn.Ready(now).At
		run.wakeAgain(now)
		return true
	}

	header.MarkParked(parking.Status, parking.Reason, parking.WakeAt)
	// The caller of a sync webhook is let go, unless a reply that came before the parking is still to be stored, by this same commit.
	if !run.machine.Replied() {
		header.AnswerBy = time.Time{}
	}
	cause := wake.Wait
	switch {
	case parking.Timeout:
		cause = wake.Timeout
	case parking.Status == engine.Suspended:
		cause = wake.Retry
	}
	w.park(parking.Due, cause, now)
	return !run.pinBefore(parking.Due, now)
}

// park sets a new timer if this worker has had the lease, since the old one may have fired in vain meanwhile.
func (w *Work) park(until time.Time, cause wake.Cause, now time.Time) {
	if w.lease.everHeld {
		runstate.ParkWithNewTimer(&w.run.batch, w.run.header, until, cause, now)
	} else {
		runstate.Park(&w.run.batch, w.run.header, until, cause, now)
	}
}

// standBy parks a run that needs a flawed document, with its state and its news as they are.
func (w *Work) standBy(ctx context.Context, now time.Time) (Plan, error) {
	run, header := w.run, w.run.header
	reason := "The run stands by, since " + run.obstacle
	timerStands := txn.TimingOf(w.wake, header.Timer, now) == txn.Stray && txn.SameDue(header.Timer.At, header.Stored.Due)
	if header.Reason == reason && timerStands {
		return Plan{Done: true}, nil
	}
	if header.Status == engine.Running {
		header.Status = engine.Waiting
	}
	header.Reason = reason
	header.Lease = ledger.Lease{}
	header.AnswerBy = time.Time{}
	again := now.Add(catalog.StandByFor)
	w.park(again, wake.Wait, now)
	owes := run.pinBefore(again, now)
	_, err := run.commit(ctx, fencingCommit, now)
	return Plan{Next: now, Done: !owes}, err
}
