package service_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

const nestedWaits = hooked + `steps:
  - {id: first, http: {url: "https://x.test/first"}}
  - id: each
    loop:
      over: [1, 2]
      concurrency: 2
      steps:
        - id: both
          parallel:
            branches:
              - steps: [{id: pause, wait: {for: 1h}}]
              - steps: [{id: choose, branch: [{if: "false", steps: [{id: no, set: 1}]}, {steps: [{id: paid, wait: {event: paid, key: "${{ item }}"}}]}]}]
  - {id: last, http: {url: "https://x.test/last"}}
`

func TestARunWhoseVersionDoesNotCompileStandsByAndLosesNothing(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply(nestedWaits)
		id := r.post("w", nil)
		r.pass(time.Minute)
		undo := r.rewrite(ledger.VersionKey("w", 1), flaw)
		for _, key := range []string{"1", "2"} {
			r.must(r.Events.Send(r.ctx, apitypes.Event{Name: "paid", Key: key}))
		}
		for range 24 {
			r.pass(time.Hour)
			r.sweep()
		}

		if run := r.expect(id, engine.Waiting); !strings.Contains(run.Reason, "version 1 of workflow w does not compile") {
			r.Error(run.Reason)
		}
		byStep, err := r.History.Runs(r.ctx, apitypes.RunFilter{Step: "last"}, "", 10)
		if err != nil || len(byStep.Items) != 0 || len(r.runsOf("")) != 1 {
			r.Errorf("listing runs gives %+v, %v", byStep, err)
		}
		if r.wakes > 35 || len(r.made()) != 1 {
			r.Errorf("a day took %d wakes and made the calls %v", r.wakes, r.made())
		}

		undo()
		r.pass(time.Hour)
		r.expect(id, engine.Succeeded)
		if len(r.made()) != 2 {
			r.Errorf("the calls are %v", r.made())
		}
	})
}

func TestRunsWhoseVersionDoesNotCompileAreCancelled(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply(nestedWaits + "settings: {concurrency: {limit: 2}}\n")
		ids := []string{r.post("w", nil), r.post("w", nil), r.post("w", nil), r.post("w", nil)}
		r.pass(time.Minute)
		_, err := r.Workflows.Pause(r.ctx, "w")
		r.must(err)
		ids = append(ids, r.post("w", nil))
		r.rewrite(ledger.VersionKey("w", 1), flaw)

		r.must(r.Runs.Cancel(r.ctx, ids[0]))
		r.pass(2 * time.Hour)
		r.expect(ids[0], engine.Cancelled)
		if err := r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}); !errors.Is(err, refuse.ErrRefused) {
			r.Errorf("deleting it with live runs gives %v", err)
		}
		r.must(r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{CancelRuns: true}))
		r.pass(5 * time.Minute)
		for _, id := range ids {
			r.expect(id, engine.Cancelled)
		}
		if len(r.made()) != 2 {
			r.Errorf("the calls are %v", r.made())
		}
	})
}

func TestCancellingARunWhoseVersionDoesNotCompileCancelsItsChild(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply("name: child\n" + pausing)
		r.apply(hooked + "steps: [{id: a, call: {workflow: child, wait: true}}, {id: b, wait: {for: 1s}}]\n")
		id := r.post("w", nil)
		r.pass(time.Minute)
		r.rewrite(ledger.VersionKey("w", 1), flaw)
		r.must(r.Runs.Cancel(r.ctx, id))
		r.pass(time.Minute)
		r.expect(r.runsOf("child")[0].ID, engine.Cancelled)
	})
}

func TestATriggerWithNoCallerLeavesAFailedRunToRerunOnceTheWorkflowIsReplaced(t *testing.T) {
	for _, trigger := range []string{"{event: {pattern: {source: [shop]}}}", "{record: {type: order}}", `{schedule: {cron: "0 9 * * *"}}`} {
		withRig(t, func(r *rig) {
			source := "name: w\ntrigger: " + trigger + "\nsteps: [{id: a, set: 1}]"
			r.apply(source)
			r.rewrite(ledger.VersionKey("w", 1), flaws["an unknown key"])
			_, err := r.Bus.Send(r.ctx, map[string]any{"source": "shop", "detail-type": "paid", "detail": map[string]any{}})
			r.must(err)
			_, err = r.Records.Patch(r.ctx, recordKey("order/1"), map[string]any{"paid": true})
			r.must(err)
			r.pass(12 * time.Hour)

			runs := r.runsOf("w")
			if len(runs) != 1 || runs[0].Status != engine.Failed || !strings.Contains(runs[0].Reason, "does not compile") {
				r.Fatalf("%s gave %+v", trigger, runs)
			}
			r.apply(source)
			again, err := r.Runs.Rerun(r.ctx, runs[0].ID, apitypes.RerunOptions{})
			r.must(err)
			r.pass(time.Second)
			r.expect(again.Run, engine.Succeeded)
		})
	}
}

func TestAWebhookWhoseWorkflowDoesNotCompileTellsItsSenderToTryAgain(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply(hooked + pausing)
		r.rewrite(ledger.VersionKey("w", 1), flaw)
		if _, err := r.Webhooks.Find(r.ctx, "w"); err == nil || errors.Is(err, refuse.ErrNotFound) || errors.Is(err, refuse.ErrRefused) {
			r.Errorf("got %v, want an error of Bide's own", err)
		}
	})
}

func TestAWaitOnACalendarThatDoesNotCompileLastsUntilItIsReplaced(t *testing.T) {
	withRig(t, func(r *rig) {
		r.applyCalendar("calendar: office\n")
		r.apply(hooked + "steps: [{id: a, wait: {for: 1h, calendar: office}}]")
		id := r.post("w", nil)
		r.pass(time.Minute)
		r.rewrite(officeDocument, flaws["no YAML"])
		r.pass(5 * time.Hour)
		if run := r.expect(id, engine.Waiting); !strings.Contains(run.Reason, "calendar office does not compile") {
			r.Error(run.Reason)
		}
		r.applyCalendar("calendar: office\n")
		r.pass(time.Second)
		r.expect(id, engine.Succeeded)
	})
}

const refusedStep = hooked + "steps: [{id: a, http: {url: \"https://x.test/refuse\"}}]\n"

func TestARestartWaitsWhileItsVersionDoesNotCompile(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(refusedStep + "settings: {restart: 1}\n")
		id := r.post("w", nil)
		r.pass(time.Second)
		undo := r.rewrite(ledger.VersionKey("w", 1), flaws["no YAML"])
		r.pass(90 * time.Minute)
		if run := r.expect(id, engine.Failed); !run.RestartAt.After(time.Now()) {
			r.Errorf("the restart is due at %v", run.RestartAt)
		}
		undo()
		r.pass(time.Hour)
		if len(r.made()) != 2 {
			r.Errorf("the calls are %v", r.made())
		}
	})
}

func TestARunIsNotMovedToAVersionThatDoesNotCompile(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(refusedStep)
		id := r.post("w", nil)
		r.pass(time.Second)
		r.apply(refusedStep + "description: second\n")
		r.rewrite(ledger.VersionKey("w", 2), flaws["an unknown key"])
		if err := r.Runs.Resume(r.ctx, id, apitypes.ResumeOptions{Current: true}); !errors.Is(err, refuse.ErrRefused) {
			r.Errorf("got %v", err)
		}
	})
}
