package service_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service"
	"bide/internal/service/worker"
)

var errUnreadable = errors.New("the page cannot be read")

// unreadablePages fails each read of a run's pages while it is broken.
type unreadablePages struct {
	store.Store
	broken bool
}

func (s *unreadablePages) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if s.broken && strings.HasPrefix(key.Sort, ledger.PagePrefix) {
		return store.Item{}, errUnreadable
	}
	return s.Store.Get(ctx, key)
}

func TestAResultIsNotStoredWhileTheRunsCredentialsCannotBeRead(t *testing.T) {
	withRig(t, func(r *rig) {
		const token = "not-a-real-token-0001"
		r.apply(hooked + "steps: [{id: login, http: {url: 'https://x.test/login'}}, {id: use, http: {url: 'https://x.test/use'}}]")
		r.wakesLost.Store(true)
		id := r.post("w", nil)
		ready := wake.Wake{Key: ledger.RunKey(id)}
		dead := r.Workers.Work(ready, time.Time{})
		plan, err := dead.Step(r.ctx)
		r.must(err)
		_, err = dead.Step(r.ctx, worker.Result{Attempt: plan.Start[0], Outcome: engine.Outcome{Output: map[string]any{"access_token": token}}})
		r.must(err)

		// After a takeover, a result is stored before the engine is advanced.
		r.pass(3 * time.Minute)
		pages := &unreadablePages{Store: r.config.Store}
		config := r.config
		config.Store = pages
		next := service.New(config).Workers.Work(ready, time.Time{})
		_, err = next.Step(r.ctx)
		r.must(err)
		plan, err = next.Step(r.ctx)
		r.must(err)

		// A change to the header makes the worker load the run anew.
		header, err := ledger.GetRun(r.ctx, r.disk, id)
		r.must(err)
		_, err = r.disk.Commit(r.ctx, header.Write())
		r.must(err)
		next.Recheck()
		pages.broken = true
		_, err = next.Step(r.ctx, worker.Result{Attempt: plan.Start[0], Outcome: engine.Outcome{Output: "for " + token}})
		if !errors.Is(err, errUnreadable) {
			r.Fatalf("the step gave %v", err)
		}

		pages.broken = false
		_, err = next.Step(r.ctx)
		r.must(err)
		if use := r.expect(id, engine.Running).Steps[1]; string(use.Output) != `"for ***"` {
			r.Errorf("the output is %s", use.Output)
		}
	})
}
