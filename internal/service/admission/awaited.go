package admission

import (
	"context"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/runstate"
)

// Caller is the step that waits for a child.
type Caller struct {
	Run *ledger.Run
	// Version is the run's own.
	Version *workflow.Workflow
	Path    string
}

// QueueFor readies an awaited child for its workflow's flow control. It refuses one that could never get a
// slot, since each is held by a run that waits for it. Deadlocks among other runs end after max_wait.
func (a *Admitter) QueueFor(ctx context.Context, by *Caller, child *ledger.Run, version *workflow.Workflow) error {
	if child.Flow.Concurrency == "" && child.Flow.Throttle == "" {
		return nil
	}
	child.Flow.GiveUpAt = a.DB.Now().Add(min(by.Version.Settings.MaxWait, version.Settings.MaxWait))
	concurrency := version.Settings.Flow.Concurrency
	if child.Flow.Concurrency == "" || concurrency == nil {
		return nil
	}
	ancestors, err := runstate.Lineage(ctx, a.DB.Store, by.Run)
	if err != nil {
		return err
	}
	held := 0
	for _, ancestor := range ancestors {
		if ancestor.Flow.HasSlot && ancestor.Workflow == child.Workflow && ancestor.Flow.Concurrency == child.Flow.Concurrency {
			held++
		}
	}
	if held >= concurrency.Limit {
		return refuse.Errorf(refuse.ErrRefused, "the runs that wait for this call hold every slot under workflow %s's concurrency limit of %d, so it could never start",
			child.Workflow, concurrency.Limit)
	}
	return nil
}

// QueuedTooLong returns the fault of an awaited child that has been in a queue for as long as its call may wait, or nil.
func QueuedTooLong(run *ledger.Run, now time.Time) *engine.Fault {
	until := run.Flow.GiveUpAt
	if until.IsZero() || until.After(now) || runstate.QueueAt(run, run.Stage) == "" {
		return nil
	}
	return &engine.Fault{Code: runstate.QueuedTooLong, Reason: "It was queued for as long as max_wait allows, and its turn did not come"}
}
