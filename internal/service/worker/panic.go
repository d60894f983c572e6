package worker

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"bide/internal/core/engine"
)

// panics is what a worker has learnt from panics in its own work.
type panics struct {
	// failSteps has the paths of the steps to fail.
	failSteps map[string]bool
	// failRun says that failing a step will not do.
	failRun bool
}

// blame takes the path of the step that was being worked on, or "". It returns false if there is nothing left to try.
func (p *panics) blame(path string) bool {
	switch {
	case p.failRun:
		return false
	case path == "" || p.failSteps[path]:
		p.failRun = true
	case p.failSteps == nil:
		p.failSteps = map[string]bool{path: true}
	default:
		p.failSteps[path] = true
	}
	return true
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
		if w.run != nil {
			path = w.run.machine.Working()
		}
		w.workers.config.DB.Log.ErrorContext(ctx, "the work on a run panicked", "run", w.id, "step", path, "panic", cause, "stack", string(debug.Stack()))
		w.run = nil
		if !w.panics.blame(path) {
			err = fmt.Errorf("run %s cannot even be failed: %v", w.id, cause)
			return
		}
		plan, err = w.stepSafely(ctx, now)
	}()
	return w.step(ctx, now)
}

func (w *Work) failForPanic(ctx context.Context, now time.Time) (Plan, error) {
	failure := engine.PanicFailure()
	w.run.machine.Abort(engine.Failed, &engine.Fault{Code: failure.Code, Reason: "The run " + failure.Message})
	return w.save(ctx, now)
}
