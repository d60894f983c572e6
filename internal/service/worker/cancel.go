package worker

import (
	"cmp"
	"context"
	"errors"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/seam/store"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// racesBeforeAsking is how often a cancel races a busy worker for the journal's next slot before it also asks the worker.
const racesBeforeAsking = 3

// Cancel ends a live run. Once it has returned, no further step of the run starts.
func (ws *Workers) Cancel(ctx context.Context, id string, why runstate.Cancellation) error {
	header, err := runstate.Find(ctx, ws.config.DB, id)
	if err != nil {
		return err
	}
	defer ws.config.Working.Interrupt(header.Stored.Partition)
	c := cancellation{workers: ws, run: header.ID, why: why}
	races := 0
	return txn.RetryConflicts(ctx, func() error {
		err := c.try(ctx)
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		races++
		if races == racesBeforeAsking {
			return cmp.Or(c.ask(ctx), err)
		}
		return err
	})
}

type cancellation struct {
	workers *Workers
	run     string
	why     runstate.Cancellation
	// asked says that the request to end is stored in the header, and has been audited.
	asked bool
}

// try takes the journal's next slot together with the header, so that a worker's next commit fails.
func (c *cancellation) try(ctx context.Context) error {
	db := c.workers.config.DB
	now := db.Now()
	run, err := c.workers.load(ctx, c.run, now)
	if err != nil {
		return err
	}
	if run == nil {
		return refuse.Errorf(refuse.ErrNotFound, "there is no run %s", c.run)
	}
	if ending := run.header.State.Totals.Ending; ending != nil {
		if c.asked && ending.Status == engine.Cancelled {
			return nil // the worker did as it was asked
		}
		return refuse.Errorf(refuse.ErrRefused, "run %s has already ended as %s", c.run, ending.Status)
	}

	if run.header.Leased() {
		run.machine.Fence()
	}
	run.machine.Cancel(c.why.Reason)
	run.header.CancelledBy = cmp.Or(c.why.Job, run.header.CancelledBy)
	if _, err := (outbox{run}).addStepEffects(ctx, now); err != nil {
		return err
	}
	if owes := run.conclude(now); owes {
		run.wakeAgain(now)
	}
	if !c.asked {
		db.Audit(ctx, &run.batch, "run.cancel", c.run, "")
	}
	_, err = run.commit(ctx, fencingCommit, now)
	return err
}

// ask writes only the header, which a worker that is storing steps does not compete for.
func (c *cancellation) ask(ctx context.Context) error {
	db := c.workers.config.DB
	var asks bool
	err := db.Update(ctx, func(b *txn.Batch) error {
		if err := runstate.AskToEnd(ctx, db, b, c.run, c.why); err != nil {
			return err
		}
		asks = !b.Empty()
		if asks {
			db.Audit(ctx, b, "run.cancel", c.run, "")
		}
		return nil
	})
	c.asked = err == nil && asks
	return err
}
