package service

import (
	"context"
	"fmt"
	"time"

	"bide/internal/engine"
)

// maxTakeovers is how many workers in a row may die on a run without progress before the run is taken to be the cause.
const maxTakeovers = 10

// takeOver takes the run from a worker whose lease has ended, in a commit of its own, so that a run that kills its workers is found out.
func (w *Work) takeOver(ctx context.Context, now time.Time) (Plan, error) {
	run := w.run
	if run.Lease.Until.After(now) && !w.service.config.Exclusive {
		return Plan{Done: true}, nil
	}
	if run.TakenOverAt != run.State.Entries {
		run.Takeovers = 0
	}
	run.Takeovers, run.TakenOverAt = run.Takeovers+1, run.State.Entries+1
	w.machine.Fence()
	if run.Takeovers >= maxTakeovers && run.State.Totals.Ending == nil {
		w.machine.Abort(engine.Failed, &engine.Fault{Code: "workers_died", Reason: fmt.Sprintf(
			"%d workers in a row died on this run without finishing a step; they may have run out of memory", maxTakeovers)})
		return w.save(ctx, now)
	}
	w.claim(now)
	_, err := w.commit(ctx, now, true, false)
	return Plan{Next: now}, err
}
