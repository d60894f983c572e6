package chaos

import (
	"context"
	"fmt"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

const (
	longestStall = 8 * time.Minute
	// cutOffWithin is how long an attempt may go on once its run has ended. It is less than half a lease, whose renewal would notice too.
	cutOffWithin = 20 * time.Second
)

var errKilled = fmt.Errorf("the process is gone: %w", errInjected)

// process is one service in a bubble, with the real driver. A goroutine cannot be killed, so those of a
// dead process are cut off instead: all that they ask of the world fails, and they run out without effect.
type process struct {
	b       *bubble
	name    string
	service *service.Service
	// life ends when the process is killed.
	life context.Context
	kill context.CancelFunc
	// stalledUntil is the end of the latest stall of any of its workers.
	stalledUntil time.Time
	// calledAt is when a function was last called for a wake, and answeredAt when the process last got an attempt's answer.
	calledAt, answeredAt time.Time
	// These are the host's chances to crash the process: when the store has acted and not yet answered, and when the provider has.
	afterUse, afterSend func()
}

// workingOn is the key of a context's value: the item that Advance was called for.
type workingOn struct{}

func (b *bubble) newProcess() *process {
	p := &process{b: b, name: fmt.Sprint("p", len(b.processes))}
	p.life, p.kill = context.WithCancel(context.Background())
	b.processes = append(b.processes, p)
	return p
}

func (p *process) store() faultyStore { return faultyStore{p.b.w, p.inTurn} }

func (p *process) dead() bool { return p.life.Err() != nil }

// post is the bubble's, for a message that dies with the process.
func (p *process) post(name string, do func()) {
	p.b.post(p.name+" "+name, func() {
		if !p.dead() {
			do()
		}
	})
}

// spawn makes a call on a goroutine, and passes its error to ended. If the process is killed meanwhile, that is errKilled.
func (p *process) spawn(name string, do call, ended func(error)) {
	b := p.b
	b.calls++
	b.goroutines.Go(func() {
		err := do(p.life, p.service)
		b.post(p.name+" end of "+name, func() {
			b.calls--
			if p.dead() {
				err = errKilled
			}
			ended(err)
		})
	})
}

func (p *process) advance(ctx context.Context, armed wake.Wake) error {
	return p.service.Advance(context.WithValue(ctx, workingOn{}, armed.Key), armed)
}

// inTurn waits for the move in which the world uses the store.
func (p *process) inTurn(ctx context.Context, use storeUse) error {
	item, isWorker := ctx.Value(workingOn{}).(store.Key)
	name := item.Partition + " reads " + withoutCopy(use.partition)
	if use.commits {
		name = item.Partition + " commits " + withoutCopy(use.partition)
	}
	answer := make(chan error, 1)
	p.post(name, func() {
		w := p.b.w
		delay, shown := p.latency(use), ""
		if use.commits || *trace {
			shown = p.name + " " + name
		}
		if use.commits && isWorker && w.fault(0.7) {
			w.saw("worker stalled")
			delay = w.within(longestStall)
			p.stalledUntil = later(p.stalledUntil, w.now.Add(delay))
		}
		w.after(delay, shown, func() {
			if !p.dead() {
				err := use.do()
				p.afterUse()
				answer <- err
			}
		})
	})
	var err error
	select {
	case err = <-answer:
	case <-p.life.Done():
	}
	if p.dead() {
		return errKilled
	}
	return err
}

// latency is now and then as long as a burst of outsiders, so that they race with the workers.
func (p *process) latency(use storeUse) time.Duration {
	switch w := p.b.w; {
	case use.commits && w.fault(15):
		w.saw("commit raced")
		return w.within(2 * time.Second)
	case !use.commits && w.fault(3):
		return w.within(time.Second)
	default:
		return w.within(3 * time.Millisecond)
	}
}

// withoutCopy leaves out which copy of a workflow's head is read, since the seed does not choose that.
func withoutCopy(partition string) string {
	if parts := strings.Split(partition, "/"); parts[0] == "workflow" {
		return "workflow/" + parts[1]
	}
	return partition
}

// Perform implements worker.Tasks.
func (p *process) Perform(ctx context.Context, request workflow.Call) engine.Outcome {
	_, run := ledger.Kind(ctx.Value(workingOn{}).(store.Key))
	path := pathIn(request)
	answer := make(chan engine.Outcome, 1)
	p.post("attempt "+run+" "+path, func() {
		w := p.b.w
		sentAt := w.now
		w.log("%s attempts %s %s", p.name, run, path)
		p.checkTimeLeft(ctx, run, path)
		outcome, took := w.send(run, path, w.witness.nextAttempt(run, path), request)
		p.afterSend()
		w.after(took, "answer "+run+" "+path, func() {
			if ctx.Err() == nil {
				p.checkStillWanted(run, path, sentAt)
				p.answeredAt = w.now
				answer <- outcome
			} else if !p.dead() {
				w.saw("attempt cut off")
			}
		})
	})
	select {
	case outcome := <-answer:
		return outcome
	case <-ctx.Done():
		return engine.Outcome{Failure: &engine.Failure{Code: "no_answer", Message: "was cut off", Transient: true}}
	}
}

// checkTimeLeft fails the seed if a worker begins an attempt that its deadline could cut off. Its first attempts are always made.
func (p *process) checkTimeLeft(ctx context.Context, run, path string) {
	deadline, bounded := ctx.Deadline()
	if !bounded || !p.answeredAt.After(p.calledAt) || p.stalledUntil.After(p.calledAt) {
		return
	}
	if left := deadline.Sub(p.b.w.now); left < attemptTimeout-readingTime {
		p.b.w.fail("step %s of run %s was attempted only %s before its worker's deadline", path, run, left)
	}
}

// checkStillWanted fails the seed if an attempt has gone on for long after its run ended, or was asked to.
func (p *process) checkStillWanted(id, path string, sentAt time.Time) {
	w := p.b.w
	run := w.witness.runs[id]
	// The run may have been resumed since.
	unwanted := stopped(run.header) || run.stoppedAt.After(sentAt)
	if unwanted && w.now.Sub(later(run.stoppedAt, p.stalledUntil)) > cutOffWithin {
		w.fail("step %s of run %s was still in flight %s after the run was stopped", path, id, w.now.Sub(run.stoppedAt))
	}
}

// Notify implements notify.Notifier.
func (p *process) Notify(ctx context.Context, message workflow.Notification) *engine.Failure {
	answer := make(chan *engine.Failure, 1)
	p.post("notify "+message.ID, func() { answer <- p.b.w.Notify(ctx, message) })
	select {
	case failure := <-answer:
		return failure
	case <-p.life.Done():
		return &engine.Failure{Code: "no_answer", Transient: true}
	}
}
