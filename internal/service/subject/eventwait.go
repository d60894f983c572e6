package subject

import (
	"cmp"
	"context"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/ids"
)

// Look consumes the oldest event that the run has not had yet. A restart first gets the one that this wait had before.
func (es Events) Look(ctx context.Context, step Step, op *engine.StoreOp) (engine.OpResult, error) {
	run, subject := step.Run, op.Look.Subject
	if op.Look.First {
		if found, err := es.inheritedEvent(ctx, step, op); err != nil || found.Arrived {
			return found, err
		}
	}
	consumed, err := es.lastConsumed(ctx, run, subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	family, familyVersion, err := es.familyCursor(ctx, run, subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	// What its family consumed from before the run joined it is used up. Later events count for each member.
	usedUp := min(family.Event, run.Family.Joined)
	after := max(consumed, usedUp, cmp.Or(run.Since, run.ID), ids.First(step.Now.Add(-eventLife)))
	events, err := versionsAfter(ctx, es.DB.Store, subject, after, 1)
	if err != nil || len(events) == 0 || events[0].At.After(op.Look.Cutoff) {
		return engine.OpResult{}, err
	}

	event := events[0]
	cursor := &ledger.Cursor{Event: event.id}
	step.Batch.Add(run.Own(ledger.Put(ledger.InRun(run.ID, ledger.CursorSort(subject)), cursor)))
	if run.Family.Root != "" && event.id > family.Event {
		step.Batch.AddExpiring(ledger.Put(run.Family.CursorKey(subject), cursor).If(familyVersion), step.Now.Add(versionRetention))
	}
	return arrivalOf(step, engine.Heard{Subject: ledger.CursorSort(subject), Event: event.id}, event.SubjectVersion)
}

func arrivalOf(step Step, heard engine.Heard, event *ledger.SubjectVersion) (engine.OpResult, error) {
	data, err := value.Load(event.Data)
	step.Recall(data, event.Hidden)
	return engine.OpResult{Arrived: true, Heard: heard, Outcome: engine.Outcome{Output: map[string]any{"data": data}}}, err
}

// lastConsumed returns the id of the subject's last event that this run, or one that it repeats, has consumed.
func (es Events) lastConsumed(ctx context.Context, run *ledger.Run, subject engine.Subject) (string, error) {
	sort := ledger.CursorSort(subject)
	cursor, version, err := ledger.Get[ledger.Cursor](ctx, es.DB.Store, ledger.InRun(run.ID, sort))
	if err != nil {
		return "", err
	}
	if version != store.Absent {
		return cursor.Event, nil
	}
	inherited, err := ledger.GetHandover(ctx, es.DB.Store, run, sort)
	return inherited.Heard.Event, err
}

func (es Events) familyCursor(ctx context.Context, run *ledger.Run, subject engine.Subject) (*ledger.Cursor, store.Version, error) {
	if run.Family.Root == "" {
		return &ledger.Cursor{}, store.Absent, nil
	}
	return ledger.Get[ledger.Cursor](ctx, es.DB.Store, run.Family.CursorKey(subject))
}

// inheritedEvent finds nothing if the wait's name or key has come out differently this time.
func (es Events) inheritedEvent(ctx context.Context, step Step, op *engine.StoreOp) (engine.OpResult, error) {
	subject := op.Look.Subject
	before, err := ledger.GetHandover(ctx, es.DB.Store, step.Run, step.Run.State.FirstPath(op.Path))
	if err != nil || before.Heard.Subject != ledger.CursorSort(subject) {
		return engine.OpResult{}, err
	}
	if before.Answer != nil {
		output, err := value.LoadObject(before.Answer)
		step.Recall(output, before.Hidden)
		return engine.OpResult{Arrived: true, Heard: before.Heard, Outcome: engine.Outcome{Output: output}}, err
	}
	// The log level of a child has deleted its copy, but the event itself may still be kept.
	event, version, err := ledger.Get[ledger.SubjectVersion](ctx, es.DB.Store, ledger.InSubject(subject, ledger.VersionPrefix+before.Heard.Event))
	if err != nil || version == store.Absent {
		return engine.OpResult{}, err
	}
	return arrivalOf(step, before.Heard, event)
}
