package service_test

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// inBulk has, for each action, a workflow whose runs it applies to.
var inBulk = map[apitypes.Action]string{
	apitypes.CancelRuns:  hooked + "steps: [{id: a, wait: {for: 9d}}]",
	apitypes.ReleaseRuns: hooked + "steps: [{id: a, set: 1}]\nsettings: {delayed_start: {name: Later, always: 5d}}",
	apitypes.ResumeRuns:  hooked + "steps: [{id: a, wait: {event: e, timeout: 10m}}]",
	apitypes.RerunRuns:   hooked + "steps: [{id: a, wait: {event: e, timeout: 10m}}]",
}

// startBulk starts a job on that many runs. Its worker has not begun when it returns.
func (r *rig) startBulk(action apitypes.Action, runs int, beforeCommit func([]store.Write) error) (apitypes.Job, []string) {
	r.Helper()
	r.apply(inBulk[action])
	ids := make([]string, runs)
	for i := range ids {
		ids[i] = r.post("w", i)
	}
	r.pass(time.Hour)
	r.wakesLost.Store(true)
	job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: action, Rate: 10_000})
	r.must(err)
	r.wakesLost.Store(false)
	r.pass(3 * time.Minute)
	r.beforeCommit.Store(&beforeCommit)
	return job, ids
}

func (r *rig) expectDone(job apitypes.Job, done, refused int) {
	r.Helper()
	job, err := r.Jobs.Get(r.ctx, job.ID)
	if r.must(err); job.Status != apitypes.JobDone || job.Done != done || job.Refused != refused {
		r.Errorf("want %d done and %d refused, got %+v", done, refused, job)
	}
}

// dieAt fails every commit for a second, from the one in which a job acts on its Nth run.
func (r *rig) dieAt(number int32) func([]store.Write) error {
	var seen atomic.Int32
	return func(writes []store.Write) error {
		if slices.ContainsFunc(writes, isNewlyActedOn) && seen.Add(1) == number {
			r.storeDown.Store(true)
			time.AfterFunc(time.Second, func() { r.storeDown.Store(false) })
			return errors.New("killed")
		}
		return nil
	}
}

func isNewlyActedOn(w store.Write) bool {
	if kind, _ := ledger.Kind(w.Key); kind != ledger.RunKind || w.Sort != ledger.Head {
		return false
	}
	run, err := ledger.DecodeRun(w.Item)
	return err == nil && (run.Status == engine.Queued || run.Status == engine.Cancelled)
}

func TestAJobCountsWhatAWorkerDidBeforeItDied(t *testing.T) {
	for action := range inBulk {
		t.Run(string(action), func(t *testing.T) {
			withRig(t, func(r *rig) {
				job, _ := r.startBulk(action, 12, r.dieAt(6))
				r.sweep()
				r.pass(5 * time.Minute)
				r.sweep()
				r.expectDone(job, 12, 0)
			})
		})
	}
}

func TestAJobThatIsTakenUpAgainSparesARunThatNoLongerMatches(t *testing.T) {
	withRig(t, func(r *rig) {
		job, ids := r.startBulk(apitypes.CancelRuns, 12, r.dieAt(6))
		r.sweep()
		r.pass(5 * time.Minute)
		r.must(r.Runs.Cancel(r.ctx, ids[0]))
		r.sweep()
		r.expectDone(job, 11, 0)
	})
}

func TestAJobActsOnSeveralRunsAtOnce(t *testing.T) {
	for action := range inBulk {
		t.Run(string(action), func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.config.BulkWidth = 16
				job, _ := r.startBulk(action, 160, func([]store.Write) error {
					time.Sleep(10 * time.Millisecond)
					return nil
				})
				r.sweep() // and a second passes, which is time for 100 commits in a row
				r.expectDone(job, 160, 0)
			})
		})
	}
}

func TestTwoWorkersOnOneSliceCountEachRunOnce(t *testing.T) {
	for action := range inBulk {
		t.Run(string(action), func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.config.BulkWidth = 4
				job, _ := r.startBulk(action, 40, func([]store.Write) error {
					time.Sleep(300 * time.Millisecond)
					return nil
				})
				r.sweep()
				r.must(r.Arm(r.ctx, wake.Wake{Key: ledger.JobKey(job.ID), At: time.Now(), Cause: wake.Ready}))
				r.pass(time.Minute)
				r.expectDone(job, 40, 0)
			})
		})
	}
}

func TestCancellingAQueueInBulkStartsNoneOfIt(t *testing.T) {
	withRig(t, func(r *rig) {
		r.config.BulkWidth = 16
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/'}}, {id: b, wait: {for: 9d}}]\nsettings: {concurrency: {limit: 1}}")
		var oldest string
		for i := range 8 {
			oldest = cmp.Or(oldest, r.post("w", i))
			r.pass(time.Second)
		}
		// The queued runs are slow to cancel, and the one with the slot is not.
		r.beforeCommit.Store(new(func(writes []store.Write) error {
			if slices.ContainsFunc(writes, func(w store.Write) bool { return isCancelOfAnother(w, oldest) }) {
				time.Sleep(time.Second)
			}
			return nil
		}))
		job, err := r.Jobs.Start(r.ctx, apitypes.BulkRequest{Action: apitypes.CancelRuns, Rate: 10_000})
		r.must(err)
		r.pass(time.Minute)
		if r.expectDone(job, 8, 0); len(r.made()) != 1 {
			r.Errorf("%d runs made their call, want only the first", len(r.made()))
		}
	})
}

func isCancelOfAnother(w store.Write, id string) bool {
	run, err := ledger.DecodeRun(w.Item)
	return err == nil && w.Key != ledger.RunKey(id) && run.Status == engine.Cancelled
}

func TestABulkRerunPassesOverARunThatSucceedsWhileItsSliceIsUnderWay(t *testing.T) {
	withRig(t, func(r *rig) {
		// The job is held up at its first run, the newer one. By then it has read both.
		var heldUp atomic.Bool
		job, ids := r.startBulk(apitypes.RerunRuns, 2, func(writes []store.Write) error {
			if slices.ContainsFunc(writes, isNewlyActedOn) && heldUp.CompareAndSwap(false, true) {
				time.Sleep(time.Minute)
			}
			return nil
		})
		r.sweep()
		r.must(r.Runs.Resume(r.ctx, ids[0], apitypes.ResumeOptions{}))
		r.pass(time.Second)
		r.must(r.Events.Send(r.ctx, apitypes.Event{Name: "e"}))
		r.pass(time.Second)
		r.expect(ids[0], engine.Succeeded)

		r.pass(time.Minute)
		r.expectDone(job, 1, 0)
		run, err := ledger.GetRun(r.ctx, r.config.Store, ids[0])
		r.must(err)
		if run.Successor != "" {
			r.Errorf("the run that had succeeded was rerun, as %s", run.Successor)
		}
	})
}
