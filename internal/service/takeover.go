package service

import (
	"context"
	"fmt"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// A run is taken to be the cause of its workers' deaths once maxTakeovers have died in a row without
// progress. The last of them must have had nothing else in its process, and so must maxBlamed in all.
const (
	maxTakeovers = 10
	maxBlamed    = 3
)

// A run goes on trial at its second takeover in a row, since one crash says nothing about any run.
// It may be given the process to itself from its fourth.
const (
	trialFrom = 2
	aloneFrom = 4
)

// takeOver takes the run from a worker whose lease has ended, in a commit of its own, so that a run that kills its workers is found out.
func (w *Work) takeOver(ctx context.Context, now time.Time) (Plan, error) {
	run := w.run
	if run.Lease.Until.After(now) && !w.service.config.Exclusive {
		return Plan{Done: true}, nil
	}
	takeovers, blamed, diedOn := run.Takeovers+1, run.Blamed, run.Trial
	if run.TakenOverAt != run.State.Entries {
		takeovers, blamed, diedOn = 1, 0, ledger.NoTrial
	}
	// A worker without a pass has its process to itself, as a Lambda function has.
	wasAlone := w.pass == nil || diedOn == ledger.Alone
	if wasAlone {
		blamed++
	}
	goesOn := run.State.Totals.Ending == nil
	guilty := goesOn && wasAlone && takeovers >= maxTakeovers && blamed >= maxBlamed

	trial := ledger.NoTrial
	if w.pass != nil && goesOn && !guilty && run.Cancel == "" && takeovers >= trialFrom {
		if w.service.draining.Load() {
			return Plan{Done: true}, nil
		}
		wanted := ledger.Apart
		if diedOn != ledger.NoTrial && takeovers >= aloneFrom {
			wanted = ledger.Alone
		}
		if trial = w.pass.ask(wanted, takeovers, now); trial == ledger.NoTrial {
			return Plan{Next: now.Add(recheckEvery)}, nil
		}
	}

	run.Takeovers, run.TakenOverAt = takeovers, run.State.Entries+1
	run.Blamed, run.Trial = blamed, trial
	w.machine.Fence()
	if guilty {
		w.machine.Abort(engine.Failed, &engine.Fault{Code: "workers_died", Reason: fmt.Sprintf(
			"%d workers in a row died on this run without finishing a step; they may have run out of memory", takeovers)})
		return w.save(ctx, now)
	}
	w.claim(now)
	_, err := w.commit(ctx, now, true, false)
	return Plan{Next: now}, err
}

// stuck says whether the run has made no progress since it was last taken over.
func (w *Work) stuck() bool {
	return w.run.Takeovers > 0 && w.run.TakenOverAt == w.run.State.Entries
}

// shortenTrial notes in the header that the trial's time is up, and says whether that changed it.
// Others go on only after the commit, or a crash of theirs could count against this run.
func (w *Work) shortenTrial(now time.Time) bool {
	if w.pass == nil || !w.stuck() {
		return false
	}
	left := w.pass.left(now)
	if left >= w.run.Trial {
		return false
	}
	w.run.Trial = left
	return true
}

// followTrial lets others go on as far as the stored run allows, and returns when the trial next changes, or zero.
func (w *Work) followTrial() time.Time {
	if w.pass == nil || w.run == nil || !w.holdsLease() {
		return time.Time{}
	}
	if !w.stuck() {
		return w.pass.lower(ledger.NoTrial)
	}
	return w.pass.lower(w.run.Trial)
}
