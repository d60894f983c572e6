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

func TestARestartStartsNoChildBesideOneThatIsResumedJustThen(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(`{name: child, steps: [{id: approval, wait: {event: ok, timeout: 1h}}]}`)
		r.apply(hooked + "steps: [{id: c, call: {workflow: child}}]\nsettings: {restart: true}")
		parent := r.post("w", 1)
		r.pass(time.Hour + time.Second)
		child := r.expect(parent, engine.Failed).Steps[0].Child

		r.beforeCommit.Store(new(func(writes []store.Write) error {
			if slices.ContainsFunc(writes, func(w store.Write) bool { return w.Sort == ledger.TriggerSort }) {
				r.beforeCommit.Store(nil)
				return r.Runs.Resume(r.ctx, child, apitypes.ResumeOptions{})
			}
			return nil
		}))
		r.pass(30 * time.Minute)
		r.expect(child, engine.Waiting)
		if successor := r.expect(parent, engine.Failed).Successor; successor != "" {
			r.Fatalf("run %s was started while the child was at work", successor)
		}

		r.must(r.Events.Send(r.ctx, apitypes.Event{Name: "ok"}))
		r.pass(2 * time.Minute)
		r.expect(r.expect(parent, engine.Failed).Successor, engine.Succeeded)
	})
}
