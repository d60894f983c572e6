package subject

import (
	"context"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// OfRecord returns the subject that a record is.
func OfRecord(key workflow.RecordKey) engine.Subject {
	return engine.Subject{Kind: engine.RecordSubject, Name: key.Type, Key: key.ID}
}

// storedRecord is a record's head, as it was read.
type storedRecord struct {
	subject engine.Subject
	head    *ledger.SubjectHead
	version store.Version
	// fields is nil if there is no such record.
	fields map[string]any
}

func readRecord(ctx context.Context, s store.Store, subject engine.Subject) (storedRecord, error) {
	head, version, err := ledger.Get[ledger.SubjectHead](ctx, s, ledger.InSubject(subject, ledger.Head))
	if err != nil {
		return storedRecord{}, err
	}
	fields, err := value.LoadObject(head.Fields)
	return storedRecord{subject: subject, head: head, version: version, fields: fields}, err
}

// recordChange is a merge patch, and what its writer knows.
type recordChange struct {
	patch map[string]any
	// masker knows the credentials in the record and in the patch.
	masker *mask.Masker
	// depth is that of the runs that the change triggers.
	depth int
	at    time.Time
}

// apply adds the change to the batch, unless it changes nothing, and returns the new fields.
// The commit fails if the record has changed since it was read.
func (r storedRecord) apply(db *txn.DB, b *txn.Batch, change recordChange) (map[string]any, error) {
	fields := value.MergePatch(r.fields, change.patch)
	if r.fields != nil && value.Equal(fields, r.fields) {
		return r.fields, nil
	}
	encoded, err := value.Encode(fields)
	if err != nil {
		return nil, err
	}
	if len(encoded) > apitypes.MaxRecordSize {
		return nil, refuse.Errorf(refuse.ErrTooLarge, "record %s/%s would be larger than the limit of 256 KB", r.subject.Name, r.subject.Key)
	}
	hidden := change.masker.Found(fields)
	// The runs that it triggers get the old fields too.
	pending := &ledger.Pending{Depth: change.depth, Old: r.head.Fields, Hidden: slices.Concat(hidden, r.head.Hidden)}
	id := appendVersion(db, b, r.subject, r.head.Last, &ledger.SubjectVersion{At: change.at, Data: encoded, Hidden: pending.Hidden}, pending)

	head := r.put(&ledger.SubjectHead{Last: id, At: change.at, Fields: encoded, Hidden: hidden})
	head.Groups[ledger.All] = ledger.RecordsGroup
	head.Groups[ledger.ByOwner] = ledger.RecordsGroup + "/" + r.subject.Name
	b.Add(head)
	return fields, nil
}

// remove adds a version without fields. It triggers nothing, and stays small, so that a full disk takes it.
func (r storedRecord) remove(db *txn.DB, b *txn.Batch, now time.Time) {
	id := appendVersion(db, b, r.subject, r.head.Last, &ledger.SubjectVersion{At: now}, &ledger.Pending{})
	b.AddExpiring(r.put(&ledger.SubjectHead{Last: id, At: now}), now.Add(versionRetention))
	b.MarkRemoval()
}

func (r storedRecord) put(head *ledger.SubjectHead) store.Write {
	return ledger.Put(ledger.InSubject(r.subject, ledger.Head), head).If(r.version)
}
