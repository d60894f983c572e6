package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// The pace of bulk reruns, resumes and releases, in runs a second.
const (
	DefaultRate = 5
	minRate     = 0.001
	maxRate     = 10_000
)

// actionStatuses lists the statuses to which each action can apply.
var actionStatuses = map[ledger.Action][]engine.Status{
	ledger.CancelRuns:  liveStatuses,
	ledger.RerunRuns:   {engine.Succeeded, engine.Failed, engine.TimedOut, engine.Cancelled},
	ledger.ResumeRuns:  {engine.Failed, engine.TimedOut},
	ledger.ReleaseRuns: {engine.Held},
}

// BulkRequest asks for one action on every run that a filter matches and that the action can take.
type BulkRequest struct {
	Action ledger.Action
	// Filter without Statuses means those to which the action applies, or for a rerun failed and timed_out.
	Filter ledger.Filter
	// OlderThan, unless zero, narrows the filter to runs triggered that long ago.
	OlderThan time.Duration
	// Rate is in runs a second. Zero means DefaultRate, or for a cancel as fast as can be.
	Rate   float64
	DryRun bool
	// Current and Rename are those of ResumeOptions.
	Current bool
	Rename  map[string]string
}

// Job is a bulk job as the API shows it.
type Job struct {
	ID     string           `json:"id"`
	Action ledger.Action    `json:"action"`
	Status ledger.JobStatus `json:"status"`
	DryRun bool             `json:"dry_run"`
	Rate   float64          `json:"rate,omitempty"`
	// Matched counts the runs that the action can take. It is final once the status is no longer counting.
	Matched int `json:"matched"`
	// LeftOut counts the other runs that the filter matches, and LeftOutBecause gives the last cause.
	LeftOut        int    `json:"left_out"`
	LeftOutBecause string `json:"left_out_because,omitempty"`
	Done           int    `json:"done"`
	// Refused counts the matched runs that did not allow the action when their turn came, and Refusal gives the last cause.
	Refused   int       `json:"refused"`
	Refusal   string    `json:"refusal,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

func showJob(id string, job *ledger.Job) Job {
	return Job{
		ID: id, Action: job.Action, Status: job.Status, DryRun: job.DryRun, Rate: job.Rate, Matched: job.Matched, Done: job.Done,
		LeftOut: job.LeftOut, LeftOutBecause: job.LeftOutBecause,
		Refused: job.Refused, Refusal: job.Refusal, CreatedAt: history.Shown(job.CreatedAt), EndedAt: history.Shown(job.EndedAt),
	}
}

// Bulk starts a durable job.
func (s *Service) Bulk(ctx context.Context, r BulkRequest) (shown Job, err error) {
	err = s.update(ctx, func(b *batch) error {
		job, err := newJob(r, s.now())
		if err != nil {
			return err
		}
		request, err := json.Marshal(r)
		if err != nil {
			return errorf(ErrInvalid, "%v", err)
		}
		receipt, err := s.findReceipt(ctx, fmt.Sprint("bulk, dry run ", r.DryRun), string(request))
		if err != nil {
			return err
		}
		if receipt.repeated {
			shown, err = s.Job(ctx, receipt.Made[0])
			return err
		}
		id, err := s.startJob(ctx, b, job)
		b.addReceipt(receipt, id)
		shown = showJob(id, job)
		return err
	})
	return shown, err
}

// startJob adds a job that a caller has asked for, and returns its id. It counts a first slice itself, so that a small dry run is done at once.
func (s *Service) startJob(ctx context.Context, b *batch, job *ledger.Job) (string, error) {
	job.By = actor(ctx)
	job.CreatedAt = s.now()
	id := s.chance.id(job.CreatedAt)
	linked, err := s.linksAllow(ctx, job)
	if err != nil {
		return "", err
	}
	if linked {
		if err := s.countSlice(ctx, b, id, job); err != nil {
			return "", err
		}
	} else {
		job.Filter = boundedFilter(job) // its count begins later
	}
	s.saveJob(b, ledger.JobKey(id), job, store.Absent, job.CreatedAt)
	if !job.DryRun {
		s.audit(ctx, b, "bulk."+string(job.Action), id, job.Filter.Workflow)
	}
	return id, nil
}

func newJob(r BulkRequest, now time.Time) (*ledger.Job, error) {
	possible, known := actionStatuses[r.Action]
	if !known {
		return nil, errorf(ErrInvalid, "action is %.40q, but it must be cancel, rerun, resume or release", r.Action)
	}
	if r.Rate != 0 && (r.Rate < minRate || r.Rate > maxRate) {
		return nil, errorf(ErrInvalid, "rate is %g, but it must be between %g and %d runs a second", r.Rate, minRate, maxRate)
	}
	if len(r.Rename) > 0 && (r.Action != ledger.ResumeRuns || !r.Current) {
		return nil, errorf(ErrInvalid, "rename is for a resume that moves runs to another version; set version to current")
	}
	if err := checkFilter(r.Filter); err != nil {
		return nil, err
	}
	for _, status := range r.Filter.Statuses {
		if !slices.Contains(possible, status) {
			return nil, errorf(ErrInvalid, "%s does not apply to runs that are %s, only to those that are %s", r.Action, status, spell(possible))
		}
	}
	job := &ledger.Job{Action: r.Action, Filter: r.Filter, Status: ledger.JobCounting, Rate: r.Rate, DryRun: r.DryRun, Current: r.Current, Rename: r.Rename, Listed: true}
	if len(job.Filter.Statuses) == 0 {
		job.Filter.Statuses = possible
		if r.Action == ledger.RerunRuns {
			job.Filter.Statuses = actionStatuses[ledger.ResumeRuns]
		}
	}
	if r.Action != ledger.CancelRuns {
		job.Rate = cmp.Or(r.Rate, DefaultRate)
	}
	if r.OlderThan > 0 {
		job.Filter.Until = times.Earliest(job.Filter.Until, now.Add(-r.OlderThan))
	}
	return job, nil
}

func (s *Service) findJob(ctx context.Context, text string) (id string, job *ledger.Job, version store.Version, err error) {
	id, valid := parseID(text)
	if valid {
		job, version, err = ledger.Get[ledger.Job](ctx, s.store, ledger.JobKey(id))
	}
	if err == nil && version == store.Absent {
		err = errorf(ErrNotFound, "there is no bulk job %.40q", text)
	}
	return id, job, version, err
}

// Job returns a job's progress.
func (s *Service) Job(ctx context.Context, text string) (Job, error) {
	id, job, _, err := s.findJob(ctx, text)
	if err != nil {
		return Job{}, err
	}
	return showJob(id, job), nil
}

// StopJob stops a job after the slice that it is in. What it has done stays done.
func (s *Service) StopJob(ctx context.Context, text string) (shown Job, err error) {
	err = s.update(ctx, func(b *batch) error {
		id, job, version, err := s.findJob(ctx, text)
		if err != nil {
			return err
		}
		if !job.EndedAt.IsZero() {
			return errorf(ErrRefused, "bulk job %s is already %s", id, job.Status)
		}
		job.Status = ledger.JobStopped
		s.saveJob(b, ledger.JobKey(id), job, version, time.Time{})
		s.audit(ctx, b, "bulk.stop", id, "")
		shown = showJob(id, job)
		return nil
	})
	return shown, err
}
