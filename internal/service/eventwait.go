package service

import (
	"cmp"
	"context"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// eventLife is how long an event counts for a run that has not reached its wait.
const eventLife = 30 * 24 * time.Hour

// lookAtEvents consumes the oldest event that the run has not had yet. A restart first gets the one that this wait had before.
func (w *Work) lookAtEvents(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.OpResult, error) {
	subject := e.Look.Subject
	if e.Look.First {
		if found, err := w.inheritedEvent(ctx, e); err != nil || found.Arrived {
			return found, err
		}
	}
	consumed, err := w.lastConsumed(ctx, subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	family, familyVersion, err := w.familyCursor(ctx, subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	usedUp := min(family.Event, w.run.Family.Joined)
	after := max(consumed, usedUp, cmp.Or(w.run.Since, w.id), firstID(now.Add(-eventLife)))
	events, err := w.service.versionsAfter(ctx, subject, after, 1)
	if err != nil || len(events) == 0 || events[0].At.After(e.Look.Cutoff) {
		return engine.OpResult{}, err
	}
	event := events[0]
	w.batch.add(w.run.Own(ledger.Put(ledger.InRun(w.id, ledger.CursorSort(subject)), &ledger.Cursor{Event: event.id})))
	if w.run.Family.Root != "" && event.id > family.Event {
		write := ledger.Put(w.run.Family.CursorKey(subject), &ledger.Cursor{Event: event.id}).If(familyVersion)
		write.Expires = now.Add(versionRetention)
		w.batch.add(write)
	}
	return w.eventFinding(engine.Heard{Subject: ledger.CursorSort(subject), Event: event.id}, event.SubjectVersion)
}

func (w *Work) eventFinding(heard engine.Heard, event *ledger.SubjectVersion) (engine.OpResult, error) {
	data, err := value.Load(event.Data)
	w.recall(data, event.Hidden)
	return engine.OpResult{Arrived: true, Heard: heard, Outcome: engine.Outcome{Output: map[string]any{"data": data}}}, err
}

// lastConsumed returns the id of the subject's last event that this run, or one that it repeats, has consumed.
func (w *Work) lastConsumed(ctx context.Context, subject engine.Subject) (string, error) {
	sort := ledger.CursorSort(subject)
	cursor, version, err := ledger.Get[ledger.Cursor](ctx, w.service.store, ledger.InRun(w.id, sort))
	if err != nil {
		return "", err
	}
	if version != store.Absent {
		return cursor.Event, nil
	}
	inherited, err := w.service.inherited(ctx, w.run, sort)
	return inherited.Heard.Event, err
}

func (w *Work) familyCursor(ctx context.Context, subject engine.Subject) (*ledger.Cursor, store.Version, error) {
	if w.run.Family.Root == "" {
		return &ledger.Cursor{}, store.Absent, nil
	}
	return ledger.Get[ledger.Cursor](ctx, w.service.store, w.run.Family.CursorKey(subject))
}

// inheritedEvent finds nothing if the wait's name or key has come out differently this time.
func (w *Work) inheritedEvent(ctx context.Context, e *engine.StoreOp) (engine.OpResult, error) {
	before, err := w.inherited(ctx, e.Path)
	if err != nil || before.Heard.Subject != ledger.CursorSort(e.Look.Subject) {
		return engine.OpResult{}, err
	}
	if before.Answer != nil {
		output, err := loadObject(before.Answer)
		w.recall(output, before.Hidden)
		return engine.OpResult{Arrived: true, Heard: before.Heard, Outcome: engine.Outcome{Output: output}}, err
	}
	// The log level of a child has deleted its copy, but the event itself may still be kept.
	event, version, err := ledger.Get[ledger.SubjectVersion](ctx, w.service.store, ledger.InSubject(e.Look.Subject, ledger.VersionPrefix+before.Heard.Event))
	if err != nil || version == store.Absent {
		return engine.OpResult{}, err
	}
	return w.eventFinding(before.Heard, event)
}
