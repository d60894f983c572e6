package bulk

import (
	"context"
	"errors"
	"time"

	"bide/internal/apitypes"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/txn"
)

// errJobChanged ends a slice whose job someone else has changed, and will see to.
var errJobChanged = errors.New("the job has changed")

// Run handles the wake of a job. It does one slice, and stores how far it got.
func (js Jobs) Run(ctx context.Context, w wake.Wake) error {
	_, id := ledger.Kind(w.Key)
	job, err := readJob(ctx, js.DB, id)
	if err != nil || job.version == store.Absent || !job.EndedAt.IsZero() {
		return err
	}
	before := *job.Job
	next := job.Timer.At
	var counted txn.Batch
	switch txn.TimingOf(w, job.Timer, js.DB.Now()) {
	case txn.Stray:
		return nil
	case txn.OnTime:
		next, err = js.doSlice(ctx, &counted, job)
	}
	if errors.Is(err, errJobChanged) {
		return nil
	}
	if err != nil {
		return err
	}

	return js.DB.Update(ctx, func(b *txn.Batch) error {
		stored, err := readJob(ctx, js.DB, id)
		if err != nil || !samePlace(stored.Job, &before) {
			return err // another worker did this slice too
		}
		// A job that was stopped meanwhile still counts what this slice did.
		if stored.Status == apitypes.JobStopped {
			job.Status = apitypes.JobStopped
		} else if stored.Status != before.Status {
			return nil
		}
		b.Add(counted.Writes()...)
		job.version = stored.version
		job.save(b, next, js.DB.Now())
		return nil
	})
}

func samePlace(a, b *ledger.Job) bool {
	return a.After == b.After && a.Shard == b.Shard && a.Pages == b.Pages && a.Done == b.Done
}

// doSlice moves the job on, and returns when it is to go on. What it adds to the batch must be stored with the job.
func (js Jobs) doSlice(ctx context.Context, b *txn.Batch, job storedJob) (next time.Time, err error) {
	began := js.DB.Now()
	linked, err := js.Links.allow(ctx, job)
	switch {
	case err != nil || !linked:
		return began, err
	case job.Action == ledger.LinkRuns:
		job.Status = apitypes.JobDone
		return began, nil
	case job.Status == apitypes.JobCounting:
		return began, js.countSlice(ctx, b, job)
	case job.Action == ledger.WakeHeld:
		return began, js.wakeHeldSlice(ctx, job)
	case job.Action == ledger.WakeRuns:
		return began, js.wakeSlice(ctx, job)
	}

	doneBefore := job.Done
	acting := slice{jobs: js, job: job}
	if err := acting.do(ctx); err != nil || job.Rate == 0 {
		return began, err
	}
	seconds := float64(job.Done-doneBefore) / job.Rate
	return began.Add(time.Duration(seconds * float64(time.Second))), nil
}
