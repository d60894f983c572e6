package service

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"bide/internal/core/engine"
)

// panics is what a worker has learnt from panics in its own work.
type panics struct {
	// steps has the paths of the steps to fail.
	steps map[string]bool
	// run says that failing a step will not do, so that the run must fail.
	run bool
}

// stepSafely is step, except that after a panic it starts again from the last commit, and fails the step
// that it was working on. If there was none, or failing it panics too, it fails the run.
func (w *Work) stepSafely(ctx context.Context, now time.Time) (plan Plan, err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		path := ""
		if w.machine != nil {
			path = w.machine.Working()
		}
		w.service.log.ErrorContext(ctx, "the work on a run panicked", "run", w.id, "step", path, "panic", cause, "stack", string(debug.Stack()))
		w.run = nil
		if !w.panics.blame(path) {
			err = fmt.Errorf("run %s cannot even be failed: %v", w.id, cause)
			return
		}
		plan, err = w.stepSafely(ctx, now)
	}()
	return w.step(ctx, now)
}

// blame returns false if there is nothing left to try.
func (p *panics) blame(path string) bool {
	switch {
	case p.run:
		return false
	case path == "" || p.steps[path]:
		p.run = true
	case p.steps == nil:
		p.steps = map[string]bool{path: true}
	default:
		p.steps[path] = true
	}
	return true
}

func (w *Work) failForPanic(ctx context.Context, now time.Time) (Plan, error) {
	failure := engine.PanicFailure()
	w.machine.Abort(engine.Failed, &engine.Fault{Code: failure.Code, Reason: "The run " + failure.Message})
	return w.save(ctx, now)
}
