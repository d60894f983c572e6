package access

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/ids"
	"bide/internal/service/txn"
)

// Trail reads the audit trail, which package txn writes.
type Trail struct{ DB *txn.DB }

// List lists the entries, newest first.
func (t Trail) List(ctx context.Context, after string, limit int) (apitypes.List[apitypes.AuditEntry], error) {
	list := apitypes.EmptyList[apitypes.AuditEntry]()
	// The bound hides what has expired, but is still in the store.
	oldest := ids.First(t.DB.Now().Add(-txn.AuditRetention))
	span := store.Listing{Index: ledger.All, Group: ledger.AuditGroup, From: ledger.AuditKey(oldest).Partition, Limit: limit}
	if after != "" {
		id, valid := ids.Parse(after)
		if !valid {
			return list, refuse.ErrBadAfter
		}
		span.Below = ledger.AuditKey(id).Partition
	}
	page, err := t.DB.Store.List(ctx, span)
	if err != nil {
		return list, err
	}
	for _, item := range page.Items {
		entry, err := ledger.Decode[ledger.Audit](item)
		if err != nil {
			return list, err
		}
		_, id := ledger.Kind(item.Key)
		list.Items = append(list.Items, apitypes.AuditEntry{
			ID: id, At: apitypes.Shown(entry.At), Actor: entry.Actor, Action: entry.Action, Subject: entry.Subject, Detail: entry.Detail,
		})
	}
	_, list.Next = ledger.Kind(store.Key{Partition: page.Next})
	return list, nil
}

// NoteBackup notes that the caller takes a copy of all data, secrets included.
func (t Trail) NoteBackup(ctx context.Context) error {
	return t.DB.Update(ctx, func(b *txn.Batch) error {
		t.DB.Audit(ctx, b, "backup.take", "data", "")
		return nil
	})
}
