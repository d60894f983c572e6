package subject

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/txn"
)

// Events stores events, and finds them for the runs that wait.
type Events struct{ DB *txn.DB }

// OfEvent returns the subject of the events with that name and key.
func OfEvent(name, key string) engine.Subject {
	return engine.Subject{Kind: engine.EventSubject, Name: name, Key: key}
}

// Send stores an event. Once it has returned, no run that the event is for can miss it.
func (es Events) Send(ctx context.Context, e apitypes.Event) error {
	name, err := workflow.ParseEventName(e.Name)
	if err != nil {
		return refuse.Errorf(refuse.ErrInvalid, "%v", err)
	}
	key, err := workflow.ParseEventKey(e.Key)
	if err != nil {
		return refuse.Errorf(refuse.ErrInvalid, "%v", err)
	}
	if err := refuse.IfTooLarge("the event's data", e.Data); err != nil {
		return err
	}
	subject := OfEvent(name, key)
	return es.DB.Update(ctx, func(b *txn.Batch) error {
		receipt, err := es.DB.FindReceipt(ctx, ledger.SubjectPartition(subject), e.Data)
		if err != nil || receipt.Repeated {
			return err
		}
		b.AddReceipt(receipt)
		es.DB.Audit(ctx, b, "event.send", name, "")
		return es.add(ctx, b, subject, e.Data, nil, es.DB.Now())
	})
}

// Signal sends the event of a signal step.
func (es Events) Signal(ctx context.Context, step Step, op *engine.SignalOp) error {
	return es.add(ctx, step.Batch, OfEvent(op.Name, op.Key), op.Data, step.Machine.Masker().Found(op.Data), step.Now)
}

// add takes, in hidden, the credentials that occur in the data, as far as its sender knows them.
func (es Events) add(ctx context.Context, b *txn.Batch, subject engine.Subject, data any, hidden []string, now time.Time) error {
	key := ledger.InSubject(subject, ledger.Head)
	head, version, err := ledger.Get[ledger.SubjectHead](ctx, es.DB.Store, key)
	if err != nil {
		return err
	}
	encoded, err := value.Encode(data)
	if err != nil {
		return err
	}
	event := &ledger.SubjectVersion{At: now, Data: encoded, Hidden: hidden}
	id := appendVersion(es.DB, b, subject, head.Last, event, &ledger.Pending{Hidden: hidden})
	b.AddExpiring(ledger.Put(key, &ledger.SubjectHead{Last: id, At: now}).If(version), now.Add(versionRetention))
	return nil
}
