package admission

import (
	"context"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// stage is one check that a run must pass before it starts.
type stage struct {
	// check says whether the run may go on. If not, it has parked the run. It finds the run already at the
	// next stage, which is where a hold leaves it. A check that is to be made again sets the stage itself.
	check func(*passage, context.Context) (passed bool, err error)
	next  ledger.Stage
}

// stages lists them in their order. The throttle comes last, so that starts are evenly spaced.
// The pace is the same throttle once before the slot, so that a run seldom waits while it holds one.
var stages = map[ledger.Stage]stage{
	ledger.AtPause:    {(*passage).checkPause, ledger.Debouncing},
	ledger.Debouncing: {(*passage).checkDebounce, ledger.AtDelay},
	ledger.AtDelay:    {(*passage).checkDelayedStart, ledger.AtPace},
	ledger.AtPace:     {(*passage).checkPace, ledger.AtSlot},
	ledger.AtSlot:     {(*passage).checkSlot, ledger.AtThrottle},
	ledger.AtThrottle: {(*passage).checkThrottle, ledger.AtRecheck},
	ledger.AtRecheck:  {(*passage).checkStillOpen, ledger.Cleared},
}

// afterQueue has the stages at which a run waits in a queue, and where the queue's dispatcher takes it from each.
var afterQueue = map[ledger.Stage]ledger.Stage{
	ledger.InPaceQueue:     ledger.AtSlot,
	ledger.InSlotQueue:     ledger.AtThrottle,
	ledger.InThrottleQueue: ledger.AtRecheck,
}

// Pass takes a run that has not started through the stages that it has left, and says whether it may start.
// If not, the run is parked, or its Cancel is set. The caller stores the header.
func (a *Admitter) Pass(ctx context.Context, b *txn.Batch, run *ledger.Run, d *catalog.Definition, version *workflow.Workflow, now time.Time) (bool, error) {
	p := passage{admitter: a, batch: b, run: run, definition: d, version: version, now: now}
	return p.pass(ctx)
}

// passage is one run's way through the stages, within one commit.
type passage struct {
	admitter *Admitter
	batch    *txn.Batch
	run      *ledger.Run
	// definition is the workflow as it is now, and version the run's own.
	definition *catalog.Definition
	version    *workflow.Workflow
	now        time.Time
}

func (p *passage) pass(ctx context.Context) (bool, error) {
	for !p.run.Cleared() {
		passed, err := p.checkNext(ctx)
		if err != nil || !passed {
			return false, err
		}
	}
	return true, nil
}

func (p *passage) checkNext(ctx context.Context) (bool, error) {
	run := p.run
	if run.Hold != nil {
		return p.checkHold(ctx)
	}
	if _, queued := afterQueue[run.Stage]; queued {
		p.park(engine.Queued, run.Reason, run.Flow.GiveUpAt, wake.Timeout)
		return false, nil
	}
	stage, known := stages[run.Stage]
	if !known {
		return false, fmt.Errorf("run %s is at stage %d: %w", run.ID, run.Stage, ledger.ErrNewerFormat)
	}
	run.Stage = stage.next
	return stage.check(p, ctx)
}

// park also lets the caller of a sync webhook go, unless the run is in a queue that may let it through at once.
func (p *passage) park(status engine.Status, reason string, until time.Time, cause wake.Cause) {
	p.run.MarkParked(status, reason, until)
	if !until.IsZero() || status == engine.Held {
		p.run.AnswerBy = time.Time{}
	}
	runstate.Park(p.batch, p.run, until, cause, p.now)
}

func (p *passage) format(t time.Time) string { return times.FormatTimeFrom(t, p.now, p.version.Zone) }
