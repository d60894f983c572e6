package worker

import (
	"context"
	"errors"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/service/subject"
)

// storeOps does what steps need of Bide's own data. Their writes go into the run's batch, and so share the commit of their results.
type storeOps struct {
	run     *loadedRun
	workers *Workers
	turn    *turn
	now     time.Time
}

// advance lets the engine go on until it needs a commit. An operation that writes is the last, so that the next one reads what it wrote.
func (s storeOps) advance(ctx context.Context) error {
	for {
		op, err := s.run.machine.Advance()
		if err != nil || op == nil {
			return err
		}
		// The engine asks for the operation again after the commit.
		if !s.run.batch.Empty() || (outbox{s.run}).needsCommit() {
			return nil
		}
		result, err := s.do(ctx, op)
		if refuse.Is(err) {
			result = failedWith(err)
		} else if err != nil {
			return err
		}
		s.run.machine.Resolve(op, result)
	}
}

func failedWith(refusal error) engine.OpResult {
	code := "refused"
	switch {
	case errors.Is(refusal, refuse.ErrTooLarge):
		code = "too_large"
	case errors.Is(refusal, refuse.ErrNotFound):
		code = "not_found"
	}
	return engine.OpResult{Outcome: engine.Outcome{Failure: &engine.Failure{Code: code, Message: "failed: " + refusal.Error()}}}
}

func (s storeOps) do(ctx context.Context, op *engine.StoreOp) (engine.OpResult, error) {
	step := s.run.step(s.now)
	switch {
	case op.Record != nil:
		if op.Record.Writes {
			s.turn.take(subject.OfRecord(op.Record.Key))
		}
		outcome, err := s.run.Records.RunStep(ctx, step, op)
		return engine.OpResult{Outcome: outcome}, err
	case op.Signal != nil:
		s.turn.take(subject.OfEvent(op.Signal.Name, op.Signal.Key))
		return engine.OpResult{}, s.run.Events.Signal(ctx, step, op.Signal)
	case op.Child != nil:
		return children(s).start(ctx, op)
	}
	return s.look(ctx, step, op)
}

func (s storeOps) look(ctx context.Context, step subject.Step, op *engine.StoreOp) (engine.OpResult, error) {
	watched := op.Look.Subject
	switch watched.Kind {
	case engine.ChildSubject:
		return children(s).takeResult(ctx, op.Path, watched.Key)
	case engine.CallbackSubject:
		return s.run.Callbacks.Look(ctx, step, op)
	}
	if op.Look.First {
		if err := subject.Subscribe(ctx, s.run.DB, step, op); err != nil {
			return engine.OpResult{}, err
		}
	}
	if watched.Kind == engine.EventSubject {
		return s.run.Events.Look(ctx, step, op)
	}
	return s.run.Records.Look(ctx, step, op.Look)
}
