package service

import (
	"context"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// queuedTooLong is the code of a child that its parent has waited for in vain.
const queuedTooLong = "max_wait"

// caller is the run whose call awaits a child, with its own version.
type caller struct {
	run     *ledger.Run
	version *workflow.Workflow
}

// queueFor readies an awaited child for its workflow's flow control. It refuses one that could never get a
// slot, since each is held by a run that waits for it. Deadlocks among other runs end after max_wait.
func (s *Service) queueFor(ctx context.Context, by caller, child *ledger.Run, version *workflow.Workflow, now time.Time) error {
	if child.Flow.Concurrency == "" && child.Flow.Throttle == "" {
		return nil
	}
	child.Flow.GiveUpAt = now.Add(min(by.version.Settings.MaxWait, version.Settings.MaxWait))
	concurrency := version.Settings.Flow.Concurrency
	if child.Flow.Concurrency == "" || concurrency == nil {
		return nil
	}
	held := 0
	for ancestor := by.run; ancestor != nil; {
		if ancestor.Flow.HasSlot && ancestor.Workflow == child.Workflow && ancestor.Flow.Concurrency == child.Flow.Concurrency {
			held++
		}
		if ancestor.AwaitedAt == "" {
			break
		}
		var err error
		if ancestor, err = ledger.GetRun(ctx, s.store, ancestor.Parent); err != nil {
			return err
		}
	}
	if held >= concurrency.Limit {
		return errorf(ErrRefused, "the runs that wait for this call hold every slot under workflow %s's concurrency limit of %d, so it could never start",
			child.Workflow, concurrency.Limit)
	}
	return nil
}

// giveUpQueueing ends an awaited child that has been in a queue for as long as its call may wait.
func (w *Work) giveUpQueueing(now time.Time) {
	run := w.run
	if until := run.Flow.GiveUpAt; !until.IsZero() && !until.After(now) && queueOf(run, run.Stage) != "" {
		w.machine.Abort(engine.TimedOut, &engine.Fault{Code: queuedTooLong, Reason: "It was queued for as long as max_wait allows, and its turn did not come"})
	}
}
