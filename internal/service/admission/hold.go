package admission

import (
	"context"
	"fmt"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

func (p *passage) checkPause(context.Context) (bool, error) {
	if !p.run.Source.Triggered() || !p.definition.Paused {
		return true, nil
	}
	// A paused run has no timer. If the workflow were unpaused between our read and
	// this commit, nothing would release it, so the commit fails if the head has changed.
	p.batch.Add(p.definition.Unchanged())
	p.hold(ledger.Hold{}, "Held while workflow "+p.run.Workflow+" is paused")
	return false, nil
}

// delayedStart is that of the workflow's current version, and may be nil.
func (p *passage) delayedStart() *workflow.DelayedStart {
	return p.definition.Current.Settings.DelayedStart
}

func (p *passage) checkDelayedStart(ctx context.Context) (bool, error) {
	if !p.run.Source.Triggered() {
		return true, nil
	}
	closed, err := p.admitter.Catalog.Calendars.Closure(ctx, p.delayedStart(), p.now)
	if err != nil {
		return false, err
	}
	if closed.Holds() {
		p.holdFor(closed)
		return false, nil
	}
	return true, nil
}

// checkStillOpen holds a run that has queued its way into a closed period, other than one that it was let through.
func (p *passage) checkStillOpen(ctx context.Context) (bool, error) {
	run := p.run
	if run.Flow.QueuedAt.IsZero() || run.Flow.ExcusedUntil.After(p.now) {
		return true, nil
	}
	closed, err := p.closedPeriod(ctx)
	if err != nil {
		return false, err
	}
	if !closed.Holds() {
		return true, nil
	}
	runstate.LeaveQueues(p.batch, run, p.now)
	run.Stage = ledger.AtPace
	run.Flow.QueuedAt = time.Time{}
	p.holdFor(closed)
	return false, nil
}

// closedPeriod returns the closure of the window or calendar that is to keep the run from starting now, if there is one.
func (p *passage) closedPeriod(ctx context.Context) (catalog.Closure, error) {
	delay := p.delayedStart()
	if !p.run.Source.Triggered() || !p.run.StartedAt.IsZero() || delay == nil || delay.Always > 0 {
		return catalog.Closure{}, nil
	}
	return p.admitter.Catalog.Calendars.Closure(ctx, delay, p.now)
}

func (p *passage) holdFor(closed catalog.Closure) {
	delay := p.delayedStart()
	hold := ledger.Hold{Until: closed.Until, ByCalendar: delay.Calendar != ""}
	if closed.Trouble != "" {
		p.hold(hold, fmt.Sprintf("Held by %s, since %s", delay.Name, closed.Trouble))
		return
	}
	if delay.Buffer {
		hold.Until = hold.Until.Add(closed.Buffer(p.admitter.DB.IDs))
	}
	p.hold(hold, fmt.Sprintf("Held by %s until %s", delay.Name, p.format(hold.Until)))
}

func (p *passage) hold(hold ledger.Hold, reason string) {
	admitter, run := p.admitter, p.run
	hold.Decisions = p.definition.DecisionsMade()
	run.Hold = &hold
	p.batch.Set(ledger.Put(ledger.HeldKey(run.Workflow, run.ID), &ledger.Nothing{}))
	p.batch.AfterCommit(func(ctx context.Context) { admitter.wakeIfDecided(ctx, run) })
	p.park(engine.Held, reason, hold.Until, wake.Held)
}

// wakeIfDecided covers a choice that was made while the run was being held. The job that wakes held runs may have passed its place by now.
func (a *Admitter) wakeIfDecided(ctx context.Context, run *ledger.Run) {
	d, err := a.Catalog.Workflows.LookUp(ctx, run.Workflow)
	if err == nil && run.Hold != nil && d.DecisionFor(run.Hold).Choice != "" {
		err = runstate.WakeAll(ctx, a.DB, []runstate.News{{Run: run.ID}})
	}
	if err != nil {
		a.DB.Log.WarnContext(ctx, "a held run could not be checked again; it will be at its release", "run", run.ID, "error", err)
	}
}

var occasions = map[ledger.Occasion]string{
	ledger.DelayRemoved: "its delayed start was removed",
	ledger.Disabled:     "its workflow was disabled",
	ledger.Deleted:      "its workflow was deleted",
	ledger.Unpaused:     "its workflow was unpaused",
}

// checkHold says whether a held run's time has come, or a choice has released it.
func (p *passage) checkHold(ctx context.Context) (bool, error) {
	run, hold := p.run, p.run.Hold
	decision, delay := p.definition.DecisionFor(hold), p.delayedStart()
	switch {
	case decision.Choice == apitypes.Never:
		run.Cancel = "Cancelled while it was held: " + occasions[decision.On] + ", with the choice never"
		return false, nil
	case decision.Choice == apitypes.RunNow && decision.On == ledger.Unpaused:
		// The end of a pause is not that of a holiday, so the run still meets the delayed start.
	case decision.Choice == apitypes.RunNow:
		run.Stage = ledger.AtPace
	case hold.Until.IsZero() || hold.Until.After(p.now):
		p.park(engine.Held, run.Reason, hold.Until, wake.Held)
		return false, nil
	case hold.ByCalendar && delay != nil && delay.Calendar != "":
		// The calendar may have changed while the run was held.
		if open, err := p.checkDelayedStart(ctx); !open {
			return false, err
		}
	}
	runstate.Unhold(p.batch, run)
	return true, nil
}

// Release lets a held run go on to its workflow's flow control, and stores its header.
func Release(b *txn.Batch, run *ledger.Run, now time.Time) {
	runstate.Unhold(b, run)
	run.MarkQueued()
	run.Stage = ledger.AtPace
	runstate.Wake(b, run, now)
}
