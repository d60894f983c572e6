package service_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/caller"
)

func (r *rig) keyed(key string) context.Context {
	return caller.WithIdempotency(r.ctx, caller.Idempotency{Key: key})
}

func TestAnEventIsStoredOnceForSevenDaysEvenIfItsRepeatsRace(t *testing.T) {
	withRig(t, func(r *rig) {
		send := func() {
			if err := r.Events.Send(r.keyed("k"), apitypes.Event{Name: "paid"}); err != nil {
				r.Error(err)
			}
		}
		expectStored := func(want int) {
			r.Helper()
			events := 0
			for _, item := range r.items() {
				if strings.HasPrefix(item.Sort, ledger.VersionPrefix) {
					events++
				}
			}
			if events != want {
				r.Errorf("%d events are stored, want %d", events, want)
			}
		}
		r.beforeCommit.Store(new(func([]store.Write) error {
			time.Sleep(time.Second)
			return nil
		}))
		var senders sync.WaitGroup
		for range 5 {
			senders.Go(send)
		}
		senders.Wait()
		r.pass(7*day - time.Hour)
		send()
		expectStored(1)
		r.pass(2 * time.Hour)
		send()
		expectStored(2)
		r.pass(time.Minute)
	})
}

func TestABusEventThatFailedHalfWayStartsEachWorkflowOnceWhenItIsRepeated(t *testing.T) {
	withRig(t, func(r *rig) {
		for _, name := range []string{"a", "b"} {
			r.apply("name: " + name + "\ntrigger: {event: {pattern: {source: [shop]}}}\nsteps: [{id: a, set: 1}]")
		}
		event := map[string]any{"source": "shop", "detail-type": "Order", "detail": map[string]any{}}
		r.wakesLost.Store(true)
		r.beforeCommit.Store(new(func([]store.Write) error {
			r.storeDown.Store(true) // after this one
			return nil
		}))
		if _, err := r.Bus.Send(r.keyed("k"), event); err == nil || errors.Is(err, refuse.ErrInvalid) {
			r.Fatalf("with the store down, got %v", err)
		}
		r.beforeCommit.Store(nil)
		r.storeDown.Store(false)
		runs, err := r.Bus.Send(r.keyed("k"), event)
		r.must(err)
		if all := r.list(apitypes.RunFilter{}, 10); len(runs) != 2 || len(all) != 2 {
			r.Errorf("the answer has the runs %v, and there are %v", runs, all)
		}
	})
}
