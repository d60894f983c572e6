package service

import (
	"slices"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// conclude brings the header in line with the state's ending, and lists what is left to do.
func (b *batch) conclude(run *ledger.Run, own, current *workflow.Workflow) {
	ending := run.State.Totals.Ending
	run.Status, run.EndedAt, run.KeepUntil = ending.Status, ending.At, ending.At.Add(own.Settings.Retention)
	run.Reason, run.WakeAt, run.Lease, run.Pokes, run.Cancel = "", time.Time{}, ledger.Lease{}, nil, ""
	if ending.Fault != nil {
		run.Reason = ending.Fault.Reason
	}
	b.ended = append(b.ended, run)
	b.unhold(run)
	b.leaveQueues(run, run.EndedAt)

	awaited := run.AwaitedAt != ""
	if run.Status.Faulty() && run.Restarts < own.Settings.Restarts && !awaited && run.Logs != workflow.LogsNever && !failedAtAdmission(run) {
		run.RestartAt = run.EndedAt.Add(restartDelay)
	}
	want := func(chore ledger.Chore, wanted bool) {
		if wanted && !slices.Contains(run.Chores, chore) {
			run.Chores = append(run.Chores, chore)
		}
	}
	want(ledger.TellParent, awaited)
	want(ledger.Notify, run.RestartAt.IsZero() && len(current.Settings.Notify[occasionOf(run)]) > 0)
	want(ledger.Scrub, !keepsData(run))
	if !run.ItemsExpire.IsZero() && (run.KeepUntil.After(run.ItemsExpire) || neededByParent(run)) {
		run.ItemsExpire = time.Time{}
		want(ledger.Pin, true)
	}
}
