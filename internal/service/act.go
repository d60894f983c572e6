package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

var errJobChanged = errors.New("the job has changed")

// takeSlice returns a second's worth of a job's runs, newest first. Their ids are stored before they are acted
// on, since they may then no longer match, and whoever takes up the slice of a dead worker must count them too.
func (s *Service) takeSlice(ctx context.Context, id string, job *ledger.Job, version store.Version) (runs []*ledger.Run, err error) {
	if len(job.Slice) > 0 {
		return s.retakeSlice(ctx, id, job)
	}
	size := pageSize
	if job.Rate > 0 {
		size = min(size, int(math.Ceil(job.Rate)))
	}
	if job.Listed {
		if err := s.takeCounted(ctx, id, job, size); err != nil {
			return nil, err
		}
		return s.retakeSlice(ctx, id, job)
	}
	if runs, job.Next, err = s.findRuns(ctx, job.Filter, cmp.Or(job.After, id), size); len(runs) == 0 {
		return nil, err
	}
	for _, run := range runs {
		job.Slice = append(job.Slice, run.ID)
	}
	write := ledger.Put(ledger.JobKey(id), job).If(version)
	write.Due = ready(s.now()).At
	if _, err = s.store.Commit(ctx, write); errors.Is(err, store.ErrConflict) {
		return nil, errJobChanged
	}
	return runs, err
}

// retakeSlice returns the runs of the stored slice that the job has acted on, or that still match.
func (s *Service) retakeSlice(ctx context.Context, id string, job *ledger.Job) (runs []*ledger.Run, err error) {
	for _, listed := range job.Slice {
		run, err := ledger.GetRun(ctx, s.store, listed)
		if err != nil {
			return nil, err
		}
		if run == nil {
			continue
		}
		if matches, err := s.matches(ctx, run, job.Filter); err != nil {
			return nil, err
		} else if matches || actedOn(run, id) {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// actedOn says whether a job has cancelled, resumed or released the run. A rerun is known by its dedupe key instead.
func actedOn(run *ledger.Run, job string) bool {
	cancelled := bulkCancelReason + job
	return run.ResumedBy == job || run.ReleasedBy == job || strings.HasPrefix(run.Reason, cancelled) || strings.HasPrefix(run.Cancel, cancelled)
}

// actOnSlice acts on the runs, counts them, and moves the job past them.
func (s *Service) actOnSlice(ctx context.Context, id string, job *ledger.Job, runs []*ledger.Run) error {
	refusals := make([]error, len(runs))
	if err := s.sideBySide(ctx, runs, func(i int) error {
		refusals[i] = s.actOnce(ctx, id, job, runs[i])
		return ignoreCallers(refusals[i])
	}); err != nil {
		return err
	}
	for _, refusal := range refusals {
		if refusal == nil {
			job.Done++
		} else {
			job.Refused, job.Refusal = job.Refused+1, refusal.Error()
		}
	}
	job.After = job.Next
	job.Slice, job.Next = nil, ""
	if job.After == "" {
		job.Status = ledger.JobDone
	}
	return nil
}

// sideBySide visits up to BulkWidth runs at once, and fewer of those with much data. After an error it starts no more.
func (s *Service) sideBySide(ctx context.Context, runs []*ledger.Run, visit func(int) error) error {
	width := int64(max(s.config.BulkWidth, 1))
	room := semaphore.NewWeighted(width)
	group, untilError := errgroup.WithContext(ctx)
	for i, run := range runs {
		weight := min(int64(run.Share().Weight), width)
		// Under a concurrency limit the order matters: a slot freed too soon would start a run that is about to be cancelled.
		if run.Flow.Concurrency != "" {
			weight = width
		}
		if err := room.Acquire(untilError, weight); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() (err error) {
			// Out of its worker's reach, a panic would end the process, and again after each restart.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
			}()
			if err = visit(i); err == nil {
				room.Release(weight)
			}
			return err
		})
	}
	return group.Wait()
}

// actOnce also succeeds if another worker of the job got there first.
func (s *Service) actOnce(ctx context.Context, id string, job *ledger.Job, run *ledger.Run) error {
	if actedOn(run, id) {
		return nil
	}
	if job.Action == ledger.CancelRuns && run.Status.Ended() {
		return errorf(ErrRefused, "run %s has already ended as %s", run.ID, run.Status)
	}
	refusal := s.act(ctx, id, job, run.ID)
	if !isCallers(refusal) {
		return refusal
	}
	if job.Action == ledger.RerunRuns {
		if earlier, err := s.earlierRun(ctx, run.Workflow, jobDelivery(id, run.ID)); err != nil || earlier != "" {
			return err
		}
	}
	if run, err := ledger.GetRun(ctx, s.store, run.ID); err != nil || run != nil && actedOn(run, id) {
		return err
	}
	return refusal
}

const bulkCancelReason = "Cancelled in bulk job "

func (s *Service) act(ctx context.Context, id string, job *ledger.Job, run string) error {
	switch job.Action {
	case ledger.RerunRuns:
		_, err := s.Rerun(ctx, run, RerunOptions{job: id})
		return err
	case ledger.ResumeRuns:
		return s.Resume(ctx, run, ResumeOptions{Current: job.Current, Rename: job.Rename, job: id})
	case ledger.ReleaseRuns:
		return s.release(ctx, run, id)
	}
	reason := bulkCancelReason + id
	if job.By != "" {
		reason += ", by " + job.By
	}
	return s.cancel(ctx, run, reason)
}
