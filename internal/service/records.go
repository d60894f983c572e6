package service

import (
	"context"
	"maps"
	"slices"
	"time"

	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// MaxRecordSize bounds a record, as JSON.
const MaxRecordSize = 256 << 10

// RecordsGroup lists records in the index ledger.All, and followed by "/" and a type in ledger.ByOwner.
const RecordsGroup = "records"

func recordSubject(key workflow.RecordKey) engine.Subject {
	return engine.Subject{Kind: engine.RecordSubject, Name: key.Type, Key: key.ID}
}

// storedRecord is a record's head. Its fields are nil if there is no such record.
type storedRecord struct {
	subject engine.Subject
	head    *ledger.SubjectHead
	version store.Version
	fields  map[string]any
}

func (s *Service) readRecord(ctx context.Context, subject engine.Subject) (r storedRecord, err error) {
	r.subject = subject
	if r.head, r.version, err = ledger.Get[ledger.SubjectHead](ctx, s.store, ledger.InSubject(subject, ledger.Head)); err == nil {
		r.fields, err = loadObject(r.head.Fields)
	}
	return r, err
}

func loadObject(data []byte) (map[string]any, error) {
	if data == nil {
		return nil, nil
	}
	loaded, err := value.Load(data)
	object, _ := loaded.(map[string]any)
	return object, err
}

func (s *Service) existingRecord(ctx context.Context, key workflow.RecordKey) (storedRecord, error) {
	r, err := s.readRecord(ctx, recordSubject(key))
	if err == nil && r.fields == nil {
		err = errorf(ErrNotFound, "there is no record %s", key)
	}
	return r, err
}

// Record returns a record's fields, unmasked.
func (s *Service) Record(ctx context.Context, key workflow.RecordKey) (map[string]any, error) {
	return s.RecordFor(ctx, Token{Role: ledger.Admin}, key)
}

// PatchRecord applies a JSON merge patch, and creates the record if need be. It returns the new fields, unmasked.
func (s *Service) PatchRecord(ctx context.Context, key workflow.RecordKey, patch map[string]any) (map[string]any, error) {
	return s.PatchRecordFor(ctx, Token{Role: ledger.Admin}, key, patch)
}

// DeleteRecord removes a record. A wait on it fails.
func (s *Service) DeleteRecord(ctx context.Context, key workflow.RecordKey) error {
	return s.update(ctx, func(b *batch) error {
		r, err := s.existingRecord(ctx, key)
		if err != nil {
			return err
		}
		s.writeRecord(b, r, nil, nil, 0, s.now())
		b.removal = true
		s.audit(ctx, b, "record.delete", key.String(), "")
		return nil
	})
}

// recordChange is a merge patch, and what its writer knows.
type recordChange struct {
	patch map[string]any
	// masker knows the credentials in the record and in the patch.
	masker *mask.Masker
	// depth is that of the runs that the change triggers.
	depth int
}

func (s *Service) patchRecord(b *batch, r storedRecord, change recordChange, now time.Time) (map[string]any, error) {
	fields := merge(r.fields, change.patch)
	if r.fields != nil && value.Equal(fields, r.fields) {
		return r.fields, nil
	}
	encoded, err := value.Encode(fields)
	if err != nil {
		return nil, err
	}
	if len(encoded) > MaxRecordSize {
		return nil, errorf(ErrTooLarge, "record %s/%s would be larger than the limit of 256 KB", r.subject.Name, r.subject.Key)
	}
	s.writeRecord(b, r, encoded, change.masker.Found(fields), change.depth, now)
	return fields, nil
}

// merge applies a JSON merge patch (RFC 7396) to a copy of the fields.
func merge(fields, patch map[string]any) map[string]any {
	merged := make(map[string]any, len(fields)+len(patch))
	maps.Copy(merged, fields)
	for name, change := range patch {
		switch change := change.(type) {
		case nil:
			delete(merged, name)
		case map[string]any:
			inner, _ := merged[name].(map[string]any)
			merged[name] = merge(inner, change)
		default:
			merged[name] = change
		}
	}
	return merged
}

func (s *Service) writeRecord(b *batch, r storedRecord, encoded []byte, hidden []string, depth int, now time.Time) {
	pending := &ledger.Pending{Depth: depth}
	if encoded != nil { // a deletion triggers nothing, and must stay small
		pending.Old = r.head.Fields
		pending.Hidden = slices.Concat(hidden, r.head.Hidden)
	}
	id := s.addVersion(b, r.subject, r.head.Last, encoded, pending, now)
	head := ledger.Put(ledger.InSubject(r.subject, ledger.Head), &ledger.SubjectHead{Last: id, At: now, Fields: encoded, Hidden: hidden}).If(r.version)
	if encoded == nil {
		head.Expires = now.Add(versionRetention)
	} else {
		head.Groups[ledger.All], head.Groups[ledger.ByOwner] = RecordsGroup, RecordsGroup+"/"+r.subject.Name
	}
	b.add(head)
}

// readRecord reads a record for the run, whose masker learns the credentials in it.
func (w *Work) readRecord(ctx context.Context, subject engine.Subject) (storedRecord, error) {
	r, err := w.service.readRecord(ctx, subject)
	if err == nil {
		w.recall(r.fields, r.head.Hidden)
	}
	return r, err
}

func (w *Work) lookAtRecord(ctx context.Context, look *engine.LookOp) (engine.OpResult, error) {
	const versionsAtOnce = 20
	r, err := w.readRecord(ctx, look.Subject)
	if err != nil {
		return engine.OpResult{}, err
	}
	found := engine.OpResult{Current: merge(r.fields, nil)}
	if look.First {
		found.Versions = []engine.RecordVersion{{ID: r.head.Last, Fields: found.Current}}
		return found, nil
	}
	seen := look.Seen
	items, err := w.service.versionsAfter(ctx, look.Subject, seen, versionsAtOnce)
	for _, item := range items {
		fields, err := loadObject(item.Data)
		if err != nil {
			return found, err
		}
		w.recall(fields, item.Hidden)
		found.Versions, seen = append(found.Versions, engine.RecordVersion{ID: item.id, At: item.At, Fields: fields}), item.id
	}
	// Versions expire, and the head does not.
	if found.More = len(items) == versionsAtOnce; !found.More && r.head.Last > seen {
		found.Versions = append(found.Versions, engine.RecordVersion{ID: r.head.Last, At: r.head.At, Fields: r.fields})
	}
	return found, err
}

// triggerOnRecord admits a run of each workflow that a record's version triggers.
func (s *Service) triggerOnRecord(ctx context.Context, subject engine.Subject, id string, pending *ledger.Pending) error {
	var old, fields map[string]any
	loaded := false
	return ledger.Each(ctx, s.store, store.Range{Partition: ledger.RecordTriggers(subject.Name), Limit: pageSize}, func(item store.Item) error {
		if !loaded {
			version, _, err := ledger.Get[ledger.SubjectVersion](ctx, s.store, ledger.InSubject(subject, ledger.VersionPrefix+id))
			if err != nil {
				return err
			}
			if fields, err = loadObject(version.Data); err != nil {
				return err
			}
			if old, err = loadObject(pending.Old); err != nil {
				return err
			}
			loaded = true
		}
		d, err := s.lookUp(ctx, item.Sort)
		if err != nil || fields == nil || !d.Exists() || d.Disabled {
			return err
		}
		on := d.current.Trigger.Record
		if on == nil || on.Type != subject.Name || old != nil && !engine.Changed(old, fields, on.Fields) {
			return nil
		}
		key := subject.Name + "/" + subject.Key
		trigger := map[string]any{"key": key, "record": fields, "old": nil}
		if old != nil {
			trigger["old"] = old
		}
		_, err = s.admitNow(ctx, admission{
			definition: d, source: ledger.FromRecord, trigger: trigger, deliveryID: "record/" + key + "/" + id, depth: pending.Depth, since: id,
			credentials: pending.Hidden,
		}, nil)
		return ignoreCallers(err)
	})
}
