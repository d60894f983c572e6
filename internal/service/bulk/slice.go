package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// ErrPassedOver is how an action refuses a run that has stopped matching the job's filter. The job does not count that run.
var ErrPassedOver = refuse.Errorf(refuse.ErrRefused, "the run no longer matches")

// slice is a second's worth of a job's runs, newest first.
type slice struct {
	jobs Jobs
	job  storedJob
}

// do acts on the runs, counts them, and moves the job past them.
func (s slice) do(ctx context.Context) error {
	job := s.job
	runs, err := s.take(ctx)
	if err != nil || job.Status == apitypes.JobStopped {
		return err
	}
	refusals := make([]error, len(runs))
	err = sideBySide(ctx, runs, s.jobs.Width, func(i int) error {
		refusals[i] = s.actOnce(ctx, runs[i])
		return refuse.Ignore(refusals[i])
	})
	if err != nil {
		return err
	}
	for _, refusal := range refusals {
		switch {
		case refusal == nil:
			job.Done++
		case !errors.Is(refusal, ErrPassedOver):
			job.Refused++
			job.Refusal = refusal.Error()
		}
	}

	job.After = job.Next
	job.Next = ""
	job.Slice = nil
	if job.After == "" {
		job.Status = apitypes.JobDone
	}
	return nil
}

func (s slice) take(ctx context.Context) ([]*ledger.Run, error) {
	size := txn.PageSize
	if s.job.Rate > 0 {
		size = min(size, int(math.Ceil(s.job.Rate)))
	}
	switch {
	case len(s.job.Slice) > 0:
		// A worker has died on this slice.
	case s.job.Listed:
		if err := s.chooseCounted(ctx, size); err != nil {
			return nil, err
		}
	default:
		return s.takeMatching(ctx, size)
	}
	return s.read(ctx)
}

// chooseCounted makes the job's slice the next runs that it counted.
func (s slice) chooseCounted(ctx context.Context, size int) error {
	job := s.job
	page, version, err := ledger.Get[ledger.Counted](ctx, s.jobs.DB.Store, ledger.CountedKey(job.id, job.Page))
	if err != nil {
		return err
	}
	if version == store.Absent {
		job.Status = apitypes.JobStopped
		job.Refusal = "the job lay still for so long that its count has expired; count the runs again"
		return nil
	}
	// After is not on this page if the last slice finished the one before.
	rest := page.Runs[slices.Index(page.Runs, job.After)+1:]
	job.Slice = rest[:min(size, len(rest))]
	if len(rest) <= size {
		job.Page++
	}
	if job.Page < job.Pages {
		job.Next = job.Slice[len(job.Slice)-1]
	}
	return nil
}

// takeMatching is for a job that has no count. It stores the ids before the runs are acted on, since
// those may then no longer match, and whoever takes up the slice of a dead worker must count them too.
func (s slice) takeMatching(ctx context.Context, size int) ([]*ledger.Run, error) {
	job, db := s.job, s.jobs.DB
	found, err := s.jobs.Finder.Find(ctx, job.filter(), cmp.Or(job.After, job.id), size)
	job.Next = found.Next
	if err != nil || len(found.Runs) == 0 {
		return nil, err
	}
	for _, run := range found.Runs {
		job.Slice = append(job.Slice, run.ID)
	}
	write := job.put()
	write.Due = txn.Ready(db.Now()).At
	_, err = db.Store.Commit(ctx, write)
	if errors.Is(err, store.ErrConflict) {
		return nil, errJobChanged
	}
	return found.Runs, err
}

// read returns those runs of the job's slice that it has acted on, or that still match.
func (s slice) read(ctx context.Context) (runs []*ledger.Run, err error) {
	for _, id := range s.job.Slice {
		run, err := ledger.GetRun(ctx, s.jobs.DB.Store, id)
		if err != nil {
			return nil, err
		}
		if run == nil {
			continue
		}
		matches, err := s.jobs.Finder.Matches(ctx, run, s.job.filter())
		if err != nil {
			return nil, err
		}
		if matches || s.actedOn(run) {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// actedOn says whether the job has cancelled, resumed or released the run.
func (s slice) actedOn(run *ledger.Run) bool {
	id := s.job.id
	return run.CancelledBy == id || run.ResumedBy == id || run.ReleasedBy == id
}

// actOnce also succeeds if another worker of the job got there first.
func (s slice) actOnce(ctx context.Context, run *ledger.Run) error {
	job := s.job
	if s.actedOn(run) {
		return nil
	}
	if job.Action == apitypes.CancelRuns && run.Status.Ended() {
		return refuse.Errorf(refuse.ErrRefused, "run %s has already ended as %s", run.ID, run.Status)
	}
	refusal := s.jobs.Actions.ActInJob(ctx, job.id, job.Job, run.ID)
	if !refuse.Is(refusal) {
		return refusal
	}
	if job.Action == apitypes.RerunRuns {
		if rerun, err := s.jobs.Actions.RerunByJob(ctx, job.id, run); err != nil || rerun {
			return err
		}
	}
	current, err := ledger.GetRun(ctx, s.jobs.DB.Store, run.ID)
	if err != nil || current != nil && s.actedOn(current) {
		return err
	}
	return refusal
}

// sideBySide visits up to width runs at once, and fewer of those with much data. After an error it starts no more.
func sideBySide(ctx context.Context, runs []*ledger.Run, width int, visit func(int) error) error {
	capacity := int64(max(width, 1))
	free := semaphore.NewWeighted(capacity)
	group, untilError := errgroup.WithContext(ctx)
	for i, run := range runs {
		weight := min(int64(run.Share().Weight), capacity)
		// Under a concurrency limit the order matters: a slot freed too soon would start a run that is about to be cancelled.
		if run.Flow.Concurrency != "" {
			weight = capacity
		}
		if err := free.Acquire(untilError, weight); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() (err error) {
			// Out of its worker's reach, a panic would end the process, and again after each restart.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
			}()
			if err := visit(i); err != nil {
				return err
			}
			free.Release(weight)
			return nil
		})
	}
	return group.Wait()
}
