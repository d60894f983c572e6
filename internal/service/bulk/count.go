package bulk

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// countLife is how long a dry run's count can be confirmed.
const countLife = 7 * 24 * time.Hour

// countSlice counts some more of a job's runs, and adds their ids to the batch.
func (js Jobs) countSlice(ctx context.Context, b *txn.Batch, job storedJob) error {
	find := js.findCountable
	if job.Confirms != "" {
		find = js.copyCounted
	}
	runs, more, err := find(ctx, job)
	if err != nil {
		return err
	}
	job.Matched += len(runs)
	if job.Listed && len(runs) > 0 {
		page := ledger.Put(ledger.CountedKey(job.id, job.Pages), &ledger.Counted{Runs: runs})
		b.AddExpiring(page, countedExpiry(job, js.DB.Now()))
		job.Pages++
	}
	switch {
	case more:
	case job.DryRun || job.Matched == 0:
		job.Status = apitypes.JobDone
	default:
		job.Status = apitypes.JobRunning
	}
	return nil
}

// countedExpiry is well after the job, at its pace, has got to the last run that it has counted so far.
func countedExpiry(job storedJob, now time.Time) time.Time {
	const day = 24 * time.Hour
	if job.DryRun {
		return now.Add(countLife + day)
	}
	days := 0
	if job.Rate > 0 {
		days = int(float64(job.Matched) / job.Rate / day.Seconds())
	}
	return now.AddDate(0, 0, 2*days).Add(jobRetention)
}

// findCountable returns the next runs that match the job's filter and that its action can take.
func (js Jobs) findCountable(ctx context.Context, job storedJob) (runs []string, more bool, err error) {
	size := apitypes.MaxCount
	if job.Moves() {
		size = txn.PageSize // each run's journal is read
	}
	found, err := js.Finder.Find(ctx, job.filter(), job.After, size)
	if err != nil {
		return nil, false, err
	}
	definitions := map[string]*catalog.Definition{}
	for _, run := range found.Runs {
		err := js.checkCountable(ctx, job, run, definitions)
		if err == nil && job.Action == apitypes.RerunRuns {
			err = js.checkNoCallerCounts(ctx, job, run, definitions)
		}
		switch {
		case err == nil:
			runs = append(runs, run.ID)
		case refuse.Is(err):
			job.LeftOut++
			job.LeftOutBecause = err.Error()
		default:
			return nil, false, err
		}
	}
	job.After = found.Next
	return runs, found.Next != "", nil
}

// checkCountable refuses a run as the job's action would. It keeps the workflows that it reads in definitions.
func (js Jobs) checkCountable(ctx context.Context, job storedJob, run *ledger.Run, definitions map[string]*catalog.Definition) error {
	if !job.Action.Retries() {
		return nil // the run's status is all that matters
	}
	if definitions[run.Workflow] == nil {
		d, err := js.Workflows.LookUp(ctx, run.Workflow)
		if err != nil {
			return err
		}
		definitions[run.Workflow] = d
	}
	return js.Actions.CheckInJob(ctx, job.Job, run, definitions[run.Workflow])
}

// checkNoCallerCounts refuses a child that was not awaited if the job reruns a run that will start it anew.
func (js Jobs) checkNoCallerCounts(ctx context.Context, job storedJob, run *ledger.Run, definitions map[string]*catalog.Definition) error {
	callers, err := runstate.Callers(ctx, js.DB.Store, run)
	if err != nil {
		return err
	}
	for _, caller := range callers {
		matches, err := js.Finder.Matches(ctx, caller, job.filter())
		if err != nil {
			return err
		}
		if !matches {
			continue
		}
		err = js.checkCountable(ctx, job, caller, definitions)
		if err == nil {
			return refuse.Errorf(refuse.ErrRefused, "run %s comes of a call in run %s, whose rerun calls it again", run.ID, caller.ID)
		}
		if !refuse.Is(err) {
			return err
		}
	}
	return nil
}

// copyCounted returns the next page of the count that the job confirms. The job needs a copy, since it may outlast the count.
func (js Jobs) copyCounted(ctx context.Context, job storedJob) (runs []string, more bool, err error) {
	pages, err := js.DB.Store.Range(ctx, ledger.CountedFrom(job.Confirms, job.Pages, 2))
	if err != nil || len(pages) == 0 || pages[0].Key != ledger.CountedKey(job.Confirms, job.Pages) {
		return nil, false, err
	}
	page, err := ledger.Decode[ledger.Counted](pages[0])
	if err != nil {
		return nil, false, err
	}
	return page.Runs, len(pages) > 1, nil
}
