package bulk

import (
	"cmp"
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/caller"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// passes are the delays of a job that must miss no run. The second is for runs that were in no index yet during the first.
var passes = []time.Duration{0, time.Minute}

func addOwnJob(db *txn.DB, b *txn.Batch, job ledger.Job, delay time.Duration) (id string) {
	stored := newStoredJob(db, &job)
	stored.save(b, job.CreatedAt.Add(delay), job.CreatedAt)
	return stored.id
}

// WakeParked has a workflow's runs of these statuses look at a change that the batch makes.
func WakeParked(db *txn.DB, b *txn.Batch, workflow string, statuses ...engine.Status) {
	for _, delay := range passes {
		filter := ledger.Filter{Workflow: workflow, Statuses: statuses}
		addOwnJob(db, b, ledger.Job{Action: ledger.WakeRuns, Status: apitypes.JobRunning, Filter: filter}, delay)
	}
}

// WakeHeld has each of a workflow's held runs look for the choice that the batch makes for it.
func WakeHeld(db *txn.DB, b *txn.Batch, workflow string) {
	addOwnJob(db, b, ledger.Job{Action: ledger.WakeHeld, Status: apitypes.JobRunning, Filter: ledger.Filter{Workflow: workflow}}, 0)
}

// CancelAll cancels a workflow's runs. It does not go by status, in whose index a run that is moving could be missed.
func CancelAll(ctx context.Context, db *txn.DB, b *txn.Batch, workflow string) {
	for _, delay := range passes {
		filter := ledger.Filter{Workflow: workflow}
		addOwnJob(db, b, ledger.Job{Action: apitypes.CancelRuns, Status: apitypes.JobRunning, Filter: filter, By: caller.Name(ctx)}, delay)
	}
}

// wakeSlice wakes a page of the job's runs.
func (js Jobs) wakeSlice(ctx context.Context, job storedJob) error {
	found, err := js.Finder.Find(ctx, job.filter(), cmp.Or(job.After, job.id), txn.PageSize)
	if err != nil {
		return err
	}
	job.After = found.Next
	if found.Next == "" {
		job.Status = apitypes.JobDone
	}
	news := make([]runstate.News, len(found.Runs))
	for i, run := range found.Runs {
		news[i].Run = run.ID
	}
	return runstate.WakeAll(ctx, js.DB, news)
}

// wakeHeldSlice wakes some of a workflow's held runs.
func (js Jobs) wakeHeldSlice(ctx context.Context, job storedJob) error {
	for pages := 0; pages < txn.PagesPerSlice && job.Shard < ledger.Shards; pages++ {
		shard := ledger.HeldPartition(job.Filter.Workflow, job.Shard)
		held, err := js.DB.Store.Range(ctx, store.Range{Partition: shard, After: job.After, Limit: txn.PageSize})
		if err != nil {
			return err
		}
		news := make([]runstate.News, len(held))
		for i, item := range held {
			news[i].Run = item.Sort
			job.After = item.Sort
		}
		if err := runstate.WakeAll(ctx, js.DB, news); err != nil {
			return err
		}
		job.Done += len(held)
		if len(held) < txn.PageSize {
			job.Shard++
			job.After = ""
		}
	}
	if job.Shard == ledger.Shards {
		job.Status = apitypes.JobDone
	}
	return nil
}
