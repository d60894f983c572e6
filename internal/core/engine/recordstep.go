package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// RecordOp reads a record. If it Writes, the caller first merges in what Run.Patch gives. Its finding is an Outcome.
type RecordOp struct {
	Key    workflow.RecordKey
	Writes bool

	scope *scope
	// staleRead is the path of the step whose read the errand found out of date.
	staleRead string
}

// OwnWrites holds, by the field's path, what a run last wrote to one record. That tells its own changes from those of others.
type OwnWrites map[string]OwnWrite

// OwnWrite is a field's value as JSON, and the entry of the journal that wrote it.
type OwnWrite struct {
	Value []byte `cbor:"1,keyasint,omitempty"`
	Entry int    `cbor:"2,keyasint,omitempty"`
}

func (e *StoreOp) forRecord(s *scope, step *workflow.Record) (err error) {
	// A resume that repeats a read does not repeat the write that came with it.
	e.Record = &RecordOp{Writes: step.Set != nil && !s.run.before(e.Path).Stale, scope: s}
	if e.Record.Key, err = step.Key.Get(s, workflow.RecordKey{}); err != nil {
		return err
	}
	e.input = map[string]any{"key": e.Record.Key.String()}
	return nil
}

// Patch evaluates the set of a record step against the record as it is in this commit, which may be nil.
// It adds the patch to own, which is needed, and must be stored, only if the workflow WritesBackReads.
func (r *Run) Patch(e *StoreOp, current map[string]any, own OwnWrites) (map[string]any, *Failure) {
	step, s := e.branch.step().Action.(*workflow.Record), e.Record.scope
	if s.record = current; current == nil {
		s.record = map[string]any{}
	}
	patch, err := step.Set.Object(s, "set")
	if err != nil {
		return nil, expressionFailure(err)
	}
	e.input["set"] = patch
	if !r.env.Workflow.WritesBackReads {
		return patch, nil
	}
	written := leaves(nil, patch)
	for _, read := range step.Reads {
		if failure := r.checkRead(e, read, written, current, own); failure != nil {
			return nil, failure
		}
	}
	for _, path := range written {
		own[ownKey(path)] = OwnWrite{Value: r.encode(valueAt(patch, path)), Entry: r.state.Entries}
	}
	return patch, nil
}

// checkRead fails a write that is computed from an earlier read of the same field, if someone else has changed that field since.
func (r *Run) checkRead(e *StoreOp, read workflow.RecordRead, written [][]string, current map[string]any, own OwnWrites) *Failure {
	result, holder := e.branch.result(read.Step.ID)
	if result.Status != Succeeded {
		return nil
	}
	s := r.scope(holder)
	if key, err := read.Step.Action.(*workflow.Record).Key.Get(s, workflow.RecordKey{}); err != nil || key != e.Record.Key {
		return nil //nolint:nilerr // a key that cannot be evaluated here is not that of this record
	}
	seen, _ := s.Step(read.Step.ID, "output") // an error is the archive's, which Advance returns
	for _, path := range written {
		shorter := min(len(path), len(read.Path))
		if !slices.Equal(path[:shorter], read.Path[:shorter]) {
			continue
		}
		field := slices.Concat(path, read.Path[shorter:])
		if value.Equal(valueAt(seen, field), valueAt(current, field)) {
			continue
		}
		if write, wrote := own[ownKey(path)]; wrote && r.wroteSince(result, write, valueAt(current, path)) {
			continue
		}
		e.Record.staleRead = read.Step.ID + holder.indices
		name := strings.Join(field, ".")
		return &Failure{Code: "conflict", Message: fmt.Sprintf(
			`would overwrite a change to %s that was made after step %s read it; compute from the record as it is, as in set: {n: "${{ (record.n ?? 0) + 1 }}"}`,
			name, read.Step.ID)}
	}
	return nil
}

// wroteSince says whether a field's present value is the one that the run itself wrote after a read.
func (r *Run) wroteSince(read Result, write OwnWrite, present any) bool {
	if write.Entry < read.Entry {
		return false
	}
	if write.Value == nil {
		return present == nil
	}
	wrote, err := value.Load(write.Value)
	return r.check(err) == nil && value.Equal(wrote, present)
}

// leaves returns, in order, the path of each field that a merge patch sets or deletes.
func leaves(prefix []string, patch map[string]any) (paths [][]string) {
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		path := append(slices.Clip(prefix), name)
		if inner, isObject := patch[name].(map[string]any); isObject {
			paths = append(paths, leaves(path, inner)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

func valueAt(data any, path []string) any {
	for _, name := range path {
		object, _ := data.(map[string]any)
		data = object[name]
	}
	return data
}

func ownKey(path []string) string { return fmt.Sprintf("%q", path) }
