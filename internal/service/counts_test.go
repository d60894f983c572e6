package service_test

import (
	"errors"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

func TestAConfirmedCountSparesAnOlderRunThatHasComeToMatch(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + `steps:
  - {id: first, if: trigger.body == "late", wait: {for: 1h}}
  - {id: second, wait: {for: 9d}}`)
		late := r.post("w", "late")
		counted := r.post("w", "early")
		r.pass(time.Minute)
		count, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.CancelRuns, Filter: apitypes.RunFilter{Step: "second"}, DryRun: true})
		r.must(err)
		r.pass(2 * time.Hour)
		job, err := r.Jobs.StartCounted(r.ctx, count.ID, apitypes.Confirmation{})
		r.must(err)
		r.pass(time.Minute)
		r.expectDone(job, 1, 0)
		r.expect(counted, engine.Cancelled)
		r.expect(late, engine.Waiting)
	})
}

func TestACountOfSeveralPagesIsActedOnWhole(t *testing.T) {
	withRig(t, func(r *rig) {
		const runs = 2*apitypes.MaxCount + 30
		r.apply(hooked + "steps: [{id: a, set: 1}]")
		_, err := r.Workflows.Pause(r.ctx, "w")
		r.must(err)
		for i := range runs {
			r.post("w", i)
		}
		r.pass(time.Minute)
		count, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.CancelRuns, Rate: 70, DryRun: true})
		r.must(err)
		r.pass(time.Minute)
		job, err := r.Jobs.StartCounted(r.ctx, count.ID, apitypes.Confirmation{})
		r.must(err)
		r.pass(time.Minute)
		r.expectDone(job, runs, 0)
	})
}

func TestASlowJobOutlastsTheCountThatItConfirms(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		for range 100 {
			r.post("w", "waiting")
		}
		r.pass(time.Minute)
		request := apitypes.BulkRequest{Action: apitypes.CancelRuns, DryRun: true}
		count, err := r.Jobs.Start(r.ctx, request)
		r.must(err)
		unused, err := r.Jobs.Start(r.ctx, request)
		r.must(err)
		r.pass(7*day - time.Minute)
		job, err := r.Jobs.StartCounted(r.ctx, count.ID, apitypes.Confirmation{Rate: 0.001})
		r.must(err)
		r.pass(25 * time.Hour)
		_, err = r.disk.Purge(r.ctx, time.Now())
		r.must(err)
		if _, err := r.Jobs.StartCounted(r.ctx, unused.ID, apitypes.Confirmation{}); !errors.Is(err, refuse.ErrRefused) {
			r.Errorf("a count of eight days ago gave %v", err)
		}
		r.pass(5 * time.Hour)
		r.expectDone(job, 100, 0)
	})
}

// forgetLinks leaves the runs as versions of Bide without successors stored them.
func (r *rig) forgetLinks() {
	r.Helper()
	for _, id := range r.list(apitypes.RunFilter{}, apitypes.MaxCount) {
		run, err := ledger.GetRun(r.ctx, r.disk, id)
		r.must(err)
		run.Successor = ""
		_, err = r.disk.Commit(r.ctx, run.Write())
		r.must(err)
	}
	_, err := r.disk.Commit(r.ctx, store.Delete(ledger.LinksKey))
	r.must(err)
}

// failAndRestart makes that many runs that fail, each with a restart that fails too. It returns the oldest.
func (r *rig) failAndRestart(runs int) string {
	r.Helper()
	r.apply(byBody + "settings: {restart: 1}")
	oldest := r.post("w", "failed")
	for range runs - 1 {
		r.post("w", "failed")
	}
	r.pass(time.Hour)
	r.forgetLinks()
	return oldest
}

func TestABulkJobLeavesOutRunsThatWereRestartedBeforeThereWereLinks(t *testing.T) {
	withRig(t, func(r *rig) {
		r.failAndRestart(130) // more than one slice of the search links
		job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.ResumeRuns, Rate: 1000})
		r.must(err)
		r.pass(time.Minute)
		r.expectDone(job, 130, 0)
	})
}

func TestARunThatWasRestartedBeforeThereWereLinksNeedsForce(t *testing.T) {
	for name, runs := range map[string]int{"found at once": 2, "found by a job": 720} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				oldest := r.failAndRestart(runs)
				if _, err := r.Runs.Rerun(r.ctx, oldest, apitypes.RerunOptions{}); !errors.Is(err, refuse.ErrRefused) {
					r.Errorf("the rerun gave %v", err)
				}
				r.pass(time.Minute)
				if r.expect(oldest, engine.Failed).Successor == "" {
					r.Error("the run names no successor")
				}
			})
		})
	}
}

func TestAJobThatWasStoredWithoutItsRunsGoesOnAndRetriesNoneTwice(t *testing.T) {
	for _, status := range []apitypes.JobStatus{apitypes.JobCounting, apitypes.JobRunning} {
		t.Run(string(status), func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.failAndRestart(3)
				job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.CancelRuns, DryRun: true})
				r.must(err)
				write := ledger.Put(ledger.JobKey(job.ID), &ledger.Job{
					Action: apitypes.RerunRuns, Status: status, Rate: 1, CreatedAt: time.Now(), Filter: ledger.Filter{Statuses: []engine.Status{engine.Failed}},
				})
				write.Due = time.Now()
				_, err = r.disk.Commit(r.ctx, write)
				r.must(err)
				r.pass(3 * time.Minute)
				r.sweep()
				r.pass(time.Minute)
				r.expectDone(job, 3, 3)
			})
		})
	}
}

func TestOfTwoWhoRetryARunAtOnceOneIsRefused(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(byBody)
		id := r.post("w", "failed")
		r.pass(time.Minute)
		r.must(r.Links.Complete(r.ctx))
		r.beforeCommit.Store(new(func([]store.Write) error {
			time.Sleep(time.Second) // both have read the run by then
			return nil
		}))
		results := make(chan error)
		for range 2 {
			go func() {
				_, err := r.Runs.Rerun(r.ctx, id, apitypes.RerunOptions{})
				results <- err
			}()
		}
		first, second := <-results, <-results
		r.pass(time.Minute)
		if _, superseded := errors.AsType[*apitypes.SupersededError](errors.Join(first, second)); !superseded || len(r.made()) != 2 {
			r.Errorf("got %v and %v, and %d calls", first, second, len(r.made()))
		}
	})
}
