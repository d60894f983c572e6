package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// jobRetention is how long a job's outcome can be read.
const jobRetention = 30 * 24 * time.Hour

// addJob adds a job that starts after a delay, and returns its id. That id bounds its runs: all that exist now.
func (s *Service) addJob(b *batch, job *ledger.Job, delay time.Duration) string {
	job.CreatedAt = s.now()
	id := s.chance.id(job.CreatedAt)
	s.saveJob(b, ledger.JobKey(id), job, store.Absent, job.CreatedAt.Add(delay))
	return id
}

func (s *Service) saveJob(b *batch, key store.Key, job *ledger.Job, version store.Version, next time.Time) {
	now := s.now()
	switch {
	case job.Status == ledger.JobDone || job.Status == ledger.JobStopped:
		job.EndedAt = now
		write := ledger.Put(key, job).If(version)
		write.Expires = now.Add(jobRetention)
		b.add(write)
	case next.After(now):
		b.setTimer(key, &job.Timer, next)
		b.addTimed(ledger.Put(key, job).If(version), job.Timer)
	default:
		b.addDue(ledger.Put(key, job).If(version), now)
	}
}

// runJob does one slice of a job, and stores how far it got. A slice that is repeated does nothing twice.
func (s *Service) runJob(ctx context.Context, w wake.Wake) error {
	job, version, err := ledger.Get[ledger.Job](ctx, s.store, w.Key)
	if err != nil || version == store.Absent || !job.EndedAt.IsZero() {
		return err
	}
	early := job.Timer.At.After(s.now())
	if early && !spent(w, job.Timer) {
		return nil
	}
	_, id := ledger.Kind(w.Key)
	before := *job
	next := job.Timer.At
	var counted batch
	if !early {
		next, err = s.doSlice(ctx, &counted, id, job, version)
	}
	if errors.Is(err, errJobChanged) {
		return nil // whoever changed it sees to it
	}
	if err != nil {
		return err
	}
	return s.update(ctx, func(b *batch) error {
		stored, version, err := ledger.Get[ledger.Job](ctx, s.store, w.Key)
		if err != nil || !samePlace(stored, &before) {
			return err // another worker did this slice too
		}
		if stored.Status == ledger.JobStopped {
			job.Status = stored.Status
		} else if stored.Status != before.Status {
			return nil
		}
		b.add(counted.writes...)
		s.saveJob(b, w.Key, job, version, next)
		return nil
	})
}

func samePlace(a, b *ledger.Job) bool {
	return a.After == b.After && a.Shard == b.Shard && a.Pages == b.Pages && a.Done == b.Done
}

// doSlice moves the job on, and returns when it is to go on. What it adds to the batch must be stored with the job.
func (s *Service) doSlice(ctx context.Context, b *batch, id string, job *ledger.Job, version store.Version) (next time.Time, err error) {
	began := s.now()
	linked, err := s.linksAllow(ctx, job)
	if err != nil || !linked {
		return began, err
	}
	switch {
	case job.Action == ledger.LinkRuns:
		job.Status = ledger.JobDone
		return began, nil
	case job.Status == ledger.JobCounting:
		return began, s.countSlice(ctx, b, id, job)
	case job.Action == ledger.WakeHeld:
		return began, s.wakeHeldSlice(ctx, job)
	case job.Action == ledger.WakeRuns:
		return began, s.wakeSlice(ctx, id, job)
	}
	runs, err := s.takeSlice(ctx, id, job, version)
	if err != nil || job.Status == ledger.JobStopped {
		return began, err
	}
	doneBefore := job.Done
	if err := s.actOnSlice(ctx, id, job, runs); err != nil || job.Rate == 0 {
		return began, err
	}
	return began.Add(time.Duration(float64(job.Done-doneBefore) / job.Rate * float64(time.Second))), nil
}

// linksAllow says whether the job can go on. One that must know each run's successor first finishes the search for missing links.
func (s *Service) linksAllow(ctx context.Context, job *ledger.Job) (bool, error) {
	if !job.Action.Retries() && job.Action != ledger.LinkRuns {
		return true, nil
	}
	links, err := s.linkSlice(ctx)
	return err == nil && links.Done, err
}

// addWakeJobs makes a workflow's parked runs look at a change. The second pass is for those that were parking as it was made.
func (s *Service) addWakeJobs(b *batch, workflow string, statuses ...engine.Status) {
	for _, delay := range []time.Duration{0, time.Minute} {
		s.addJob(b, &ledger.Job{Action: ledger.WakeRuns, Status: ledger.JobRunning, Filter: ledger.Filter{Workflow: workflow, Statuses: statuses}}, delay)
	}
}
