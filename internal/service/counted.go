package service

import (
	"cmp"
	"context"
	"time"

	"bide/internal/ledger"
)

// Confirmation is how to act on the runs that a dry run has counted. What it leaves zero is as in the dry run.
type Confirmation struct {
	Rate float64
	// Current, unless nil, says whether a resume moves the runs to the current version.
	Current *bool
	Rename  map[string]string
}

// StartCounted starts a job on the runs that a dry run has counted, and on no others.
// Asked again, it returns that same job.
func (s *Service) StartCounted(ctx context.Context, text string, c Confirmation) (Job, error) {
	var started string
	err := s.update(ctx, func(b *batch) error {
		id, count, version, err := s.findJob(ctx, text)
		if err != nil {
			return err
		}
		started = count.Started
		switch {
		case started != "":
			return nil
		case !count.DryRun || count.Status != ledger.JobDone:
			return errorf(ErrRefused, "bulk job %s is not a finished count; count the runs first", id)
		case !count.Listed || s.now().Sub(count.CreatedAt) > countLife:
			return errorf(ErrRefused, "the count of bulk job %s is too old to act on; count the runs again", id)
		}
		job, err := newJob(c.request(count), s.now())
		if err != nil {
			return err
		}
		job.Confirms = id
		job.LeftOut, job.LeftOutBecause = count.LeftOut, count.LeftOutBecause
		if started, err = s.startJob(ctx, b, job); err != nil {
			return err
		}
		count.Started = started
		s.saveJob(b, ledger.JobKey(id), count, version, time.Time{})
		return nil
	})
	if err != nil {
		return Job{}, err
	}
	return s.Job(ctx, started)
}

func (c Confirmation) request(count *ledger.Job) BulkRequest {
	r := BulkRequest{Action: count.Action, Filter: boundedFilter(count), Rate: cmp.Or(c.Rate, count.Rate), Current: count.Current}
	if c.Current != nil {
		r.Current = *c.Current
	}
	if r.Current {
		r.Rename = count.Rename
	}
	if c.Rename != nil {
		r.Rename = c.Rename
	}
	return r
}
