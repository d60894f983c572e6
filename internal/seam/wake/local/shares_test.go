package local

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

func shareByPrefix(_ context.Context, key store.Key) (wake.Share, error) {
	owner, _, _ := strings.Cut(key.Partition, "/")
	return wake.Share{Owner: owner, Weight: 1}, nil
}

func TestABacklogGoesOnBehindWakesThatHaveNothingLeftToDo(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		r.shareOf = shareByPrefix
		r.job = taking(time.Second)
		r.run()
		armGone := func(due time.Duration) {
			if err := r.Arm(r.Context(), wake.Wake{Key: store.Key{Partition: "a/gone", Sort: "head"}, At: r.began.Add(due)}); err != nil {
				r.Fatal(err)
			}
			synctest.Wait()
		}
		r.arm("a/first", 0)
		// This moves the timer's cursor past the place of a/behind.
		armGone(15 * ms)
		r.jobsBy(20 * ms)
		for range maxResumed {
			armGone(20 * ms)
		}
		r.arm("a/behind", 10*ms)
		r.jobsBy(500 * ms)
		// This takes the other worker, so that none is free as the first one leaves.
		r.arm("b/other", 500*ms)
		r.wantJobsBy(10*time.Second, job{"a/first", 0}, job{"b/other", 500 * ms}, job{"a/behind", time.Second})
	})
}

func TestAnOwnerThatHangsStarvesNoOtherAndItsBacklogAllRuns(t *testing.T) {
	const backlog, workers = 3 * maxWaiting, 16
	withRig(t, workers, func(r *rig) {
		r.shareOf = shareByPrefix
		var hanging, most atomic.Int32
		r.job = func(_ context.Context, wk wake.Wake) error {
			if wk.Share.Owner == "slow" {
				most.Store(max(most.Load(), hanging.Add(1)))
				time.Sleep(100 * ms)
				hanging.Add(-1)
			}
			return nil
		}
		for i := range backlog {
			r.commit(fmt.Sprintf("slow/%05d", i), time.Second)
		}
		r.commit("quick/timer", 2*time.Second)
		r.run()
		time.Sleep(3 * time.Second)
		if err := r.Arm(r.Context(), r.commit("quick/fresh", 3*time.Second)); err != nil {
			r.Fatal(err)
		}
		// Before the first sweep, which would make up for a wake that the share lost.
		time.Sleep(50 * time.Second)

		r.jobsMu.Lock()
		defer r.jobsMu.Unlock()
		began := map[string]time.Duration{}
		for _, j := range r.jobs {
			began[j.name] = j.at
		}
		if began["quick/timer"] != 2*time.Second || began["quick/fresh"] != 3*time.Second {
			r.Errorf("the quick owner's work began at %s and %s", began["quick/timer"], began["quick/fresh"])
		}
		if len(began) != backlog+2 || len(r.jobs) != backlog+2 || most.Load() != workers/2 {
			r.Errorf("%d items began in %d jobs, with at most %d slow ones at once", len(began), len(r.jobs), most.Load())
		}
	})
}
