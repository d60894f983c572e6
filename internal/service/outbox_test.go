package service_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

const day = 24 * time.Hour

func (r *rig) holding(text string) (keys []string) {
	for _, item := range r.items() {
		if strings.Contains(fmt.Sprintf("%s %s", item.Key, item.Value), text) {
			keys = append(keys, item.Partition+" "+item.Sort)
		}
	}
	return keys
}

// busySteps takes the trigger's data through everything that stores some.
const busySteps = `
dedupe: trigger.body.name
steps:
  - {id: send, http: {url: "https://x.test/a", json: {name: "${{ trigger.body.name }}", key: "${{ secrets.KEY }}"}}}
  - {id: refused, optional: true, http: {url: "https://x.test/refuse", json: "${{ trigger.body }}"}}
  - id: each
    loop:
      over: ["${{ steps.send.output.body.name }}"]
      steps:
        - {id: pause, wait: {for: 1m}}
        - {id: child, call: {workflow: child, input: "${{ item }}"}}
  - {id: news, wait: {event: e, key: "${{ trigger.body.name }}", timeout: 1m, on_timeout: continue}}
  - {id: answer, wait: {callback: c}}
  - {id: done, end: {reason: "Done for ${{ steps.answer.output.data }} ${{ steps.each.output }}"}}
`

func TestWhatALogLevelDoesNotKeepIsGoneFromTheWholeStore(t *testing.T) {
	for _, logs := range []string{"never", "on-error", "always"} {
		withRig(t, func(r *rig) {
			r.apply("name: child\nsteps: [{id: echo, set: '${{ trigger.body }}'}]\nsettings: {logs: on-error}")
			r.apply(hooked + busySteps + "settings: {logs: " + logs + ", concurrency: {limit: 1, key: trigger.body.name}}")
			id := r.post("w", map[string]any{"name": "Wilhelmina"})
			r.pass(time.Hour)
			address, err := r.Callbacks.AddressOf(r.ctx, id, "answer")
			r.must(err)
			r.must(r.Callbacks.Answer(r.ctx, address, apitypes.Request{Body: "Wilhelmina says yes"}))
			r.pass(time.Minute)
			run := r.expect(id, engine.Succeeded)
			if keys := r.holding("Wilhelmina"); (len(keys) > 0) != (logs == "always") {
				r.Errorf("logs: %s leaves the data in %q", logs, keys)
			}
			if shown := string(run.Steps[0].Input) + string(run.Steps[0].Output); strings.Contains(shown, "s3cret") || run.Steps[1].Error == nil {
				r.Errorf("logs: %s shows %s and %s", logs, shown, run.Steps[1].Error)
			}
		})
	}
}

func (r *rig) expire() {
	r.Helper()
	r.sweep()
	_, err := r.disk.Purge(r.ctx, time.Now())
	r.must(err)
}

func TestExpiryNeverTakesWhatALiveRunNeedsAndLeavesNothingOfAnEndedOne(t *testing.T) {
	for name, rest := range map[string]string{
		"no wait":       "{id: w, set: 1}",
		"a short wait":  "{id: w, wait: {for: 3d}}",
		"a long wait":   "{id: w, wait: {for: 400d}}",
		"many waits":    "{id: l, loop: {over: '${{ 1..20 }}', steps: [{id: w, wait: {for: 20d}}]}}",
		"an open-ended": "{id: w, wait: {record: a/1, when: record.done}}",
	} {
		withRig(t, func(r *rig) {
			r.apply(hooked + "steps: [{id: a, set: '${{ trigger.body }}'}, " + rest + ", {id: b, http: {url: 'https://x.test/${{ steps.a.output }}/${{ trigger.body }}'}}]\nsettings: {retention: 1d}")
			id := r.post("w", "seven")
			for range 45 {
				r.pass(10 * day)
				r.expire()
			}
			_, err := r.Records.Patch(r.ctx, recordKey("a/1"), map[string]any{"done": true})
			r.must(err)
			r.pass(2 * day)
			r.expire()
			if calls := r.made(); len(calls) != 1 || calls[0].path != "/seven/seven" {
				r.Errorf("%s: calls %+v", name, calls)
			}
			if _, err := r.History.Run(r.ctx, id); !errors.Is(err, refuse.ErrNotFound) || len(r.holding(id)) > 0 {
				r.Errorf("%s: past its retention the run gives %v, and %q are left", name, err, r.holding(id))
			}
		})
	}
}

func TestAFailedChildIsKeptAsLongAsItsParentCanBeResumed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply("name: child\nsteps: [{id: a, http: {url: 'https://x.test/a'}}, {id: b, http: {url: 'https://x.test/refuse'}}]\nsettings: {retention: 1h}")
		r.apply(hooked + "steps: [{id: c, call: {workflow: child}}]")
		id := r.post("w", nil)
		for range 8 {
			r.pass(10 * day)
			r.expire()
		}
		r.must(r.Runs.Resume(r.ctx, id, apitypes.ResumeOptions{}))
		r.pass(time.Minute)
		if calls := r.made(); len(calls) != 3 || calls[2].path != "/refuse" {
			r.Errorf("calls: %+v", calls)
		}
		for range 14 {
			r.pass(10 * day)
			r.expire()
		}
		if left := r.holding(ledger.RunKind + "/"); len(left) > 0 {
			r.Errorf("%q are left", left)
		}
	})
}
