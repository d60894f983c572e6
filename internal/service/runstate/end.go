package runstate

import (
	"context"
	"slices"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/metrics"
	"bide/internal/service/txn"
)

// RestartDelay is how long after a failure a run starts over by itself.
const RestartDelay = time.Minute

// Cancellation says why a run is to be cancelled.
type Cancellation struct {
	Reason string
	// Job is the bulk job that asks for it, if one does.
	Job string
}

// AskToEnd has a live run's worker, or the next one, cancel it. It adds nothing if the run has ended or has been asked already.
func AskToEnd(ctx context.Context, db *txn.DB, b *txn.Batch, id string, why Cancellation) error {
	run, err := ledger.GetRun(ctx, db.Store, id)
	if err != nil || run == nil || run.Status.Ended() || run.Cancel != "" {
		return err
	}
	run.Cancel = why.Reason
	run.CancelledBy = why.Job
	Wake(b, run, db.Now())
	return nil
}

// Conclude brings the header in line with the ending in its state, gives up what the run holds, and fills its outbox.
// Own is the run's version of the workflow, and current the latest. The caller stores the header.
func Conclude(db *txn.DB, b *txn.Batch, run *ledger.Run, own, current *workflow.Workflow) {
	markEnded(run, own.Settings.Retention)
	Unhold(b, run)
	LeaveQueues(b, run, run.EndedAt)
	if restarts(run, own) {
		run.RestartAt = run.EndedAt.Add(RestartDelay)
	}

	if run.AwaitedAt != "" {
		run.Owe(ledger.TellParent)
	}
	if run.RestartAt.IsZero() && len(current.Settings.Notify[OccasionOf(run)]) > 0 {
		run.Owe(ledger.Notify)
	}
	if !KeepsData(run) {
		run.Owe(ledger.Scrub)
	}
	if !run.ItemsExpire.IsZero() && (run.KeepUntil.After(run.ItemsExpire) || NeededByParent(run)) {
		run.ItemsExpire = time.Time{}
		run.Owe(ledger.Pin)
	}

	ended := metrics.Run{ID: run.ID, Workflow: run.Workflow, Status: run.Status, Took: run.EndedAt.Sub(run.TriggeredAt)}
	if fault := FaultOf(run); fault != nil {
		ended.Step = fault.Step
		ended.Code = fault.Code
	}
	b.AfterCommit(func(context.Context) { db.Metrics.RunEnded(ended) })
}

func markEnded(run *ledger.Run, retention time.Duration) {
	ending := run.State.Totals.Ending
	run.Status = ending.Status
	run.EndedAt = ending.At
	run.KeepUntil = ending.At.Add(retention)
	run.Reason = ""
	if ending.Fault != nil {
		run.Reason = ending.Fault.Reason
	}

	run.WakeAt = time.Time{}
	run.Lease = ledger.Lease{}
	run.News = nil
	run.Cancel = ""
	// A run that was asked to end may have ended by itself first.
	if run.Status != engine.Cancelled {
		run.CancelledBy = ""
	}
}

// restarts says whether a run that has just ended starts over. An awaited child does not, since its parent decides that.
func restarts(run *ledger.Run, own *workflow.Workflow) bool {
	if !run.Status.Faulty() || run.Restarts >= own.Settings.Restarts {
		return false
	}
	return run.AwaitedAt == "" && run.Logs != workflow.LogsNever && !FailedAtAdmission(run)
}

// FaultOf returns why a run has ended as it did, or nil.
func FaultOf(run *ledger.Run) *engine.Fault {
	if ending := run.State.Totals.Ending; ending != nil {
		return ending.Fault
	}
	return nil
}

// OccasionOf returns that on which an ended run is notified, or "".
func OccasionOf(run *ledger.Run) workflow.Occasion {
	switch {
	case run.Status.Faulty():
		return workflow.OnFailure
	case run.Status == engine.Succeeded:
		return workflow.OnSuccess
	}
	return ""
}

// QueuedTooLong is the code of a child that its parent has waited for in vain.
const QueuedTooLong = "max_wait"

// admissionFaults are the codes of runs that failed before their first step.
var admissionFaults = []string{"if", "dedupe", "depth", "debounce", "concurrency", "throttle", "calendar", "document", QueuedTooLong}

// FailedAtAdmission says whether the run failed before its first step.
func FailedAtAdmission(run *ledger.Run) bool {
	fault := FaultOf(run)
	return run.StartedAt.IsZero() && fault != nil && slices.Contains(admissionFaults, fault.Code)
}

// OwesEffects says whether the run has ended, and still has something in its outbox.
func OwesEffects(run *ledger.Run) bool {
	return run.Status.Ended() && (len(run.Outbox) > 0 || len(run.State.Totals.Outbox) > 0)
}
