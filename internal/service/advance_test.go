package service_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service"
	"bide/internal/service/worker"
)

func TestARunSpansInvocationsAndItsRuntimeAddsUpAcrossThem(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: l, loop: {over: '${{ 1..9 }}', steps: [{id: a, timeout: 14m, http: {url: 'https://x.test/a?takes=13m'}}]}}]")
		id := r.post("w", nil)
		r.pass(3 * time.Hour)
		run, calls := r.expect(id, engine.TimedOut), r.made()
		if took := run.EndedAt.Sub(run.StartedAt); took != 90*time.Minute || len(calls) != 7 || r.wakes != 7 {
			r.Fatalf("it took %s, %d calls and %d invocations", took, len(calls), r.wakes)
		}
		for i, c := range calls {
			if c.cutOff != (i == 6) {
				r.Errorf("call %d: %+v; only the runtime may cut one off, never a deadline", i, c)
			}
		}
	})
}

func TestAWorkerInAnotherProcessNoticesACancelWithinSeconds(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, timeout: 10m, http: {url: 'https://x.test/a?takes=9m'}}, {id: b, http: {url: 'https://x.test/b'}}]")
		id := r.post("w", nil)
		r.pass(100 * time.Second)
		r.must(r.Runs.Cancel(r.ctx, id))
		r.pass(3 * time.Second)
		if calls := r.made(); len(calls) != 1 || !calls[0].cutOff {
			r.Errorf("calls: %+v", calls)
		}
		r.pass(time.Hour)
		if run := r.expect(id, engine.Cancelled); run.Steps[0].Status != engine.Cancelled || run.Steps[1].Status != engine.Skipped || len(r.made()) != 1 {
			r.Errorf("steps: %+v", run.Steps)
		}
	})
}

func TestAResultOutlastsAShortOutageOfTheStore(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {method: POST, url: 'https://x.test/a?takes=5s'}}]")
		id := r.post("w", nil)
		r.pass(time.Second)
		r.storeDown.Store(true)
		r.pass(20 * time.Second)
		r.storeDown.Store(false)
		r.pass(2 * time.Second)
		if r.expect(id, engine.Succeeded); len(r.made()) != 1 {
			r.Errorf("calls: %+v", r.made())
		}
	})
}

func TestADrainFinishesTheAttemptInFlightAndLeavesTheRestDue(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/a?takes=5s'}}, {id: b, http: {url: 'https://x.test/b'}}]")
		r.wakesLost.Store(true)
		id, leaving := r.post("w", nil), service.New(r.config)
		time.AfterFunc(time.Second, leaving.Workers.Drain)
		r.must(leaving.Advance(r.ctx, wake.Wake{Key: ledger.RunKey(id)}))
		if run := r.expect(id, engine.Running); run.Steps[0].Status != engine.Succeeded || len(r.made()) != 1 {
			r.Fatalf("steps: %+v", run.Steps)
		}
		r.must(r.Advance(r.ctx, wake.Wake{Key: ledger.RunKey(id)}))
		if r.expect(id, engine.Succeeded); len(r.made()) != 2 {
			r.Errorf("calls: %+v", r.made())
		}
	})
}

func TestAStalledWorkersResultIsRefusedAndBothCallsHaveOneKey(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/a', json: fresh}}, {id: b, wait: {for: 1h}}]")
		r.wakesLost.Store(true)
		id := r.post("w", nil)
		r.wakesLost.Store(false)
		stalled := r.Workers.Work(wake.Wake{Key: ledger.RunKey(id)}, time.Time{})
		plan, err := stalled.Step(r.ctx)
		r.must(err)
		r.Perform(r.ctx, plan.Start[0].Call)

		r.pass(3 * time.Minute)
		r.sweep()
		_, err = stalled.Step(r.ctx, worker.Result{Attempt: plan.Start[0], Outcome: engine.Outcome{Output: "stale"}})
		r.must(err)
		run, calls := r.expect(id, engine.Waiting), r.made()
		if !strings.Contains(string(run.Steps[0].Output), "fresh") || len(calls) != 2 || calls[0].key != calls[1].key {
			r.Errorf("output %s, calls %+v", run.Steps[0].Output, calls)
		}
	})
}

func TestARunThatKillsItsWorkersFailsInTheEnd(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/a?takes=10s'}}]")
		r.wakesLost.Store(true)
		id := r.post("w", nil)
		for range 12 {
			ctx, kill := context.WithCancel(r.ctx)
			time.AfterFunc(time.Second, kill)
			_ = service.New(r.config).Advance(ctx, wake.Wake{Key: ledger.RunKey(id)})
			r.pass(2 * time.Minute)
		}
		if run := r.expect(id, engine.Failed); len(r.made()) != 10 || !strings.Contains(run.Reason, "workers in a row died") {
			r.Errorf("%d calls; %s", len(r.made()), run.Reason)
		}
	})
}

func TestAfterDowntimeOnlyTheLatestTickRunsAndNoneFromWhileDisabled(t *testing.T) {
	withRig(t, func(r *rig) {
		scheduledAt := func() (times []string) {
			runs, err := r.History.Runs(r.ctx, apitypes.RunFilter{}, "", 10)
			r.must(err)
			for _, run := range runs.Items {
				times = append(times, string(r.expect(run.ID, engine.Succeeded).Steps[0].Output))
			}
			return times
		}
		r.wakesLost.Store(true)
		r.apply("name: w\ntrigger: {schedule: {cron: '0 * * * *'}}\nsteps: [{id: a, set: '${{ trigger.scheduled_at }}'}]")
		r.pass(5*time.Hour + 10*time.Minute)
		r.wakesLost.Store(false)
		r.sweep()
		_, err := r.Workflows.Disable(r.ctx, "w", "")
		r.must(err)
		r.pass(3 * time.Hour)
		_, err = r.Workflows.Enable(r.ctx, "w")
		r.must(err)
		r.pass(time.Hour)
		if got := strings.Join(scheduledAt(), " "); got != `"2000-01-01T09:00:00Z" "2000-01-01T05:00:00Z"` {
			r.Error(got)
		}
	})
}

func TestRacingWorkersNeverPassAConcurrencyLimitAndStartTheOldestFirst(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/a?takes=10s'}}]\nsettings: {concurrency: {limit: 3}}")
		var ids []string
		for range 30 {
			ids = append(ids, r.post("w", nil))
		}
		queued, err := r.History.Runs(r.ctx, apitypes.RunFilter{Statuses: []engine.Status{engine.Queued}}, "", 100)
		if r.must(err); len(queued.Items) < 27 {
			r.Errorf("%d are listed as queued", len(queued.Items))
		}
		r.pass(time.Hour)
		first := r.expect(ids[0], engine.Succeeded).StartedAt
		for i, id := range ids {
			if got, want := r.expect(id, engine.Succeeded).StartedAt.Sub(first), time.Duration(i/3)*10*time.Second; got < want || got > want+2*time.Second {
				r.Errorf("run %d started after %s, want %s", i, got, want)
			}
		}
	})
}
