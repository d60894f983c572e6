package service_test

import (
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/worker"
)

func TestARunThatJoinsAThrottleJustBeforeItsTurnDoesNotWaitForTheSweep(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, set: 1}]\nsettings: {throttle: {limit: 3, per: 1s}}")
		r.post("w", 1)
		r.pass(time.Second/3 - 100*time.Microsecond)
		second := r.post("w", 2)
		r.pass(10 * time.Millisecond)
		r.expect(second, engine.Succeeded)
	})
}

func TestARunThatTakesManyEarlyEventsKeepsItsCommitsSmall(t *testing.T) {
	withRig(t, func(r *rig) {
		const events = 200
		r.apply(hooked + `steps: [{id: late, wait: {for: 1m}}, {id: each, loop: {over: "${{ 1..200 }}", steps: [{id: a, wait: {event: go, key: k}}]}}]`)
		id := r.post("w", 1)
		for range events {
			r.must(r.Events.Send(r.ctx, apitypes.Event{Name: "go", Key: "k"}))
		}
		r.pass(2 * time.Minute)
		r.expect(id, engine.Succeeded)
		for _, item := range r.items() {
			if len(item.Value) > 1500 {
				r.Fatalf("%s has %d bytes", item.Sort, len(item.Value))
			}
		}
	})
}

func TestACancelRightAfterATakeoverStopsTheRepeatedAttempt(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + `steps: [{id: a, http: {url: "https://x.test/"}}]`)
		r.wakesLost.Store(true)
		id := r.post("w", 1)
		step := func(work *worker.Work) worker.Plan {
			plan, err := work.Step(r.ctx)
			r.must(err)
			return plan
		}
		ready := wake.Wake{Key: ledger.RunKey(id)}
		if plan := step(r.Workers.Work(ready, time.Time{})); len(plan.Start) != 1 {
			r.Fatalf("the first worker got %+v", plan)
		}
		r.pass(2 * time.Minute)
		second := r.Workers.Work(ready, time.Time{})
		step(second)
		r.must(r.Runs.Cancel(r.ctx, id))
		if plan := step(second); len(plan.Start) > 0 {
			r.Error("the attempt was made again")
		}
	})
}
