package local

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/seam/wake"
)

var errBroken = errors.New("out of order")

func TestAFailureIsLoggedAndRetriedAfterGrowingPausesThatHoldNoWorker(t *testing.T) {
	for _, fail := range []func() error{func() error { return errBroken }, func() error { panic(errBroken) }} {
		withRig(t, 1, func(r *rig) {
			failures := 0
			r.job = func(_ context.Context, wk wake.Wake) error {
				if wk.Key.Partition == "bad" {
					if failures++; failures != 4 && failures != 6 {
						return fail()
					}
				}
				return nil
			}
			r.run()
			r.arm("bad", 0)
			r.arm("good", 150*ms)
			r.jobsBy(50 * ms)
			r.arm("bad", 50*ms)
			r.jobsBy(time.Second)
			r.arm("bad", time.Second)
			r.wantJobsBy(time.Hour, job{"bad", 0}, job{"bad", 100 * ms}, job{"good", 150 * ms}, job{"bad", 300 * ms}, job{"bad", 700 * ms},
				job{"bad", 1000 * ms}, job{"bad", 1100 * ms})
			if logs := r.logs.String(); strings.Count(logs, errBroken.Error()) != 4 || !strings.Contains(logs, "partition=bad") {
				r.Errorf("logs:\n%s", logs)
			}
		})
	}
}

func TestWorkThatArmsItselfAndFailsIsNoHotLoop(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.job = func(context.Context, wake.Wake) error {
			r.arm("bad", 0)
			time.Sleep(ms)
			return errBroken
		}
		r.run()
		r.arm("bad", 0)
		if tries := len(r.jobsBy(time.Hour)); tries < 60 || tries > 70 {
			r.Errorf("%d tries in an hour", tries)
		}
	})
}

func TestWhenEverythingFailsMemoryIsBoundedAndNothingIsLost(t *testing.T) {
	withRig(t, 8, func(r *rig) {
		r.job = func(context.Context, wake.Wake) error {
			if time.Since(r.began) < 50*ms {
				return errBroken
			}
			return nil
		}
		const items = maxResting + 100
		for i := range items {
			r.commit(fmt.Sprint(i), 0)
		}
		kept := func() int {
			r.mu.Lock()
			defer r.mu.Unlock()
			return len(r.resting)
		}
		r.run()
		if kept() != maxResting {
			r.Errorf("%d keys are kept", kept())
		}
		if jobs := r.jobsBy(sweepInterval); len(jobs) != 2*items || kept() != 0 {
			r.Errorf("%d jobs; %d keys are kept", len(jobs), kept())
		}
	})
}

func TestAnIndexThatFailsIsReadAgainAfterAPause(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.commit("a", 0)
		r.items.afterDue.Store(new(func() error { return errBroken }))
		r.run()
		r.wantJobsBy(time.Second)
		r.items.afterDue.Store(nil)
		r.wantJobsBy(time.Hour, job{"a", 1500 * ms})
		if n := strings.Count(r.logs.String(), "cannot read the due index"); n != 4 {
			r.Errorf("%d failures were logged", n)
		}
	})
}
