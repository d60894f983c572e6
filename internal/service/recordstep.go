package service

import (
	"context"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// recordStep gives null for a record that does not exist. Its write depends on the version
// that its set was evaluated against, so a step that loses a race is evaluated again.
func (w *Work) recordStep(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.Outcome, error) {
	subject := recordSubject(e.Record.Key)
	if e.Record.Writes {
		w.takeTurn(subject)
	}
	r, err := w.readRecord(ctx, subject)
	if err != nil {
		return engine.Outcome{}, err
	}
	if e.Record.Writes {
		return w.writeRecord(ctx, e, r, now)
	}
	if r.fields == nil {
		return engine.Outcome{}, nil
	}
	return engine.Outcome{Output: r.fields}, nil
}

func (w *Work) writeRecord(ctx context.Context, e *engine.StoreOp, r storedRecord, now time.Time) (engine.Outcome, error) {
	key, own := ledger.OwnWritesKey(w.id, r.subject), engine.OwnWrites{}
	if w.version.WritesBackReads {
		stored, _, err := ledger.Get[engine.OwnWrites](ctx, w.service.store, key)
		if err != nil {
			return engine.Outcome{}, err
		}
		if *stored != nil {
			own = *stored
		}
	}
	patch, failure := w.machine.Patch(e, r.fields, own)
	if failure != nil {
		return engine.Outcome{Failure: failure}, nil
	}
	fields, err := w.service.patchRecord(&w.batch, r, recordChange{patch: patch, masker: w.machine.Masker(), depth: e.Depth}, now)
	if err != nil {
		return engine.Outcome{}, err
	}
	if len(own) > 0 {
		w.batch.add(w.run.Own(ledger.Put(key, &own)))
	}
	return engine.Outcome{Output: fields}, nil
}
