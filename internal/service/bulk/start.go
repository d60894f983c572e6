package bulk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/service/caller"
	"bide/internal/service/txn"
)

// Start starts a job.
func (js Jobs) Start(ctx context.Context, r apitypes.BulkRequest) (shown apitypes.Job, err error) {
	if err := r.Check(); err != nil {
		return shown, err
	}
	request, err := json.Marshal(r)
	if err != nil {
		return shown, refuse.Errorf(refuse.ErrInvalid, "%v", err)
	}
	err = js.DB.Update(ctx, func(b *txn.Batch) error {
		receipt, err := js.DB.FindReceipt(ctx, fmt.Sprint("bulk, dry run ", r.DryRun), string(request))
		if err != nil {
			return err
		}
		if receipt.Repeated {
			shown, err = js.Get(ctx, receipt.Made[0])
			return err
		}
		job := js.jobFor(ctx, r)
		if err := js.add(ctx, b, job); err != nil {
			return err
		}
		b.AddReceipt(receipt, job.id)
		shown = job.show()
		return nil
	})
	return shown, err
}

// StartCounted starts a job on the runs that a dry run has counted, and on no others. Asked again, it returns that same job.
func (js Jobs) StartCounted(ctx context.Context, id string, c apitypes.Confirmation) (apitypes.Job, error) {
	var started string
	err := js.DB.Update(ctx, func(b *txn.Batch) error {
		count, err := js.find(ctx, id)
		if err != nil {
			return err
		}
		if count.Started == "" {
			err = js.confirm(ctx, b, count, c)
		}
		started = count.Started
		return err
	})
	if err != nil {
		return apitypes.Job{}, err
	}
	return js.Get(ctx, started)
}

func (js Jobs) confirm(ctx context.Context, b *txn.Batch, count storedJob, c apitypes.Confirmation) error {
	now := js.DB.Now()
	switch {
	case !count.DryRun || count.Status != apitypes.JobDone:
		return refuse.Errorf(refuse.ErrRefused, "bulk job %s is not a finished count; count the runs first", count.id)
	case !count.Listed || now.Sub(count.CreatedAt) > countLife:
		return refuse.Errorf(refuse.ErrRefused, "the count of bulk job %s is too old to act on; count the runs again", count.id)
	}
	request := confirmedRequest(count, c)
	if err := request.Check(); err != nil {
		return err
	}
	job := js.jobFor(ctx, request)
	job.Confirms = count.id
	job.LeftOut = count.LeftOut
	job.LeftOutBecause = count.LeftOutBecause
	if err := js.add(ctx, b, job); err != nil {
		return err
	}
	count.Started = job.id
	count.save(b, time.Time{}, now)
	return nil
}

func confirmedRequest(count storedJob, c apitypes.Confirmation) apitypes.BulkRequest {
	r := apitypes.BulkRequest{Action: count.Action, Filter: count.boundedFilter(), Rate: cmp.Or(c.Rate, count.Rate), Current: count.Current}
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

func (js Jobs) jobFor(ctx context.Context, r apitypes.BulkRequest) storedJob {
	job := newStoredJob(js.DB, &ledger.Job{
		Action:  r.Action,
		Filter:  ledger.Filter(r.Filter),
		Status:  apitypes.JobCounting,
		Rate:    r.Rate,
		DryRun:  r.DryRun,
		Current: r.Current,
		Rename:  r.Rename,
		Listed:  true,
		By:      caller.Name(ctx),
	})
	job.Filter.Statuses = r.Statuses()
	if r.Action != apitypes.CancelRuns {
		job.Rate = cmp.Or(r.Rate, apitypes.DefaultRate)
	}
	if r.OlderThan > 0 {
		job.Filter.Until = times.Earliest(job.Filter.Until, job.CreatedAt.Add(-r.OlderThan))
	}
	return job
}

// add counts a first slice itself, so that a small dry run is done at once.
func (js Jobs) add(ctx context.Context, b *txn.Batch, job storedJob) error {
	linked, err := js.Links.allow(ctx, job)
	if err != nil {
		return err
	}
	if linked {
		if err := js.countSlice(ctx, b, job); err != nil {
			return err
		}
	} else {
		job.Filter = ledger.Filter(job.boundedFilter()) // its count begins later
	}
	job.save(b, time.Time{}, js.DB.Now())
	if !job.DryRun {
		js.DB.Audit(ctx, b, "bulk."+string(job.Action), job.id, job.Filter.Workflow)
	}
	return nil
}
