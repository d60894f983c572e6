package engine

import (
	"fmt"

	"bide/internal/core/engine/conflict"
	"bide/internal/core/workflow"
)

// recordSteps evaluates the key and the set of a record step.
type recordSteps struct {
	workflow  *workflow.Workflow
	draft     *draft
	past      *past
	evaluator *evaluator
	keyring   *keyring
	failed    *firstError
}

func (r *recordSteps) prepare(op *StoreOp, step *workflow.Record) error {
	s := r.evaluator.scope(op.branch)
	op.key = r.keyring.pin(s)
	// Its uuid() is never renewed, since it may name the record, and a restart must not make a second one.
	s.renewals = 0
	key, err := step.Key.Get(s, workflow.RecordKey{})
	if err != nil {
		return err
	}
	// A resume that repeats a stale read does not repeat the write that came with it.
	writes := step.Set != nil && !r.past.of(op.branch).Stale
	op.Record = &RecordOp{Key: key, Writes: writes, scope: s}
	op.input = map[string]any{"key": key.String()}
	return nil
}

func (r *recordSteps) patch(op *StoreOp, current map[string]any, own OwnWrites) (map[string]any, *Failure) {
	step := op.branch.step().Action.(*workflow.Record)
	if current == nil {
		current = map[string]any{}
	}
	s := op.Record.scope
	s.record = current
	patch, err := step.Set.Object(s, "set")
	if err != nil {
		return nil, expressionFailure(err)
	}
	op.input["set"] = patch
	if !r.workflow.WritesBackReads {
		return patch, nil
	}

	entry, line := r.draft.nextLine()
	write := conflict.Write{Patch: patch, Current: current, At: conflict.Place{Entry: entry, Line: line}, Own: own}
	for _, read := range step.Reads {
		if failure := r.checkRead(op, write, read); failure != nil {
			return nil, failure
		}
	}
	r.failed.keep(write.NoteOwn())
	return patch, nil
}

// checkRead fails a write that is computed from an earlier read of the same field, if someone else has changed that field since.
func (r *recordSteps) checkRead(op *StoreOp, write conflict.Write, read workflow.RecordRead) *Failure {
	result, holder := op.branch.result(read.Step.ID)
	if result.Status != Succeeded {
		return nil
	}
	s := r.evaluator.scope(holder)
	if !hasRecordKey(s, read.Step, op.Record.Key) {
		return nil
	}
	seen, _ := s.Step(read.Step.ID, "output") // An error is the archive's, which Advance returns.
	readAt := conflict.Place{Entry: result.Entry, Line: result.Line}
	field, overwrites, err := write.Overwrites(conflict.Read{Record: seen, At: readAt, Path: read.Path})
	r.failed.keep(err)
	if !overwrites {
		return nil
	}
	op.Record.staleRead = holder.pathOf(read.Step)
	return &Failure{Code: "conflict", Message: fmt.Sprintf(
		"would overwrite a change to %s that was made after step %s read it; "+
			`compute from the record as it is, as in set: {n: "${{ (record.n ?? 0) + 1 }}"}`,
		field, read.Step.ID)}
}

// hasRecordKey says whether a record step is for that record. One whose key cannot be evaluated in the scope is not.
func hasRecordKey(s *scope, step *workflow.Step, key workflow.RecordKey) bool {
	its, err := step.Action.(*workflow.Record).Key.Get(s, workflow.RecordKey{})
	return err == nil && its == key
}
