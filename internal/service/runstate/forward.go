package runstate

import (
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/txn"
)

// forwardLife is how long after a run was admitted, or began its latest wait, the URLs that it took over lead to it.
const forwardLife = 400 * 24 * time.Hour

// ForwardCallbacks leads the callback URLs of the runs that a run repeats to that run.
func ForwardCallbacks(b *txn.Batch, run *ledger.Run, version *workflow.Workflow, now time.Time) {
	if run.FirstRun != "" && len(version.Callbacks) > 0 {
		b.AddExpiring(ledger.Put(ledger.ForwardKey(run.FirstRun), &ledger.Forward{Run: run.ID}), now.Add(forwardLife))
	}
}
