package runstate

import (
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// QueueAt returns the partition of the queue that a run is in at a stage, or "".
func QueueAt(run *ledger.Run, stage ledger.Stage) string {
	switch {
	case stage == ledger.InPaceQueue && run.Flow.Throttle != "":
		return ledger.QueuePartition(run.Workflow, "pace", run.Flow.Throttle)
	case stage == ledger.InSlotQueue && run.Flow.Concurrency != "":
		return ledger.QueuePartition(run.Workflow, "concurrency", run.Flow.Concurrency)
	case stage == ledger.InThrottleQueue && run.Flow.Throttle != "":
		return ledger.QueuePartition(run.Workflow, "throttle", run.Flow.Throttle)
	}
	return ""
}

// RequestDispatch has a queue's dispatcher look again. The write has no condition, so those who join and leave never conflict.
func RequestDispatch(b *txn.Batch, queue string, now time.Time) {
	b.AddDue(ledger.Put(store.Key{Partition: queue, Sort: ledger.DispatchSort}, &ledger.Nothing{}), now)
}

// LeaveQueues gives up the run's place and its slot, in the commit that ends or holds it, so that none can leak.
func LeaveQueues(b *txn.Batch, run *ledger.Run, now time.Time) {
	if queue := QueueAt(run, run.Stage); queue != "" {
		b.Add(store.Delete(ledger.PlaceKey(queue, run)))
		RequestDispatch(b, queue, now)
	}
	if run.Flow.HasSlot {
		queue := QueueAt(run, ledger.InSlotQueue)
		b.Add(store.Delete(ledger.SlotKey(queue, run.ID)))
		RequestDispatch(b, queue, now)
	}
	run.Stage = ledger.Cleared
	run.Flow.HasSlot = false
}

// Unhold takes the run out of its workflow's held runs, if it is among them.
func Unhold(b *txn.Batch, run *ledger.Run) {
	if run.Hold != nil {
		run.Hold = nil
		b.Set(store.Delete(ledger.HeldKey(run.Workflow, run.ID)))
	}
}
