package service_test

import (
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
)

func TestATriggerThatRacesWithTheEndOfAPauseMeetsTheWorkflowAsItIsThen(t *testing.T) {
	withRig(t, func(r *rig) {
		deliverAcross := func(change func() error) (apitypes.Admitted, error) {
			_, err := r.Workflows.Pause(r.ctx, "w")
			r.must(err)
			hook, err := r.Webhooks.Find(r.ctx, "w")
			r.must(err)
			r.must(change())
			return hook.Deliver(r.ctx, apitypes.Request{Header: http.Header{}})
		}
		r.apply(hooked + "steps: [{id: a, set: 1}]")
		admitted, err := deliverAcross(func() error {
			_, err := r.Workflows.Unpause(r.ctx, "w", apitypes.RunNow)
			return err
		})
		r.must(err)
		r.pass(time.Second)
		r.expect(admitted.Run, engine.Succeeded)

		if _, err := deliverAcross(func() error { return r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}) }); !errors.Is(err, refuse.ErrNotFound) {
			r.Errorf("a trigger of a deleted workflow got %v", err)
		}
	})
}

func TestOfABurstUnderDebounceEveryTriggerIsAdmittedAndOneRuns(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/a'}}]\nsettings: {debounce: {for: 1m}, concurrency: {limit: 1, on_limit: skip}, throttle: {limit: 1, per: 1s}}")
		hook, err := r.Webhooks.Find(r.ctx, "w")
		r.must(err)
		var burst sync.WaitGroup
		for range 100 {
			burst.Go(func() {
				if _, err := hook.Deliver(r.ctx, apitypes.Request{Header: http.Header{}}); err != nil {
					r.Error(err)
				}
			})
		}
		burst.Wait()
		r.pass(time.Hour)
		cancelled, err := r.History.Runs(r.ctx, apitypes.RunFilter{Statuses: []engine.Status{engine.Cancelled}}, "", 100)
		if r.must(err); len(r.made()) != 1 || len(cancelled.Items) != 99 {
			r.Errorf("%d ran and %d were cancelled", len(r.made()), len(cancelled.Items))
		}
	})
}
