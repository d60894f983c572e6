package service

import (
	"context"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// Event wakes the runs that wait for its name and key.
type Event struct {
	Name, Key string
	// Data is a JSON value.
	Data any

	// hidden lists the credentials that occur in Data, as far as its sender knows them.
	hidden []string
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
	write := ledger.Put(key, &ledger.SubjectHead{Last: s.addVersion(b, subject, head.Last, data, &ledger.Pending{Hidden: e.hidden}, now), At: now}).If(version)
	write.Expires = now.Add(versionRetention)
	b.add(write)
	return nil
}
