package service_test

import (
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

func TestAChangeOfScheduleLosesNoTickWhoseWakeIsLate(t *testing.T) {
	withRig(t, func(r *rig) {
		r.wakesLost.Store(true)
		r.apply("name: w\ntrigger: {schedule: {cron: '0 9 * * *'}}\nsteps: [{id: a, set: 1}]")
		r.pass(9*time.Hour + 20*time.Second)
		r.wakesLost.Store(false)
		r.apply("name: w\ntrigger: {schedule: {cron: '0 9,17 * * *'}}\nsteps: [{id: a, set: 1}]")
		r.pass(9 * time.Hour)
		runs, err := r.History.Runs(r.ctx, apitypes.RunFilter{Statuses: []engine.Status{engine.Succeeded}}, "", 10)
		if r.must(err); len(runs.Items) != 2 {
			r.Errorf("%d runs, want those of 09:00 and 17:00", len(runs.Items))
		}
	})
}
