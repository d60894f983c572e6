// Package bulk runs the durable jobs that act on many runs: those that callers ask for, and Bide's own.
//
// A job works a slice at a time, and stores how far it got after each. A slice may be repeated, so a run notes
// which job has acted on it. A caller's job first counts its runs and stores their ids, and then acts on those alone.
package bulk

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/ids"
	"bide/internal/service/search"
	"bide/internal/service/txn"
)

// jobRetention is how long a job's outcome can be read.
const jobRetention = 30 * 24 * time.Hour

// Actions does to one run what a job asks. Each method that acts notes the job in the run, or for a rerun in its key for duplicates.
type Actions interface {
	// CheckInJob refuses a run that a rerun or resume in bulk could not take. It may change the run in memory.
	CheckInJob(ctx context.Context, job *ledger.Job, run *ledger.Run, d *catalog.Definition) error
	ActInJob(ctx context.Context, id string, job *ledger.Job, run string) error
	// RerunByJob says whether the job has rerun the run.
	RerunByJob(ctx context.Context, id string, run *ledger.Run) (bool, error)
}

// Jobs starts, shows and runs jobs.
type Jobs struct {
	DB        *txn.DB
	Workflows *catalog.Workflows
	Finder    *search.Finder
	Links     Links
	Actions   Actions
	// Width is how many runs a job acts on at once. Zero means one, in order, so that a simulation repeats.
	Width int
}

// storedJob is a job as it was read, or one that is new.
type storedJob struct {
	*ledger.Job
	// id also bounds the job's runs, which are all older.
	id      string
	version store.Version
}

func newStoredJob(db *txn.DB, job *ledger.Job) storedJob {
	job.CreatedAt = db.Now()
	return storedJob{Job: job, id: db.IDs.New(job.CreatedAt), version: store.Absent}
}

func readJob(ctx context.Context, db *txn.DB, id string) (storedJob, error) {
	job, version, err := ledger.Get[ledger.Job](ctx, db.Store, ledger.JobKey(id))
	return storedJob{Job: job, id: id, version: version}, err
}

func (j storedJob) put() store.Write { return ledger.Put(ledger.JobKey(j.id), j.Job).If(j.version) }

func (j storedJob) filter() apitypes.RunFilter { return apitypes.RunFilter(j.Filter) }

// boundedFilter matches no run that was triggered after the job began.
func (j storedJob) boundedFilter() apitypes.RunFilter {
	filter := j.filter()
	filter.Until = times.Earliest(filter.Until, j.CreatedAt.Add(time.Nanosecond))
	return filter
}

// save adds the job to the batch. Unless it is done or stopped, it goes on at next, or at once if that has passed.
func (j storedJob) save(b *txn.Batch, next, now time.Time) {
	switch {
	case j.Status == apitypes.JobDone || j.Status == apitypes.JobStopped:
		j.EndedAt = now
		b.AddExpiring(j.put(), now.Add(jobRetention))
	case next.After(now):
		j.Timer = b.NextTimer(ledger.JobKey(j.id), j.Timer, next)
		b.AddTimed(j.put(), j.Timer)
	default:
		b.AddDue(j.put(), now)
	}
}

func (j storedJob) show() apitypes.Job {
	return apitypes.Job{
		ID:             j.id,
		Action:         j.Action,
		Status:         j.Status,
		DryRun:         j.DryRun,
		Rate:           j.Rate,
		Matched:        j.Matched,
		LeftOut:        j.LeftOut,
		LeftOutBecause: j.LeftOutBecause,
		Done:           j.Done,
		Refused:        j.Refused,
		Refusal:        j.Refusal,
		CreatedAt:      apitypes.Shown(j.CreatedAt),
		EndedAt:        apitypes.Shown(j.EndedAt),
	}
}

func (js Jobs) find(ctx context.Context, text string) (storedJob, error) {
	if id, valid := ids.Parse(text); valid {
		if job, err := readJob(ctx, js.DB, id); err != nil || job.version != store.Absent {
			return job, err
		}
	}
	return storedJob{}, refuse.Errorf(refuse.ErrNotFound, "there is no bulk job %.40q", text)
}

// Get returns a job's progress.
func (js Jobs) Get(ctx context.Context, id string) (apitypes.Job, error) {
	job, err := js.find(ctx, id)
	if err != nil {
		return apitypes.Job{}, err
	}
	return job.show(), nil
}

// Filter returns a job's filter, which matches no run that was triggered after the job began.
func (js Jobs) Filter(ctx context.Context, id string) (apitypes.RunFilter, error) {
	job, err := js.find(ctx, id)
	if err != nil {
		return apitypes.RunFilter{}, err
	}
	return job.boundedFilter(), nil
}

// Stop stops a job after the slice that it is in. What it has done stays done.
func (js Jobs) Stop(ctx context.Context, id string) (shown apitypes.Job, err error) {
	err = js.DB.Update(ctx, func(b *txn.Batch) error {
		job, err := js.find(ctx, id)
		if err != nil {
			return err
		}
		if !job.EndedAt.IsZero() {
			return refuse.Errorf(refuse.ErrRefused, "bulk job %s is already %s", job.id, job.Status)
		}
		job.Status = apitypes.JobStopped
		job.save(b, time.Time{}, js.DB.Now())
		js.DB.Audit(ctx, b, "bulk.stop", job.id, "")
		shown = job.show()
		return nil
	})
	return shown, err
}
