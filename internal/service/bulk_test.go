package service_test

import (
	"slices"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

func (r *rig) list(f apitypes.RunFilter, limit int) (ids []string) {
	r.Helper()
	for after := ""; ; {
		part, err := r.History.Runs(r.ctx, f, after, limit)
		r.must(err)
		for _, run := range part.Items {
			ids = append(ids, run.ID)
		}
		if after = part.Next; after == "" {
			return ids
		}
	}
}

const byBody = hooked + `steps:
  - {id: fail, if: trigger.body == "failed", http: {url: "https://x.test/refuse"}}
  - {id: park, if: trigger.body == "waiting", wait: {for: 9d}}
  - {id: work, if: trigger.body == "running", timeout: 14m, http: {url: "https://x.test/a?takes=10m"}}
`

func TestAListHoldsEachMatchingRunOnceNewestFirstWhateverItsPageSize(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		statuses := []engine.Status{engine.Failed, engine.Waiting, engine.Running, engine.Succeeded, engine.Waiting}
		var all []string
		status, start := map[string]engine.Status{}, time.Now()
		for i := range 250 {
			id := r.post("w", string(statuses[i%5]))
			all, status[id] = slices.Insert(all, 0, id), statuses[i%5]
			r.pass(time.Second)
		}
		with := func(wanted ...engine.Status) []string {
			return slices.DeleteFunc(slices.Clone(all), func(id string) bool { return !slices.Contains(wanted, status[id]) })
		}
		for _, c := range []struct {
			filter apitypes.RunFilter
			want   []string
		}{
			{apitypes.RunFilter{}, all},
			{apitypes.RunFilter{Workflow: "other"}, nil},
			{apitypes.RunFilter{Workflow: "w", Statuses: statuses[:3]}, with(statuses[:3]...)},
			{apitypes.RunFilter{Statuses: statuses[2:3]}, with(engine.Running)},
			{apitypes.RunFilter{Statuses: statuses[3:4]}, with(engine.Succeeded)},
			{apitypes.RunFilter{Step: "park"}, with(engine.Waiting)},
			{apitypes.RunFilter{Step: "fail", Error: "http_status"}, with(engine.Failed)},
			{apitypes.RunFilter{Error: "GOT 400"}, with(engine.Failed)},
			{apitypes.RunFilter{Since: start.Add(10 * time.Second), Until: start.Add(20 * time.Second)}, all[230:240]},
		} {
			for _, limit := range []int{1, 7, 1000} {
				if got := r.list(c.filter, limit); !slices.Equal(got, c.want) {
					r.Errorf("%+v by %d: got %d runs, want %d", c.filter, limit, len(got), len(c.want))
				}
			}
		}
	})
}

func TestABulkRerunIsPacedAndASliceThatIsRepeatedRerunsNothingTwice(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		for range 20 {
			r.post("w", "failed")
		}
		r.pass(time.Minute)
		job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.RerunRuns, Rate: 2})
		r.must(err)
		r.pass(2500 * time.Millisecond)
		earlier, err := r.disk.Get(r.ctx, ledger.JobKey(job.ID))
		r.must(err)
		r.pass(2 * time.Second)
		if calls := len(r.made()); calls != 20+10 {
			r.Errorf("%d calls after five seconds' worth", calls)
		}
		// As if the worker had died before it stored its progress.
		_, err = r.disk.Commit(r.ctx, store.Put(earlier))
		r.must(err)
		r.pass(time.Minute)
		job, err = r.Jobs.Get(r.ctx, job.ID)
		if r.must(err); job.Status != apitypes.JobDone || job.Matched != 20 || job.Done != 20 || len(r.made()) != 40 {
			r.Errorf("%+v, %d calls", job, len(r.made()))
		}
	})
}

func TestABulkCancelCountsFirstGoesByAgeAndSurvivesLostWakes(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		for range 250 {
			r.post("w", "waiting")
		}
		r.pass(2 * day)
		young := r.post("w", "waiting")
		r.pass(time.Second)
		request := apitypes.BulkRequest{Action: apitypes.CancelRuns, OlderThan: day, DryRun: true}
		job, err := r.Jobs.Start(r.ctx, request)
		if r.must(err); job.Matched != 250 || job.Status != apitypes.JobDone {
			r.Errorf("the dry run gave %+v", job)
		}
		request.DryRun = false
		r.wakesLost.Store(true)
		job, err = r.Jobs.Start(r.ctx, request)
		r.must(err)
		r.wakesLost.Store(false)
		r.pass(3 * time.Minute)
		r.sweep()
		job, err = r.Jobs.Get(r.ctx, job.ID)
		if r.must(err); job.Done != 250 || !slices.Equal(r.list(apitypes.RunFilter{Statuses: []engine.Status{engine.Waiting}}, 10), []string{young}) {
			r.Errorf("%+v", job)
		}
	})
}

func TestAStoppedJobGoesNoFurther(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		for range 20 {
			r.post("w", "failed")
		}
		r.pass(time.Minute)
		job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.ResumeRuns})
		r.must(err)
		r.pass(1500 * time.Millisecond)
		_, err = r.Jobs.Stop(r.ctx, job.ID)
		r.must(err)
		r.pass(time.Hour)
		job, err = r.Jobs.Get(r.ctx, job.ID)
		if r.must(err); job.Status != apitypes.JobStopped || job.Done != 10 || len(r.made()) != 30 {
			r.Errorf("%+v, %d calls", job, len(r.made()))
		}
	})
}
