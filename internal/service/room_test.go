package service_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service"
	"bide/internal/service/worker"
)

// process is one `bide serve` on the rig's store: all its wakes go to one service, until it is killed.
type process struct {
	*service.Service
	ctx  context.Context
	kill context.CancelFunc
}

type tasksFunc func(context.Context, workflow.Call) engine.Outcome

func (f tasksFunc) Perform(ctx context.Context, c workflow.Call) engine.Outcome { return f(ctx, c) }

// boot starts a process, which takes the rig's triggers from then on.
func (r *rig) boot(b *budget.Budget, tasks worker.Tasks) *process {
	p := &process{}
	p.ctx, p.kill = context.WithCancel(r.ctx)
	config := r.config
	config.Exclusive, config.Waker, config.Budget, config.Tasks = true, p, b, tasks
	p.Service = service.New(config)
	r.Service = p.Service
	return p
}

func (p *process) Arm(_ context.Context, w wake.Wake) error {
	go func() {
		select {
		case <-time.After(time.Until(w.At)):
			_ = p.Advance(p.ctx, w) // what comes of an error is for the test to see
		case <-p.ctx.Done():
		}
	}()
	return nil
}

func (p *process) Disarm(context.Context, wake.Wake) error { return nil }

func (p *process) takeUp(runs ...string) {
	for _, id := range runs {
		_ = p.Arm(p.ctx, wake.Wake{Key: ledger.RunKey(id), At: time.Now()})
	}
}

const poolBytes = 16 << 20

func smallBudget() *budget.Budget {
	return &budget.Budget{
		Attempts: budget.NewPool(40, 0), Transfers: budget.NewPool(poolBytes, 32<<10), Work: budget.NewPool(poolBytes, 128<<10), Caches: 1 << 20,
	}
}

// expectAllFree fails if any room was not given back.
func (r *rig) expectAllFree(b *budget.Budget) {
	r.Helper()
	for name, pool := range map[string]*budget.Pool{"attempts": b.Attempts, "transfers": b.Transfers, "work": b.Work} {
		// The first claim goes past the capacity, and the second can then have only what is free.
		if !pool.Claim("first").TryTake(2*pool.Capacity()) || !pool.Claim("second").TryTake(pool.Capacity()*3/4) {
			r.Errorf("room for %s is still held", name)
		}
	}
}

// peak follows how many of something there are at once.
type peak struct {
	mu        sync.Mutex
	now, most int
}

func (p *peak) add(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now += change
	p.most = max(p.most, p.now)
}

const payment = "name: payment\ntrigger: {webhook: {}}\nsteps: [{id: pay, http: {method: POST, url: 'https://x.test/pay?takes=10s'}}]"

func loopOf(step string) string {
	return "steps: [{id: all, loop: {over: '${{ 1..100 }}', concurrency: 100, steps: [" + step + "]}}]"
}

func (r *rig) callsTo(path string) (calls []call) {
	for _, c := range r.made() {
		if c.path == path {
			calls = append(calls, c)
		}
	}
	return calls
}

func TestAttemptsWaitForAConnectionOffTheirClocksAndHoldUpNoOtherWorkflow(t *testing.T) {
	withRig(t, func(r *rig) {
		var open peak
		b := smallBudget()
		r.boot(b, tasksFunc(func(ctx context.Context, c workflow.Call) engine.Outcome {
			open.add(1)
			defer open.add(-1)
			return r.Perform(ctx, c)
		}))
		r.apply(hooked + "settings: {max_runtime: 4m}\n" + loopOf("{id: call, timeout: 11s, http: {url: 'https://x.test/slow?takes=10s'}}"))
		r.apply(payment)
		var runs []string
		for range 3 {
			runs = append(runs, r.post("w", nil))
		}
		r.pass(time.Second)
		ordered := time.Now()
		runs = append(runs, r.post("payment", nil))
		r.pass(10 * time.Minute)

		for _, id := range runs {
			r.expect(id, engine.Succeeded)
		}
		if paid := r.callsTo("/pay"); len(paid) != 1 || !paid[0].start.Equal(ordered) || len(r.callsTo("/slow")) != 300 || open.most > 22 {
			r.Errorf("payments %+v, %d other calls, %d at once", paid, len(r.callsTo("/slow")), open.most)
		}
		r.expectAllFree(b)
	})
}

func TestTimeSpentOnlyWaitingForRoomIsNoPartOfMaxRuntime(t *testing.T) {
	withRig(t, func(r *rig) {
		r.boot(smallBudget(), r)
		r.apply(hooked + "settings: {max_runtime: 15s}\nsteps: [{id: call, http: {url: 'https://x.test/slow?takes=10s'}}]")
		var runs []string
		for range 100 {
			runs = append(runs, r.post("w", nil))
		}
		r.pass(2 * time.Minute)
		for _, id := range runs {
			r.expect(id, engine.Succeeded)
		}
	})
}

func TestALargeReplyWaitsForRoomOffItsClock(t *testing.T) {
	withRig(t, func(r *rig) {
		const replyBytes = 3 << 20
		var held peak
		b := smallBudget()
		r.boot(b, tasksFunc(func(ctx context.Context, c workflow.Call) engine.Outcome {
			if budget.ClaimOf(ctx).Take(ctx, replyBytes) == nil {
				held.add(replyBytes)
				defer held.add(-replyBytes)
			}
			return r.Perform(ctx, c)
		}))
		r.apply(hooked + loopOf("{id: call, timeout: 11s, http: {url: 'https://x.test/large?takes=10s'}}"))
		id := r.post("w", nil)
		r.pass(20 * time.Minute)
		r.expect(id, engine.Succeeded)
		if len(r.made()) != 100 || held.most > poolBytes {
			r.Errorf("%d calls, with %d bytes at once", len(r.made()), held.most)
		}
		r.expectAllFree(b)
	})
}

func TestLargeRequestsAreSentAFewAtATime(t *testing.T) {
	withRig(t, func(r *rig) {
		var held peak
		b := smallBudget()
		r.boot(b, tasksFunc(func(_ context.Context, c workflow.Call) engine.Outcome {
			size := len(c.(*workflow.HTTPCall).Body)
			held.add(size)
			defer held.add(-size)
			time.Sleep(time.Second)
			return engine.Outcome{}
		}))
		r.apply(hooked + "settings: {logs: never}\n" + loopOf(`{id: call, http: {url: 'https://x.test/up', text: "${{ repeat('x', 1000000) }}"}}`))
		id := r.post("w", nil)
		r.pass(2 * time.Minute)
		r.expect(id, engine.Succeeded)
		if held.most > poolBytes/2 {
			r.Errorf("%d bytes were being sent at once", held.most)
		}
		r.expectAllFree(b)
	})
}

func TestARunThatWaitsForAReplyHoldsNoRoomAndReadsItsDataAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		b := smallBudget()
		r.boot(b, r)
		r.apply(hooked + `steps:
  - {id: copy, set: "${{ trigger.body }}"}
  - {id: all, loop: {over: "${{ [1, 2] }}", steps: [
      {id: call, http: {url: 'https://x.test/slow?takes=10s', json: "${{ item + len(trigger.body) + len(steps.copy.output) }}"}}]}}
  - {id: sum, set: "${{ sum(map(steps.all.output, .body)) }}"}`)
		var runs []string
		for range 8 {
			runs = append(runs, r.post("w", strings.Repeat("x", 1_000_000)))
		}
		r.pass(25 * time.Second)
		for _, id := range runs {
			if steps := r.expect(id, engine.Succeeded).Steps; string(steps[len(steps)-1].Output) != "4000003" {
				r.Errorf("the sum is %s", steps[len(steps)-1].Output)
			}
		}
		r.expectAllFree(b)
	})
}

func TestAnEvaluationWaitsForRoomWhileSmallOnesGoOn(t *testing.T) {
	withRig(t, func(r *rig) {
		b := smallBudget()
		r.boot(b, r)
		r.apply(hooked + "settings: {max_runtime: 5s}\n" + `steps: [{id: build, set: "${{ len(map(1..20, repeat('x', trigger.body))) }}"}, {id: call, http: {url: 'https://x.test/a'}}]`)
		other := b.Work.Claim("other")
		other.Ask(2 * poolBytes)
		large := r.post("w", 1_000_000)
		r.pass(time.Second)
		small := r.post("w", 1000)
		r.pass(time.Minute)
		r.expect(small, engine.Succeeded)
		r.expect(large, engine.Queued)
		other.Close()
		r.pass(time.Second)
		r.expect(large, engine.Succeeded)
		r.expectAllFree(b)
	})
}

func TestACancelledRunGivesItsRoomBack(t *testing.T) {
	withRig(t, func(r *rig) {
		b := smallBudget()
		r.boot(b, r)
		r.apply(hooked + loopOf("{id: call, http: {url: 'https://x.test/slow?takes=20s'}}"))
		id := r.post("w", nil)
		r.pass(time.Second)
		r.must(r.Runs.Cancel(r.ctx, id))
		r.pass(5 * time.Second)
		r.expect(id, engine.Cancelled)
		r.expectAllFree(b)
	})
}

const killer = "name: killer\ntrigger: {webhook: {}}\nsteps: [{id: kill, http: {url: 'https://x.test/kill?takes=1s'}}]"

// live starts a process that dies of any call to /kill, and returns once it has, or has been up for five minutes.
func (r *rig) live(begin func(*process)) {
	var p *process
	p = r.boot(smallBudget(), tasksFunc(func(ctx context.Context, c workflow.Call) engine.Outcome {
		outcome := r.Perform(ctx, c)
		if strings.Contains(c.(*workflow.HTTPCall).URL, "/kill") {
			p.kill()
		}
		return outcome
	}))
	begin(p)
	select {
	case <-p.ctx.Done():
	case <-time.After(5 * time.Minute):
		p.kill()
	}
	r.pass(time.Second)
}

func TestOnlyTheRunThatKillsTheProcessFailsForIt(t *testing.T) {
	for _, killerFirst := range []bool{true, false} {
		withRig(t, func(r *rig) {
			var killing string
			var paying []string
			r.live(func(*process) {
				r.apply(killer)
				r.apply(payment)
				killing, paying = r.post("killer", nil), []string{r.post("payment", nil), r.post("payment", nil)}
			})
			for range 12 {
				r.live(func(p *process) {
					if killerFirst {
						p.takeUp(killing)
						r.pass(time.Millisecond)
					}
					p.takeUp(paying...)
					r.pass(time.Millisecond)
					p.takeUp(killing)
				})
			}
			if run := r.expect(killing, engine.Failed); !strings.Contains(run.Reason, "10 workers in a row died") {
				r.Error(run.Reason)
			}
			for _, id := range paying {
				r.expect(id, engine.Succeeded)
			}
			if sent := len(r.callsTo("/pay")); sent != 3*len(paying) {
				r.Errorf("two payments were sent %d times, want three times each", sent)
			}
		})
	}
}

func TestASlowPaymentOutlastsAStreamOfNewKillers(t *testing.T) {
	withRig(t, func(r *rig) {
		var paying string
		r.live(func(*process) {
			r.apply(killer)
			r.apply(payment)
			paying = r.post("payment", nil)
			r.post("killer", nil)
		})
		for range 12 {
			r.live(func(p *process) {
				p.takeUp(paying)
				r.pass(time.Millisecond)
				r.post("killer", nil)
			})
		}
		r.expect(paying, engine.Succeeded)
		if sent := len(r.callsTo("/pay")); sent > 6 {
			r.Errorf("the payment was sent %d times", sent)
		}
	})
}

func TestManyRunsOnTrialWhoseCallsHangAllGoOnWithinMinutes(t *testing.T) {
	withRig(t, func(r *rig) {
		var runs []string
		for life := range 3 {
			p := r.boot(nil, r)
			if life == 0 {
				r.apply(hooked + "steps: [{id: call, timeout: 5m, http: {url: 'https://x.test/slow?takes=4m'}}]")
				for range 50 {
					runs = append(runs, r.post("w", nil))
				}
			}
			p.takeUp(runs...)
			r.pass(time.Second)
			if life < 2 {
				p.kill()
				r.pass(time.Second)
			}
		}
		r.pass(7 * time.Minute)
		for _, id := range runs {
			r.expect(id, engine.Succeeded)
		}
	})
}

func TestAPanicInATaskFailsItsOwnStep(t *testing.T) {
	withRig(t, func(r *rig) {
		r.boot(smallBudget(), tasksFunc(func(ctx context.Context, c workflow.Call) engine.Outcome {
			if strings.Contains(c.(*workflow.HTTPCall).URL, "/panic") {
				panic("s3cret")
			}
			return r.Perform(ctx, c)
		}))
		r.apply(hooked + "steps: [{id: a, http: {url: 'https://x.test/panic'}}, {id: b, http: {url: 'https://x.test/b'}}]")
		id := r.post("w", nil)
		r.pass(time.Second)
		if run := r.expect(id, engine.Failed); !strings.HasPrefix(run.Reason, "Step a met a fault in Bide") || len(r.callsTo("/b")) != 1 {
			r.Errorf("%s; calls %+v", run.Reason, r.made())
		}
	})
}

// panicky is a store on which reading a record panics.
type panicky struct{ store.Store }

func (s panicky) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if kind, _ := ledger.Kind(key); kind == ledger.RecordKind {
		panic("s3cret")
	}
	return s.Store.Get(ctx, key)
}

func TestAPanicInTheWorkOnAStepFailsThatStepAndRepeatsNoCall(t *testing.T) {
	withRig(t, func(r *rig) {
		r.config.Store = panicky{r.config.Store}
		r.boot(smallBudget(), r)
		r.apply(hooked + `steps:
  - {id: pay, http: {url: 'https://x.test/pay'}}
  - {id: note, record: {key: order/1, set: {paid: true}}}
  - {id: ship, http: {url: 'https://x.test/ship'}}`)
		id := r.post("w", nil)
		r.pass(time.Second)
		run := r.expect(id, engine.Failed)
		if got := fmt.Sprint(len(r.callsTo("/pay")), len(r.callsTo("/ship"))); !strings.HasPrefix(run.Reason, "Step note met a fault in Bide") || got != "1 1" {
			r.Errorf("%s; calls %s", run.Reason, got)
		}
	})
}

func TestAPanicOutsideAnyStepFailsItsOwnRun(t *testing.T) {
	withRig(t, func(r *rig) {
		r.boot(smallBudget(), r)
		r.apply(payment)
		id := r.post("payment", nil)
		r.pass(time.Second)
		once := func([]store.Write) error {
			r.beforeCommit.Store(nil)
			panic("s3cret")
		}
		r.beforeCommit.Store(&once)
		r.pass(time.Minute)
		if run := r.expect(id, engine.Failed); !strings.HasPrefix(run.Reason, "The run met a fault in Bide") || len(r.made()) != 1 {
			r.Errorf("%s; calls %+v", run.Reason, r.made())
		}
	})
}
