package service_test

import (
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

const heldForADay = hooked + "steps: [{id: a, set: 1}]\nsettings: {delayed_start: {name: Later, always: 1d}}"

func (r *rig) pauseAndUnpause() {
	r.Helper()
	_, err := r.Workflows.Pause(r.ctx, "w")
	r.must(err)
	_, err = r.Workflows.Unpause(r.ctx, "w", apitypes.Never)
	r.must(err)
}

func TestAHeadForgetsTheChoicesThatNoHeldRunNeeds(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(heldForADay)
		var ids []string
		for range 50 {
			ids = append(ids, r.post("w", nil))
			r.pauseAndUnpause()
			r.pass(12 * time.Hour)
		}
		head, _, err := ledger.Get[ledger.Workflow](r.ctx, r.disk, ledger.WorkflowKey("w"))
		if r.must(err); len(head.Decisions) > 4 {
			r.Errorf("the head has %d decisions", len(head.Decisions))
		}
		r.expect(ids[48], engine.Succeeded)

		// Neither an old choice nor a new workflow of the name upsets the count.
		_, err = r.Workflows.Disable(r.ctx, "w", apitypes.Never)
		r.must(err)
		r.pass(time.Second)
		r.expect(ids[49], engine.Cancelled)
		r.must(r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}))
		r.apply(heldForADay)
		id := r.post("w", nil)
		r.pass(day + time.Second)
		r.expect(id, engine.Succeeded)
	})
}

func TestAChoiceIsKeptForAHeldRunThatItHasNotReached(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(heldForADay)
		r.wakesLost.Store(true)
		id := r.post("w", nil)
		_, err := r.Workflows.Disable(r.ctx, "w", apitypes.Never)
		r.must(err)
		for range 5 {
			r.pass(day)
			r.pauseAndUnpause()
		}
		r.wakesLost.Store(false)
		r.sweep()
		r.expect(id, engine.Cancelled)
	})
}
