package service_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service"
	"bide/internal/service/caller"
	"bide/internal/service/worker"
)

func TestABusyWorkerSoonSeesThatItIsAskedToEnd(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(`
name: child
steps:
  - id: each
    loop: {over: "${{ 1..10 }}", steps: [{id: pay, http: {url: "https://x.test/pay?takes=1s"}}]}
`)
		r.apply(hooked + "steps: [{id: ask, call: {workflow: child}}]")
		parent := r.post("w", nil)
		r.pass(500 * time.Millisecond)
		r.must(r.Runs.Cancel(r.ctx, parent))
		r.pass(time.Minute)
		if made := len(r.made()); made > 3 {
			t.Errorf("the child made %d calls, though it was asked to end during its first", made)
		}
	})
}

func TestStepsThatWriteDoNotKeepALostRacesChildRunning(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply("name: child\nsteps: [{id: long, wait: {for: 1h}}]")
		r.apply(hooked + `
steps:
  - id: first
    parallel:
      first: true
      branches:
        - steps: [{id: ask, call: {workflow: child}}]
        - steps: [{id: quick, http: {url: "https://x.test/quick?takes=1s"}}]
  - id: each
    loop: {over: "${{ 1..300 }}", steps: [{id: note, record: {key: "item/${{ item }}", set: {seen: true}}}]}
`)
		slowly := func([]store.Write) error {
			time.Sleep(50 * time.Millisecond)
			return nil
		}
		r.beforeCommit.Store(&slowly)
		parent := r.post("w", nil)
		r.pass(3 * time.Second)

		r.expect(parent, engine.Running)
		children, err := r.History.Runs(r.ctx, apitypes.RunFilter{Workflow: "child"}, "", 10)
		r.must(err)
		r.expect(children.Items[0].ID, engine.Cancelled)
		r.pass(time.Minute)
		r.expect(parent, engine.Succeeded)
	})
}

func TestOnlyALeaseOfAnEarlierProcessIsVoidInAnExclusiveOne(t *testing.T) {
	withRig(t, func(r *rig) {
		r.wakesLost.Store(true)
		r.config.Exclusive = true
		r.Service = service.New(r.config)
		r.apply(hooked + `steps: [{id: pay, http: {url: "https://x.test/pay?takes=10s"}}]`)
		id := r.post("w", nil)
		ready := wake.Wake{Key: ledger.RunKey(id)}
		go func() { _ = r.Advance(r.ctx, ready) }() // what comes of an error shows in the run
		r.pass(time.Second)

		plan, err := r.Workers.Work(ready, time.Time{}).Step(r.ctx)
		r.must(err)
		if !plan.Done {
			t.Error("a second worker of the process took a lease that the first still holds")
		}
		r.pass(time.Minute)
		r.expect(id, engine.Succeeded)
		if made := r.made(); len(made) != 1 || made[0].cutOff {
			t.Errorf("the calls are %+v, want one that ends by itself", made)
		}
	})
}

func TestACancelThatLosesRacesIsAuditedOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: long, wait: {for: 1h}}]")
		id := r.post("w", nil)
		r.pass(time.Second)

		r.wakesLost.Store(true)
		var commits atomic.Int32
		loseThree := func([]store.Write) error {
			if commits.Add(1) <= 3 {
				return store.ErrConflict
			}
			return nil
		}
		r.beforeCommit.Store(&loseThree)
		r.must(r.Runs.Cancel(caller.WithName(context.Background(), "ops"), id))

		r.expect(id, engine.Cancelled)
		trail, err := r.Trail.List(r.ctx, "", 10)
		r.must(err)
		if len(trail.Items) != 1 {
			t.Errorf("the audit trail is %+v, want one entry", trail.Items)
		}
	})
}

// journalReads counts the journal's entries that are read.
type journalReads struct {
	store.Store
	entries atomic.Int64
}

func (s *journalReads) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	items, err := s.Store.Range(ctx, r)
	if r.Prefix == ledger.EntryPrefix {
		s.entries.Add(int64(len(items)))
	}
	return items, err
}

func TestAResumedRunDoesNotReadItsWholeJournalAtEachWake(t *testing.T) {
	withRig(t, func(r *rig) {
		const items = 300
		reads := &journalReads{Store: r.config.Store}
		r.config.Store = reads
		const source = hooked + `
steps:
  - id: before
    loop: {over: "${{ 1..300 }}", steps: [{id: pay, http: {url: "https://x.test/${{ item % 50 == 0 ? 'refuse' : 'pay' }}"}}]}
  - id: after
    needs: [before]
    loop: {over: "${{ 1..300 }}", steps: [{id: pause, wait: {for: 1m}}]}
`
		r.apply(source)
		id := r.post("w", nil)
		r.pass(24 * time.Hour)
		r.expect(id, engine.Failed)

		r.apply(strings.Replace(source, "refuse", "mended", 1))
		r.must(r.Runs.Resume(r.ctx, id, apitypes.ResumeOptions{Current: true}))
		reads.entries.Store(0)
		r.pass(24 * time.Hour)
		read := reads.entries.Load()

		r.expect(id, engine.Succeeded)
		if made := len(r.made()); made != items+items/50 {
			t.Errorf("%d calls were made, want one for each item and one more for each that failed", made)
		}
		if read > 5*items {
			t.Errorf("%d entries were read in %d wakes", read, items)
		}
	})
}

func TestAWorkerThatTakesARunBackForgetsItsEarlierAttempts(t *testing.T) {
	withRig(t, func(r *rig) {
		r.wakesLost.Store(true)
		r.apply(hooked + `steps: [{id: pay, timeout: 10m, http: {method: POST, url: "https://x.test/pay"}}]`)
		id := r.post("w", nil)
		step := func(work *worker.Work, results ...worker.Result) worker.Plan {
			r.Helper()
			plan, err := work.Step(r.ctx, results...)
			r.must(err)
			return plan
		}
		keyOf := func(plan worker.Plan) string {
			r.Helper()
			if len(plan.Start) != 1 {
				r.Fatalf("%d attempts start, want one", len(plan.Start))
			}
			return plan.Start[0].Call.(*workflow.HTTPCall).Header.Get("Idempotency-Key")
		}
		ready := wake.Wake{Key: ledger.RunKey(id)}
		first, second := r.Workers.Work(ready, time.Time{}), r.Workers.Work(ready, time.Time{})
		sent := step(first)

		// The second worker's attempt may have been charged.
		r.pass(2 * time.Minute)
		step(second)
		keyOf(step(second))

		r.pass(2 * time.Minute)
		if taken := step(first); !slices.Contains(taken.Abort, sent.Start[0]) {
			t.Error("the attempt from before the lease was lost goes on")
		}
		declined := engine.Outcome{Failure: &engine.Failure{Code: "http_status", Message: "got 402", Status: 402}}
		again := step(first, worker.Result{Attempt: sent.Start[0], Outcome: declined})
		if keyOf(again) != keyOf(sent) {
			t.Error("the step is sent again under another key")
		}
	})
}
