package service_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// reports is an observer that keeps a line for each call.
type reports struct {
	mu    sync.Mutex
	lines []string
}

func (o *reports) add(format string, args ...any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(o.lines, fmt.Sprintf(format, args...))
}

func (o *reports) RunEnded(r metrics.Run) {
	o.add("%s %s/%s after %s", r.Status, r.Step, r.Code, r.Took)
}
func (o *reports) Retried(a metrics.Attempt)              { o.add("retry %s", a.Step) }
func (o *reports) Woken(c wake.Cause, late time.Duration) { o.add("%s late by %s", c, late) }
func (o *reports) Recovered(w wake.Wake)                  { o.add("recovered %s", w.Cause) }

// observe returns what wants exactly these reports since its last call, in any order.
func (r *rig) observe() (expect func(lines ...string)) {
	o := &reports{}
	r.config.Metrics = o
	r.Service = service.New(r.config)
	return func(lines ...string) {
		r.Helper()
		o.mu.Lock()
		defer o.mu.Unlock()
		if !slices.Equal(slices.Sorted(slices.Values(o.lines)), slices.Sorted(slices.Values(lines))) {
			r.Errorf("the reports are %q, want %q", o.lines, lines)
		}
		o.lines = nil
	}
}

func TestARunIsReportedOnceHoweverItEnds(t *testing.T) {
	withRig(t, func(r *rig) {
		expect := r.observe()
		r.apply(hooked + "if: trigger.body.n > 0\nsteps: [{id: nap, wait: {for: 1m}}, {id: send, http: {url: 'https://x.test/${{ trigger.body.path }}'}}]")
		r.post("w", map[string]any{"n": 1, "path": "a"})
		r.post("w", map[string]any{"n": 1, "path": "refuse"})
		r.post("w", map[string]any{"n": "one"})
		cancelled := r.post("w", map[string]any{"n": 1})
		r.pass(time.Second)

		r.storeDown.Store(true)
		if r.Runs.Cancel(r.ctx, cancelled) == nil {
			r.Fatal("a cancel needs the store")
		}
		r.storeDown.Store(false)
		r.must(r.Runs.Cancel(r.ctx, cancelled))
		r.pass(time.Hour)
		expect("failed /if after 0s", "cancelled / after 1s", "succeeded / after 1m0s", "failed send/http_status after 1m0s", "wait late by 0s", "wait late by 0s")
	})
}

func TestTheSweepReportsALostWakeButNotTheEndOfRetention(t *testing.T) {
	withRig(t, func(r *rig) {
		r.config.ExpireItems = false
		expect := r.observe()
		r.apply(hooked + "steps: [{id: nap, wait: {for: 1m}}, {id: again, wait: {for: 1m}}]")
		id := r.post("w", nil)
		r.pass(time.Second)
		r.wakesLost.Store(true)
		r.pass(5*time.Minute - time.Second)
		r.wakesLost.Store(false)
		r.sweep()
		r.expect(id, engine.Succeeded)
		expect("wait late by 0s", "recovered wait", "wait late by 3m0s", "succeeded / after 5m0s")

		r.pass(400 * day)
		r.sweep()
		if _, err := r.History.Run(r.ctx, id); err == nil {
			r.Error("the sweep has not ended the run's retention")
		}
		expect()
	})
}
