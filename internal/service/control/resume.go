package control

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// Resume goes on with a run that failed or timed out, and repeats no step that succeeded.
func (rs Runs) Resume(ctx context.Context, id string, options apitypes.ResumeOptions) error {
	return rs.resume(ctx, id, options, byHand, apitypes.RunFilter{})
}

func (rs Runs) resume(ctx context.Context, id string, options apitypes.ResumeOptions, job string, filter apitypes.RunFilter) error {
	return rs.DB.Update(ctx, func(b *txn.Batch) error {
		run, d, err := rs.findSettled(ctx, id)
		if err != nil {
			return err
		}
		if job != byHand && run.ResumedBy == job {
			return nil
		}
		if err := rs.checkResumable(ctx, run, d); err != nil {
			return err
		}
		if err := rs.checkStillMatches(ctx, run, job, filter); err != nil {
			return err
		}
		if err := rs.successors().holdToAncestor(ctx, b, run); err != nil {
			return err
		}
		if !options.Force {
			if err := rs.successors().check(ctx, apitypes.ResumeRuns, run, job); err != nil {
				return err
			}
		}
		if err := rs.Repeats.Resume(ctx, run, options); err != nil {
			return err
		}
		run.ResumedBy = job
		runstate.Wake(b, run, rs.DB.Now())
		rs.DB.Audit(ctx, b, "run.resume", run.ID, "")
		return nil
	})
}

func (rs Runs) checkResumable(ctx context.Context, run *ledger.Run, d *catalog.Definition) error {
	if err := checkRetryable(run, d, rs.DB.Now()); err != nil {
		return err
	}
	if !run.Status.Faulty() {
		return refuse.Errorf(refuse.ErrRefused, "run %s is %s; only a run that failed or timed out can be resumed", run.ID, run.Status)
	}
	return rs.Repeats.CheckCanGoOn(ctx, run)
}

// findSettled returns a run that has done all that its end called for, and its workflow.
func (rs Runs) findSettled(ctx context.Context, id string) (*ledger.Run, *catalog.Definition, error) {
	found, err := runstate.Find(ctx, rs.DB, id)
	if err != nil {
		return nil, nil, err
	}
	run, err := rs.Workers.Settled(ctx, found.ID)
	if err != nil {
		return nil, nil, err
	}
	if run == nil {
		return nil, nil, refuse.Errorf(refuse.ErrNotFound, "there is no run %s", id)
	}
	d, err := rs.Workflows.LookUp(ctx, run.Workflow)
	return run, d, err
}

// checkRetryable refuses a run that has not ended, or that manual_retry does not allow to be retried.
func checkRetryable(run *ledger.Run, d *catalog.Definition, now time.Time) error {
	switch allowed := d.Current.Settings.ManualRetry; {
	case !run.Status.Ended():
		return refuse.Errorf(refuse.ErrRefused, "run %s is %s; only a run that has ended can be retried", run.ID, run.Status)
	case !d.Exists():
		return refuse.Errorf(refuse.ErrRefused, "workflow %s has been deleted", d.Name)
	case allowed.Never:
		return refuse.Errorf(refuse.ErrRefused, "workflow %s has manual_retry: never", d.Name)
	case allowed.Within > 0 && now.Sub(run.EndedAt) > allowed.Within:
		return refuse.Errorf(refuse.ErrRefused, "run %s ended more than %s ago, which is as long as manual_retry allows", run.ID, times.FormatDuration(allowed.Within))
	}
	return nil
}
