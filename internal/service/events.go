package service

import (
	"cmp"
	"context"
	"time"

	"bide/internal/engine"
	"bide/internal/ledger"
	"bide/internal/value"
	"bide/internal/workflow"
)

// eventLife is how long an event counts for a run that has not reached its wait.
const eventLife = 30 * 24 * time.Hour

// Event wakes the runs that wait for its name and key.
type Event struct {
	Name, Key string
	// Data is a JSON value.
	Data any
}

func (e Event) subject() engine.Subject {
	return engine.Subject{Kind: engine.EventSubject, Name: e.Name, Key: e.Key}
}

// SendEvent stores an event. Once it has returned, no run that the event is for can miss it.
func (s *Service) SendEvent(ctx context.Context, e Event) (err error) {
	if e.Name, err = workflow.ParseEventName(e.Name); err != nil {
		return errorf(ErrInvalid, "%v", err)
	}
	if e.Key, err = workflow.ParseEventKey(e.Key); err != nil {
		return errorf(ErrInvalid, "%v", err)
	}
	if err := checkValue("the event's data", e.Data); err != nil {
		return err
	}
	return s.update(ctx, func(b *batch) error {
		receipt, err := s.findReceipt(ctx, ledger.SubjectPartition(e.subject()), e.Data)
		if err != nil || receipt.repeated {
			return err
		}
		b.addReceipt(receipt)
		s.audit(ctx, b, "event.send", e.Name, "")
		return s.addEvent(ctx, b, e, s.now())
	})
}

func (s *Service) addEvent(ctx context.Context, b *batch, e Event, now time.Time) error {
	subject := e.subject()
	key := ledger.InSubject(subject, ledger.Head)
	head, version, err := ledger.Get[ledger.SubjectHead](ctx, s.store, key)
	if err != nil {
		return err
	}
	data, err := value.Encode(e.Data)
	if err != nil {
		return err
	}
	// The head makes ids rise in the order of their commits, so that a run's cursor passes over none.
	write := ledger.Put(key, &ledger.SubjectHead{Last: s.addVersion(b, subject, head.Last, data, &ledger.Pending{}, now), At: now}).If(version)
	write.Expires = now.Add(versionRetention)
	b.add(write)
	return nil
}

// lookAtEvents consumes the oldest event that the run has not had yet.
func (w *Work) lookAtEvents(ctx context.Context, look *engine.LookErrand, now time.Time) (engine.Finding, error) {
	key := ledger.CursorKey(w.id, look.Subject)
	cursor, _, err := ledger.Get[ledger.Cursor](ctx, w.service.store, key)
	if err != nil {
		return engine.Finding{}, err
	}
	after := max(cursor.Event, cmp.Or(w.run.Since, w.id), firstID(now.Add(-eventLife)))
	events, err := w.service.versionsAfter(ctx, look.Subject, after, 1)
	if err != nil || len(events) == 0 || events[0].At.After(look.Cutoff) {
		return engine.Finding{}, err
	}
	data, err := value.Load(events[0].Data)
	w.batch.add(w.run.Own(ledger.Put(key, &ledger.Cursor{Event: events[0].id})))
	return engine.Finding{Arrived: true, Outcome: engine.Outcome{Output: map[string]any{"data": data}}}, err
}
