package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// runErrand does what a step needs of Bide's own data. Its writes go into the worker's batch.
func (w *Work) runErrand(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.OpResult, error) {
	var found engine.OpResult
	var err error
	switch {
	case e.Record != nil:
		found.Outcome, err = w.recordStep(ctx, e, now)
	case e.Signal != nil:
		event := Event{Name: e.Signal.Name, Key: e.Signal.Key, Data: e.Signal.Data, hidden: w.machine.Masker().Found(e.Signal.Data)}
		w.takeTurn(event.subject())
		err = w.service.addEvent(ctx, &w.batch, event, now)
	case e.Child != nil:
		found, err = w.startChild(ctx, e, now)
	default:
		found, err = w.look(ctx, e, now)
	}
	if isCallers(err) {
		return engine.OpResult{Outcome: engine.Outcome{Failure: &engine.Failure{Code: failureCode(err), Message: "failed: " + err.Error()}}}, nil
	}
	return found, err
}

func failureCode(err error) string {
	switch {
	case errors.Is(err, ErrTooLarge):
		return "too_large"
	case errors.Is(err, ErrNotFound):
		return "not_found"
	}
	return "refused"
}

func (w *Work) look(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.OpResult, error) {
	subject := e.Look.Subject
	switch subject.Kind {
	case engine.ChildSubject:
		return w.lookAtChild(ctx, e.Path, subject.Key)
	case engine.CallbackSubject:
		return w.lookAtCallback(ctx, e, now)
	}
	// Subscribed before the look, so whatever the look misses will bring a poke.
	if e.Look.First {
		if _, err := w.service.store.Commit(ctx, ledger.Put(ledger.WatcherKey(subject, w.id, e.Path), &ledger.Nothing{})); err != nil {
			return engine.OpResult{}, err
		}
	}
	if subject.Kind == engine.EventSubject {
		return w.lookAtEvents(ctx, e, now)
	}
	return w.lookAtRecord(ctx, e.Look)
}

// dutiesAtOnce keeps a commit within what a store does atomically.
const dutiesAtOnce = 12

// doDuties adds the state's first duties to the batch, and says whether there were any. After an
// errand that wrote they wait for the next commit, since they could not read what it wrote.
func (w *Work) doDuties(ctx context.Context, now time.Time) (bool, error) {
	totals := &w.run.State.Totals
	if len(totals.Outbox) == 0 || len(w.batch.writes) > 0 {
		return false, nil
	}
	for done := 0; done < dutiesAtOnce && len(totals.Outbox) > 0; done++ {
		duty := totals.Outbox[0]
		totals.Outbox = totals.Outbox[1:]
		if duty.Kind == engine.TellRetrying {
			// The last of this commit, since a second would write the same gate.
			return true, w.service.addIncident(ctx, &w.batch, w.definition, workflow.OnRetrying,
				ledger.Incident{Run: w.id, Step: duty.Fault.Step, Reason: duty.Fault.Reason}, now)
		}
		if err := w.unwatch(ctx, duty, now); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (w *Work) unwatch(ctx context.Context, duty engine.Effect, now time.Time) error {
	switch duty.Subject.Kind {
	case engine.ChildSubject:
		return w.service.askToEnd(ctx, &w.batch, duty.Subject.Key, "Cancelled because its parent, run "+w.id+", no longer waits for it", now)
	case engine.CallbackSubject:
		return w.closeCallback(ctx, duty)
	}
	w.batch.add(store.Delete(ledger.WatcherKey(duty.Subject, w.id, duty.Path)))
	return nil
}
