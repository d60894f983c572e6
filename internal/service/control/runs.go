package control

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/service/admission"
	"bide/internal/service/bulk"
	"bide/internal/service/caller"
	"bide/internal/service/catalog"
	"bide/internal/service/query"
	"bide/internal/service/repeat"
	"bide/internal/service/runstate"
	"bide/internal/service/search"
	"bide/internal/service/txn"
	"bide/internal/service/worker"
)

// Runs acts on single runs, for a person or for a bulk job. It implements bulk.Actions.
type Runs struct {
	DB        *txn.DB
	Workflows *catalog.Workflows
	Admitter  *admission.Admitter
	Workers   *worker.Workers
	Repeats   repeat.Preparer
	History   *query.History
	Finder    *search.Finder
	Links     bulk.Links
}

// byHand stands where a job's id would, for an action that a person asks for.
const byHand = ""

// Cancel ends a live run. Once it has returned, no further step of the run starts.
func (rs Runs) Cancel(ctx context.Context, id string) error {
	return rs.Workers.Cancel(ctx, id, runstate.Cancellation{Reason: "Cancelled by " + cmp.Or(caller.Name(ctx), "hand")})
}

// Release lets a held run go on now.
func (rs Runs) Release(ctx context.Context, id string) error { return rs.release(ctx, id, byHand) }

func (rs Runs) release(ctx context.Context, id, job string) error {
	return rs.DB.Update(ctx, func(b *txn.Batch) error {
		run, err := runstate.Find(ctx, rs.DB, id)
		if err != nil {
			return err
		}
		if run.Hold == nil {
			return refuse.Errorf(refuse.ErrRefused, "run %s is %s; only a held run can be released", run.ID, run.Status)
		}
		run.ReleasedBy = job
		admission.Release(b, run, rs.DB.Now())
		rs.DB.Audit(ctx, b, "run.release", run.ID, "")
		return nil
	})
}

// Allowed makes the checks of Release, Resume, Rerun and Cancel, and changes nothing.
func (rs Runs) Allowed(ctx context.Context, id string) (apitypes.Allowed, error) {
	var allowed apitypes.Allowed
	run, err := runstate.Find(ctx, rs.DB, id)
	if err != nil {
		return allowed, err
	}
	d, err := rs.Workflows.LookUp(ctx, run.Workflow)
	if err != nil {
		return allowed, err
	}
	if d.Exists() {
		allowed.CurrentVersion = d.Version
	}
	for _, action := range apitypes.RunActions {
		if !slices.Contains(action.Statuses(), run.Status) {
			continue
		}
		err := rs.checkAction(ctx, action, run, d)
		switch {
		case err == nil:
			allowed.Actions = append(allowed.Actions, action)
		case !refuse.Is(err):
			return allowed, err
		case !slices.Contains(allowed.Refusals, err.Error()):
			allowed.Refusals = append(allowed.Refusals, err.Error())
		}
	}
	if !run.Status.Faulty() {
		return allowed, nil
	}
	err = rs.successors().checkNone(ctx, run)
	allowed.Superseded, _ = errors.AsType[*apitypes.SupersededError](err)
	return allowed, refuse.Ignore(err)
}

// checkAction refuses an action that suits the run's status, but that its workflow or its stored data rules out.
func (rs Runs) checkAction(ctx context.Context, action apitypes.Action, run *ledger.Run, d *catalog.Definition) error {
	if !action.Retries() {
		return nil
	}
	if err := checkRetryable(run, d, rs.DB.Now()); err != nil {
		return err
	}
	if action == apitypes.RerunRuns {
		return checkRerunnable(run, d)
	}
	return rs.Repeats.CheckCanGoOn(ctx, run)
}

// CheckInJob implements bulk.Actions.
func (rs Runs) CheckInJob(ctx context.Context, job *ledger.Job, run *ledger.Run, d *catalog.Definition) error {
	if err := rs.checkAction(ctx, job.Action, run, d); err != nil {
		return err
	}
	if err := rs.successors().checkInBulk(ctx, job.Action, run); err != nil || !job.Moves() {
		return err
	}
	return rs.Repeats.MoveToCurrent(ctx, run, job.Rename)
}

// checkStillMatches keeps a job from retrying a run that has changed since the job read its slice, such as
// a failed run that was resumed and has succeeded. The caller's commit must depend on this header.
func (rs Runs) checkStillMatches(ctx context.Context, run *ledger.Run, job string, filter apitypes.RunFilter) error {
	if job == byHand {
		return nil
	}
	matches, err := rs.Finder.Matches(ctx, run, filter)
	if err == nil && !matches {
		return bulk.ErrPassedOver
	}
	return err
}

// ActInJob implements bulk.Actions.
func (rs Runs) ActInJob(ctx context.Context, id string, job *ledger.Job, run string) error {
	switch job.Action {
	case apitypes.RerunRuns:
		_, err := rs.rerun(ctx, run, apitypes.RerunOptions{}, id, apitypes.RunFilter(job.Filter))
		return err
	case apitypes.ResumeRuns:
		return rs.resume(ctx, run, apitypes.ResumeOptions{Current: job.Current, Rename: job.Rename}, id, apitypes.RunFilter(job.Filter))
	case apitypes.ReleaseRuns:
		return rs.release(ctx, run, id)
	}
	reason := "Cancelled in bulk job " + id
	if job.By != "" {
		reason += ", by " + job.By
	}
	return rs.Workers.Cancel(ctx, run, runstate.Cancellation{Reason: reason, Job: id})
}
