package subject

import (
	"context"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// versionsAtOnce is how many of a record's versions one look takes.
const versionsAtOnce = 20

// RunStep does a record step, and gives null for a record that does not exist. Its write depends on the
// version that its set was evaluated against, so a step that loses a race is evaluated again.
func (rs Records) RunStep(ctx context.Context, step Step, op *engine.StoreOp) (engine.Outcome, error) {
	r, err := rs.readFor(ctx, step, OfRecord(op.Record.Key))
	switch {
	case err != nil:
		return engine.Outcome{}, err
	case op.Record.Writes:
		return rs.writeFor(ctx, step, op, r)
	case r.fields == nil:
		return engine.Outcome{}, nil
	}
	return engine.Outcome{Output: r.fields}, nil
}

func (rs Records) readFor(ctx context.Context, step Step, subject engine.Subject) (storedRecord, error) {
	r, err := readRecord(ctx, rs.DB.Store, subject)
	if err != nil {
		return storedRecord{}, err
	}
	step.Recall(r.fields, r.head.Hidden)
	return r, nil
}

func (rs Records) writeFor(ctx context.Context, step Step, op *engine.StoreOp, r storedRecord) (engine.Outcome, error) {
	// A run notes its own writes, so that it does not take them for someone else's.
	ownKey := ledger.OwnWritesKey(step.Run.ID, r.subject)
	own := engine.OwnWrites{}
	if step.Version.WritesBackReads {
		stored, _, err := ledger.Get[engine.OwnWrites](ctx, rs.DB.Store, ownKey)
		if err != nil {
			return engine.Outcome{}, err
		}
		if *stored != nil {
			own = *stored
		}
	}
	patch, failure := step.Machine.Patch(op, r.fields, own)
	if failure != nil {
		return engine.Outcome{Failure: failure}, nil
	}
	fields, err := r.apply(rs.DB, step.Batch, recordChange{patch: patch, masker: step.Machine.Masker(), depth: op.Depth, at: step.Now})
	if err != nil {
		return engine.Outcome{}, err
	}
	if len(own) > 0 {
		step.Batch.Add(step.Run.Own(ledger.Put(ownKey, &own)))
	}
	return engine.Outcome{Output: fields}, nil
}

// Look returns the versions of a record that a waiting step has not seen. Its first look gets only the current one.
func (rs Records) Look(ctx context.Context, step Step, look *engine.LookOp) (engine.OpResult, error) {
	r, err := rs.readFor(ctx, step, look.Subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	found := engine.OpResult{Current: value.MergePatch(r.fields, nil)}
	if look.First {
		found.Versions = []engine.RecordVersion{{ID: r.head.Last, Fields: found.Current}}
		return found, nil
	}
	versions, err := versionsAfter(ctx, rs.DB.Store, look.Subject, look.Seen, versionsAtOnce)
	if err != nil {
		return engine.OpResult{}, err
	}
	seen := look.Seen
	for _, version := range versions {
		fields, err := value.LoadObject(version.Data)
		if err != nil {
			return engine.OpResult{}, err
		}
		step.Recall(fields, version.Hidden)
		found.Versions = append(found.Versions, engine.RecordVersion{ID: version.id, At: version.At, Fields: fields})
		seen = version.id
	}
	found.More = len(versions) == versionsAtOnce
	// Versions expire, and the head does not.
	if !found.More && r.head.Last > seen {
		found.Versions = append(found.Versions, engine.RecordVersion{ID: r.head.Last, At: r.head.At, Fields: r.fields})
	}
	return found, nil
}
