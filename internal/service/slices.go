package service

import (
	"cmp"
	"context"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// wakeSlice wakes a page of the job's runs.
func (s *Service) wakeSlice(ctx context.Context, id string, job *ledger.Job) error {
	runs, next, err := s.findRuns(ctx, job.Filter, cmp.Or(job.After, id), pageSize)
	if err != nil {
		return err
	}
	if job.After = next; next == "" {
		job.Status = ledger.JobDone
	}
	pokes := make([]poke, len(runs))
	for i, run := range runs {
		pokes[i].run = run.ID
	}
	return s.wakeRuns(ctx, pokes, nil)
}

// wakeHeldSlice wakes some of a workflow's held runs, each of which then finds the choice that was made for it.
func (s *Service) wakeHeldSlice(ctx context.Context, job *ledger.Job) error {
	for pages := 0; pages < pagesPerSlice && job.Shard < ledger.Shards; pages++ {
		held, err := s.store.Range(ctx, store.Range{Partition: ledger.HeldPartition(job.Filter.Workflow, job.Shard), After: job.After, Limit: pageSize})
		if err != nil {
			return err
		}
		pokes := make([]poke, len(held))
		for i, item := range held {
			pokes[i].run, job.After = item.Sort, item.Sort
		}
		if err := s.wakeRuns(ctx, pokes, nil); err != nil {
			return err
		}
		if job.Done += len(held); len(held) < pageSize {
			job.Shard, job.After = job.Shard+1, ""
		}
	}
	if job.Shard == ledger.Shards {
		job.Status = ledger.JobDone
	}
	return nil
}
