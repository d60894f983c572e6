package subject

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// recordsAtOnce bounds the memory of a listing, which reads each record whole.
const recordsAtOnce = 100

// Records reads and writes the users' records.
type Records struct {
	DB           *txn.DB
	Installation *catalog.Installation
}

var admin = apitypes.Token{Role: apitypes.Admin}

// Get returns a record's fields, unmasked.
func (rs Records) Get(ctx context.Context, key workflow.RecordKey) (map[string]any, error) {
	return rs.GetFor(ctx, admin, key)
}

// GetFor returns a record's fields as the holder of the token may see them: masked, unless that is an admin.
func (rs Records) GetFor(ctx context.Context, reader apitypes.Token, key workflow.RecordKey) (map[string]any, error) {
	r, err := rs.existing(ctx, key)
	if err != nil || reader.May(apitypes.Admin) {
		return r.fields, err
	}
	installed, err := rs.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return maskFields(installed.Masker(r.head.Hidden...), r.fields), nil
}

func (rs Records) existing(ctx context.Context, key workflow.RecordKey) (storedRecord, error) {
	r, err := readRecord(ctx, rs.DB.Store, OfRecord(key))
	if err == nil && r.fields == nil {
		err = refuse.Errorf(refuse.ErrNotFound, "there is no record %s", key)
	}
	return r, err
}

// Patch applies a JSON merge patch, and creates the record if need be. It returns the new fields, unmasked.
func (rs Records) Patch(ctx context.Context, key workflow.RecordKey, patch map[string]any) (map[string]any, error) {
	return rs.PatchFor(ctx, admin, key, patch)
}

// PatchFor is Patch for the holder of a token, whose patch may repeat the masks that GetFor gave.
// Those keep their real values. It returns the new fields as GetFor would.
func (rs Records) PatchFor(ctx context.Context, writer apitypes.Token, key workflow.RecordKey, patch map[string]any) (map[string]any, error) {
	installed, err := rs.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	seesMasks := !writer.May(apitypes.Admin)
	var fields map[string]any
	err = rs.DB.Update(ctx, func(b *txn.Batch) error {
		r, err := readRecord(ctx, rs.DB.Store, OfRecord(key))
		if err != nil {
			return err
		}
		masker := installed.Masker(r.head.Hidden...)
		shown := maskFields(masker, r.fields)
		edit := mask.Edit{Real: r.fields, Shown: shown, SawMasks: seesMasks && !value.Equal(shown, r.fields)}
		restored, err := edit.Restore(patch)
		if err != nil {
			return refuse.Errorf(refuse.ErrInvalid, "record %s was not changed: %v", key, err)
		}
		fields, err = r.apply(rs.DB, b, recordChange{patch: restored, masker: masker, at: rs.DB.Now()})
		if err != nil {
			return err
		}
		if !b.Empty() {
			rs.DB.Audit(ctx, b, "record.set", key.String(), "")
		}
		if seesMasks {
			fields = maskFields(masker, fields)
		}
		return nil
	})
	return fields, err
}

func maskFields(masker *mask.Masker, fields map[string]any) map[string]any {
	masked, _ := masker.Value(fields)
	return masked.(map[string]any)
}

// Delete removes a record. A wait on it fails.
func (rs Records) Delete(ctx context.Context, key workflow.RecordKey) error {
	return rs.DB.Update(ctx, func(b *txn.Batch) error {
		r, err := rs.existing(ctx, key)
		if err != nil {
			return err
		}
		r.remove(rs.DB, b, rs.DB.Now())
		rs.DB.Audit(ctx, b, "record.delete", key.String(), "")
		return nil
	})
}

// List lists the records of one type, or with "" of all, by key in descending order.
func (rs Records) List(ctx context.Context, recordType, after string, limit int) (apitypes.List[apitypes.RecordEntry], error) {
	list := apitypes.EmptyList[apitypes.RecordEntry]()
	span, err := spanOfRecords(recordType, after)
	if err != nil {
		return list, err
	}
	for len(list.Items) < limit {
		span.Limit = min(recordsAtOnce, limit-len(list.Items))
		page, err := rs.DB.Store.List(ctx, span)
		if err != nil {
			return list, err
		}
		for _, item := range page.Items {
			head, err := ledger.Decode[ledger.SubjectHead](item)
			if err != nil {
				return list, err
			}
			_, key := ledger.Kind(item.Key)
			list.Items = append(list.Items, apitypes.RecordEntry{Key: key, UpdatedAt: apitypes.Shown(head.At)})
		}
		span.Below = page.Next
		if page.Next == "" {
			break
		}
	}
	_, list.Next = ledger.Kind(store.Key{Partition: span.Below})
	return list, nil
}

func spanOfRecords(recordType, after string) (store.Listing, error) {
	span := store.Listing{Index: ledger.All, Group: ledger.RecordsGroup}
	if recordType != "" {
		recordType, err := workflow.ParseRecordType(recordType)
		if err != nil {
			return span, refuse.Errorf(refuse.ErrInvalid, "%v", err)
		}
		span.Index = ledger.ByOwner
		span.Group = ledger.RecordsGroup + "/" + recordType
	}
	if after != "" {
		key, err := workflow.ParseRecordKey(after)
		if err != nil {
			return span, refuse.ErrBadAfter
		}
		span.Below = ledger.SubjectPartition(OfRecord(key))
	}
	return span, nil
}
