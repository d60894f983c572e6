package runstate

import (
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// KeepsData says whether an ended run still has all that its steps read and made.
func KeepsData(run *ledger.Run) bool {
	return run.Logs == workflow.LogsAlways || run.Logs == workflow.LogsOnError && run.Status != engine.Succeeded
}

// NeededByParent says whether resuming the parent would resume this run too.
func NeededByParent(run *ledger.Run) bool {
	return run.AwaitedAt != "" && run.Status != engine.Succeeded
}

// ExpiryIsSafe says whether items that expire then will outlast a run that goes on when due, even if its wake is very late.
func ExpiryIsSafe(expiry, due time.Time, w *workflow.Workflow) bool {
	const margin = 7 * 24 * time.Hour
	return !due.IsZero() && !due.Add(margin+w.Settings.Retention).After(expiry)
}

// ShownReason masks what an earlier release left in a reason. Newer ones are stored masked.
func ShownReason(run *ledger.Run) string { return mask.Following().Text(run.Reason) }
