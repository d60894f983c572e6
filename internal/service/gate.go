package service

import (
	"context"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// gate takes a run that has not started through pause, debounce, the delayed start,
// concurrency and throttle. Admission takes it as far as it can, and workers do the rest.
type gate struct {
	service *Service
	batch   *batch
	run     *ledger.Run
	// definition is the workflow as it is now, and version the run's own.
	definition *definition
	version    *workflow.Workflow
	now        time.Time
}

// pass says whether the run may start. If not, it is parked, or its Cancel is set.
func (g gate) pass(ctx context.Context) (bool, error) {
	for !g.run.Cleared() {
		onward, err := g.stage(ctx)
		if err != nil || !onward {
			return false, err
		}
	}
	return true, nil
}

// stage deals with the stage that the run is at, and says whether it has come further.
func (g gate) stage(ctx context.Context) (bool, error) {
	run := g.run
	if run.Hold != nil {
		return g.checkHold(ctx)
	}
	stage := run.Stage
	if run.Stage++; stage == ledger.AtRecheck {
		run.Stage = ledger.Cleared
	}
	switch stage {
	case ledger.AtPause:
		if run.Source.Triggered() && g.definition.Paused {
			// Held to the head, since no timer would make up for an unpause that this run missed.
			g.batch.add(store.Check(ledger.AnyCopy(ledger.WorkflowKey(run.Workflow)), g.definition.stored))
			return g.hold(ledger.Hold{}, "Held while workflow "+run.Workflow+" is paused"), nil
		}
	case ledger.Debouncing:
		if run.Flow.Debounce != "" {
			return g.debounce(), nil
		}
	case ledger.AtDelay:
		if run.Source.Triggered() {
			return g.delay(ctx, g.definition.current.Settings.DelayedStart)
		}
	case ledger.AtSlot:
		// A run that its pace has taken into a closed period is not to be skipped, or to replace another, before the end.
		if open, err := g.recheck(ctx); !open {
			return false, err
		}
		return g.joinQueue(ctx)
	case ledger.AtPace, ledger.AtThrottle:
		return g.joinQueue(ctx)
	case ledger.InPaceQueue, ledger.InSlotQueue, ledger.InThrottleQueue:
		run.Stage = stage // only the queue's dispatcher moves it on
		return g.park(engine.Queued, run.Reason, run.Flow.GiveUpAt, wake.Timeout), nil
	case ledger.AtRecheck:
		return g.recheck(ctx)
	}
	return true, nil
}

// park returns false, for a stage to return.
func (g gate) park(status engine.Status, reason string, until time.Time, cause wake.Cause) bool {
	g.run.Status, g.run.Reason, g.run.WakeAt = status, reason, until
	if !until.IsZero() || status == engine.Held {
		g.run.AnswerBy = time.Time{}
	}
	g.batch.park(g.run, ledger.Timer{At: until, Cause: cause}, false, g.now)
	return false
}

func (g gate) format(t time.Time) string { return times.FormatTimeFrom(t, g.now, g.version.Zone) }

func (g gate) debounce() bool {
	until := g.run.TriggeredAt.Add(g.version.Settings.Flow.Debounce.For)
	if !until.After(g.now) {
		return true
	}
	g.run.Stage = ledger.Debouncing
	return g.park(engine.Queued, fmt.Sprintf("Queued until %s, unless a newer trigger with the same key takes its place", g.format(until)), until, wake.Wait)
}

// supersede makes a new run the newest of its debounce key, and cancels the one before if that is still debouncing, which a pause does not end.
func (g gate) supersede(ctx context.Context) error {
	run := g.run
	key := ledger.DebounceKey(run.Workflow, run.Flow.Debounce)
	newest, version, err := ledger.Get[ledger.Dedupe](ctx, g.service.store, key)
	if err != nil {
		return err
	}
	write := ledger.Put(key, &ledger.Dedupe{Run: run.ID, Until: g.now.Add(g.version.Settings.Flow.Debounce.For)}).If(version)
	write.Expires = g.now.Add(g.version.Settings.Flow.Debounce.For + time.Hour)
	if g.batch.add(write); !newest.Until.After(g.now) {
		return nil
	}
	older, err := ledger.GetRun(ctx, g.service.store, newest.Run)
	if err == nil && older != nil && older.Stage == ledger.Debouncing && !older.Status.Ended() {
		older.Cancel = "Cancelled by debounce: run " + run.ID + " took its place"
		g.batch.wakeRun(older, g.now)
	}
	return err
}

// recheck holds a run that has queued its way into a closed period, other than one that it was let through.
func (g gate) recheck(ctx context.Context) (bool, error) {
	run := g.run
	if run.Flow.QueuedAt.IsZero() || run.Flow.ExcusedUntil.After(g.now) {
		return true, nil
	}
	closed, err := g.binding(ctx)
	if err != nil || closed.until.IsZero() {
		return err == nil, err
	}
	g.batch.leaveQueues(run, g.now)
	run.Stage, run.Flow.QueuedAt = ledger.AtPace, time.Time{}
	return g.holdFor(g.definition.current.Settings.DelayedStart, closed), nil
}

// binding returns the closure of the window or calendar that is to keep the run from starting now, if any.
func (g gate) binding(ctx context.Context) (closure, error) {
	delay := g.definition.current.Settings.DelayedStart
	if !g.run.Source.Triggered() || !g.run.StartedAt.IsZero() || delay == nil || delay.Always > 0 {
		return closure{}, nil
	}
	return g.service.closure(ctx, delay, g.now)
}
