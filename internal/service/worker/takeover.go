package worker

import (
	"context"
	"fmt"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/service/worker/trial"
)

// A run is taken to be the cause of its workers' deaths once maxTakeovers have died in a row without
// progress. The last of them must have had nothing else in its process, and so must maxBlamed in all.
const (
	maxTakeovers = 10
	maxBlamed    = 3
)

// deaths counts the workers that have died on a run in a row, without progress.
type deaths struct {
	count int
	// blamed counts those that had no other run in their process.
	blamed int
	// lastWasAlone says that the last was one of those, and lastTrial is how it worked.
	lastWasAlone bool
	lastTrial    ledger.Trial
}

// countDeaths adds the holder of the run's lease to those that the header has counted.
func (l *lease) countDeaths(header *ledger.Run) deaths {
	d := deaths{count: 1}
	if header.TakenOverAt == header.State.Entries {
		d = deaths{count: header.Takeovers + 1, blamed: header.Blamed, lastTrial: header.Trial}
	}
	d.lastWasAlone = l.pass == nil || d.lastTrial == ledger.Alone
	if d.lastWasAlone {
		d.blamed++
	}
	return d
}

func (d deaths) causedByRun() bool {
	return d.lastWasAlone && d.count >= maxTakeovers && d.blamed >= maxBlamed
}

func (d deaths) nextTrial() ledger.Trial {
	if d.lastTrial != ledger.NoTrial && d.count >= trial.AloneFrom {
		return ledger.Alone
	}
	return ledger.Apart
}

// takeOver takes the run from a worker that has died or stalled. That has a commit of its own, before
// any step, so that a run which kills its workers is found out.
func (w *Work) takeOver(ctx context.Context, now time.Time) (Plan, error) {
	run, header := w.run, w.run.header
	if w.workers.mayBeAlive(header.Lease, now) {
		return Plan{Done: true}, nil
	}
	died := w.lease.countDeaths(header)
	goesOn := header.State.Totals.Ending == nil
	guilty := goesOn && died.causedByRun()

	granted := ledger.NoTrial
	if w.lease.pass != nil && goesOn && !guilty && header.Cancel == "" && died.count >= trial.From {
		if w.workers.Draining() {
			return Plan{Done: true}, nil
		}
		granted = w.lease.pass.Ask(died.nextTrial(), died.count, now)
		if granted == ledger.NoTrial {
			return Plan{Next: now.Add(recheckEvery)}, nil
		}
	}

	// The fence is an empty entry in the slot that the old worker would write next.
	// TakenOverAt counts it in, so that it does not look like progress.
	run.machine.Fence()
	header.TakenOverAt = header.State.Entries + 1
	header.Takeovers = died.count
	header.Blamed = died.blamed
	header.Trial = granted
	if guilty {
		run.machine.Abort(engine.Failed, &engine.Fault{Code: "workers_died", Reason: fmt.Sprintf(
			"%d workers in a row died on this run without finishing a step; they may have run out of memory", died.count)})
		return w.save(ctx, now)
	}
	w.lease.claim(header, now)
	_, err := run.commit(ctx, fencingCommit, now)
	return Plan{Next: now}, err
}
