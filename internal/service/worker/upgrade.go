package worker

import (
	"context"
	"time"

	"bide/internal/ledger"
	"bide/internal/service/runstate"
)

// This file is for runs that the first release left. Only their states lack KnowsGates.

// mayHaveLostItsStart says whether that release may have made the first attempt of a run that has not started.
// It did not wait for the disk when it claimed a new run that had passed admission's stages.
func mayHaveLostItsStart(run *ledger.Run) bool {
	return !run.State.Totals.KnowsGates && run.State.Entries == 0 && run.Cleared()
}

// cancelIfBehindGate asks a child to end that was called behind a failed gate. Its ancestor would
// cut the call off, but sleeps until the child has ended, and so has done its work.
func (ws *Workers) cancelIfBehindGate(ctx context.Context, child *ledger.Run, now time.Time) error {
	if child.State.Totals.KnowsGates || child.Cancel != "" {
		return nil
	}
	line, err := runstate.Lineage(ctx, ws.config.DB.Store, child)
	if err != nil {
		return err
	}
	for i, ancestor := range line[1:] {
		if ancestor.State.Totals.KnowsGates || ancestor.Status.Ended() {
			continue
		}
		gate, err := ws.failedGateBefore(ctx, ancestor.ID, line[i].AwaitedAt, now)
		if err != nil {
			return err
		}
		if gate != "" {
			child.Cancel = "Cancelled because run " + ancestor.ID + " called it although step " + gate + " did not succeed"
			break
		}
	}
	return nil
}

func (ws *Workers) failedGateBefore(ctx context.Context, id, path string, now time.Time) (string, error) {
	run, err := ws.load(ctx, id, now)
	if err != nil || run == nil {
		return "", err
	}
	return run.machine.FailedGateBefore(path)
}
