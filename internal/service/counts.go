package service

import (
	"context"
	"slices"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// countLife is how long a dry run's count can be confirmed.
const countLife = 7 * 24 * time.Hour

// countSlice counts some more of a job's runs, and adds their ids to the batch. The job then acts on those alone.
func (s *Service) countSlice(ctx context.Context, b *batch, id string, job *ledger.Job) error {
	find := s.findCountable
	if job.Confirms != "" {
		find = s.copyCounted
	}
	ids, more, err := find(ctx, job)
	if err != nil {
		return err
	}
	job.Matched += len(ids)
	if job.Listed && len(ids) > 0 {
		write := ledger.Put(ledger.CountedKey(id, job.Pages), &ledger.Counted{Runs: ids})
		write.Expires = countedExpiry(job, s.now())
		b.add(write)
		job.Pages++
	}
	switch {
	case more:
	case job.DryRun || job.Matched == 0:
		job.Status = ledger.JobDone
	default:
		job.Status = ledger.JobRunning
	}
	return nil
}

// countedExpiry is well after the job, at its pace, has got to the last run that it has counted so far.
func countedExpiry(job *ledger.Job, now time.Time) time.Time {
	if job.DryRun {
		return now.Add(countLife + 24*time.Hour)
	}
	days := 0
	if job.Rate > 0 {
		days = int(float64(job.Matched) / job.Rate / (24 * time.Hour).Seconds())
	}
	return now.AddDate(0, 0, 2*days).Add(jobRetention)
}

// findCountable returns the next runs that match the job's filter and that its action can take.
func (s *Service) findCountable(ctx context.Context, job *ledger.Job) (ids []string, more bool, err error) {
	size := MaxCount
	if moves(job) {
		size = pageSize // each run's journal is read
	}
	runs, next, err := s.findRuns(ctx, job.Filter, job.After, size)
	if err != nil {
		return nil, false, err
	}
	definitions := map[string]*definition{}
	for _, run := range runs {
		switch refusal := s.checkCountable(ctx, job, run, definitions); {
		case refusal == nil:
			ids = append(ids, run.ID)
		case isCallers(refusal):
			job.LeftOut++
			job.LeftOutBecause = refusal.Error()
		default:
			return nil, false, refusal
		}
	}
	job.After = next
	return ids, next != "", nil
}

// checkCountable refuses a run as the job's action would. It keeps the workflows that it reads in definitions.
func (s *Service) checkCountable(ctx context.Context, job *ledger.Job, run *ledger.Run, definitions map[string]*definition) (err error) {
	if !job.Action.Retries() {
		return nil // the run's status is all that matters
	}
	d := definitions[run.Workflow]
	if d == nil {
		if d, err = s.lookUp(ctx, run.Workflow); err != nil {
			return err
		}
		definitions[run.Workflow] = d
	}
	if err := s.checkAction(ctx, job.Action, run, d); err != nil {
		return err
	}
	if err := s.checkRetryInBulk(ctx, job.Action, run); err != nil || !moves(job) {
		return err
	}
	return s.moveToCurrent(ctx, run, job.Rename) // in memory alone
}

func moves(job *ledger.Job) bool { return job.Action == ledger.ResumeRuns && job.Current }

// copyCounted returns the next page of the count that the job confirms. The job needs a copy, since it may outlast the count.
func (s *Service) copyCounted(ctx context.Context, job *ledger.Job) (ids []string, more bool, err error) {
	pages, err := s.store.Range(ctx, ledger.CountedFrom(job.Confirms, job.Pages, 2))
	if err != nil || len(pages) == 0 || pages[0].Key != ledger.CountedKey(job.Confirms, job.Pages) {
		return nil, false, err
	}
	page, err := ledger.Decode[ledger.Counted](pages[0])
	if err != nil {
		return nil, false, err
	}
	return page.Runs, len(pages) > 1, nil
}

// takeCounted makes the job's slice the next runs that it counted, up to size.
func (s *Service) takeCounted(ctx context.Context, id string, job *ledger.Job, size int) error {
	page, version, err := ledger.Get[ledger.Counted](ctx, s.store, ledger.CountedKey(id, job.Page))
	if err != nil {
		return err
	}
	if version == store.Absent {
		job.Status = ledger.JobStopped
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
