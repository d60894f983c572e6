package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
)

// faultOf fails the run that a trigger with no caller asks of a flawed version, so that its data is kept for a rerun.
func faultOf(w *workflow.Workflow) *engine.Fault {
	if w.Flaw == "" {
		return nil
	}
	return &engine.Fault{Code: "document", Reason: "The run cannot start, since " + w.Flaw}
}

// obstacle says which flawed document keeps a run of the version from going on, or returns "".
func (s *Service) obstacle(ctx context.Context, run *ledger.Run, w *workflow.Workflow) (string, error) {
	if run.Status.Ended() {
		return "", nil
	}
	if w.Flaw != "" {
		return w.Flaw, nil
	}
	for _, name := range w.Uses.Calendars {
		if !w.WaitsOn(name) {
			continue
		}
		// A wait on a calendar that is gone ends at its time, which for this one could be in a closure.
		_, err := s.CompiledCalendar(ctx, name)
		if flawed, is := errors.AsType[*flawedCalendarError](err); is {
			return flawed.flaw, nil
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return "", err
		}
	}
	return "", nil
}

// standBy parks the run with its state and its pokes as they are.
func (w *Work) standBy(ctx context.Context, now time.Time) (Plan, error) {
	run, again := w.run, now.Add(standByFor)
	reason := "The run stands by, since " + w.obstacle
	// A stray wake must not arm a timer, or each would live on as one more wake an hour.
	if run.Reason == reason && run.Timer.At.After(now) && sameDue(run.Timer.At, run.Stored.Due) {
		return Plan{Done: true}, nil
	}
	if run.Status == engine.Running {
		run.Status = engine.Waiting
	}
	run.Reason = reason
	run.Lease = ledger.Lease{}
	run.AnswerBy = time.Time{}
	w.batch.park(run, ledger.Timer{At: again, Cause: wake.Wait}, w.leased, now)
	hasChore := w.pinBefore(again, now)
	_, err := w.commit(ctx, now, true, false)
	return Plan{Next: now, Done: !hasChore}, err
}
