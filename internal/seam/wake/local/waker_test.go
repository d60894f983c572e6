package local

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/seam/wake"
)

func TestADueWakeStartsAtOnceWithoutReadingTheIndex(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		var got wake.Wake
		r.job = func(_ context.Context, wk wake.Wake) error { got = wk; return nil }
		r.run()
		reads := r.items.reads.Load()
		r.arm("a", 0)
		r.wantJobsBy(time.Second, job{"a", 0})
		if got.Generation != 7 || got.Cause != wake.Wait || r.items.reads.Load() != reads {
			r.Errorf("got %+v after %d reads", got, r.items.reads.Load()-reads)
		}
	})
}

func TestFutureWakesComeOnTimeInAnyOrderOfArming(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.job = func(_ context.Context, wk wake.Wake) error {
			if wk.Generation != 0 {
				r.Errorf("from the index came %+v", wk)
			}
			return nil
		}
		r.run()
		for _, j := range []job{{"days", 72*time.Hour + ms}, {"later", 9 * time.Second}, {"soon", 1500 * time.Microsecond}, {"between", time.Second}} {
			r.arm(j.name, j.at)
			synctest.Wait()
		}
		r.wantJobsBy(100*time.Hour, job{"soon", 2 * ms}, job{"between", time.Second}, job{"later", 9 * time.Second}, job{"days", 72*time.Hour + ms})
	})
}

func TestAWakeJustBeforeItsRoundedTimeIsNotLost(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.run()
		time.Sleep(300 * time.Microsecond)
		r.arm("a", 300*time.Microsecond)
		r.wantJobsBy(time.Second, job{"a", ms})
	})
}

func TestAnIdleWakerReadsTheIndexOnlyToSweep(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.run()
		for i := range 100 {
			r.arm(fmt.Sprint(i), 48*time.Hour-time.Duration(i)*time.Second)
			synctest.Wait()
		}
		r.wantJobsBy(10 * sweepInterval)
		if reads := r.items.reads.Load(); reads > 2*11 {
			r.Errorf("%d reads in 11 sweeps", reads)
		}
	})
}

func TestWakesThatWereLostAreFoundAtStartAndByTheSweep(t *testing.T) {
	withRig(t, 0, func(r *rig) {
		r.commit("old", -time.Hour)
		r.arm("armed before Run", time.Second)
		r.run()
		r.commit("behind the cursor", -time.Hour)
		r.wantJobsBy(time.Hour, job{"old", 0}, job{"armed before Run", time.Second}, job{"behind the cursor", sweepInterval})
	})
}

func TestAWakeArmedDuringAScanIsNotPassedOver(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.job = taking(time.Second)
		r.run()
		r.arm("first", 5*ms)
		r.arm("second", 10*ms)
		r.jobsBy(9 * ms)
		r.items.afterDue.Store(new(sync.OnceValue(func() error {
			r.arm("unseen", 8*ms)
			return nil
		})))
		r.wantJobsBy(10*time.Second, job{"first", 5 * ms}, job{"second", 1005 * ms}, job{"unseen", 2005 * ms})
	})
}

func TestAWakeForAKeyAtWorkIsMadeUpFor(t *testing.T) {
	for _, due := range []time.Duration{0, 5 * ms} {
		withRig(t, 0, func(r *rig) {
			r.job = taking(time.Second)
			r.run()
			r.arm("a", 0)
			synctest.Wait()
			r.arm("a", due)
			r.wantJobsBy(10*time.Second, job{"a", 0}, job{"a", time.Second})
		})
	}
}

func TestEveryWakeOfManyIsWorkedOnPromptly(t *testing.T) {
	withRig(t, 3, func(r *rig) {
		r.job = taking(100 * time.Microsecond)
		r.run()
		var arming sync.WaitGroup
		for client := range 8 {
			arming.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(client)))
				for i := range 200 {
					time.Sleep(time.Duration(random.IntN(8)) * 250 * time.Microsecond)
					r.arm(fmt.Sprint(client, "/", i), time.Since(r.began)+time.Duration(random.IntN(20)-8)*250*time.Microsecond)
				}
			})
		}
		arming.Wait()
		if jobs := r.jobsBy(time.Second); len(jobs) != 8*200 {
			r.Errorf("%d jobs", len(jobs))
		}
	})
}

func TestABacklogRunsOldestFirstAheadOfFreshWakes(t *testing.T) {
	const backlog, workers, each = 5000, 10, 500 * ms
	withRig(t, workers, func(r *rig) {
		var atOnce atomic.Int32
		goroutines := runtime.NumGoroutine()
		r.job = func(context.Context, wake.Wake) error {
			defer atOnce.Add(-1)
			if atOnce.Add(1) > workers || runtime.NumGoroutine() > goroutines+3*workers {
				r.Errorf("%d calls on %d goroutines", atOnce.Load(), runtime.NumGoroutine())
			}
			time.Sleep(each)
			return nil
		}
		for i := range backlog {
			r.commit(fmt.Sprintf("old/%04d", i), time.Duration(i/1000-10)*time.Second)
		}
		r.run()
		time.Sleep(ms)
		for i := range 1000 {
			r.arm(fmt.Sprint("fresh/", i), time.Since(r.began))
			time.Sleep(100 * ms)
		}
		jobs := r.jobsBy(time.Hour)
		if len(jobs) != backlog+1000 {
			r.Fatalf("%d jobs", len(jobs))
		}
		for _, j := range jobs[:backlog] {
			var i int
			if _, err := fmt.Sscanf(j.name, "old/%d", &i); err != nil || j.at != time.Duration(i/workers)*each {
				r.Fatalf("out of turn: %v", j)
			}
		}
	})
}

func TestRunStartsNothingMoreAndWaitsForItsCalls(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		r.job = func(ctx context.Context, _ wake.Wake) error {
			time.Sleep(time.Minute)
			if ctx.Err() != nil {
				r.Error("the context of Advance ended")
			}
			return nil
		}
		r.run()
		r.arm("at work", 0)
		r.arm("future", time.Second)
		synctest.Wait()
		r.stop()
		r.arm("too late", 0)
		<-r.ended
		if took := time.Since(r.began); took != time.Minute {
			r.Errorf("Run returned after %v", took)
		}
		r.wantJobsBy(time.Hour, job{"at work", 0})
	})
}
