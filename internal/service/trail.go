package service

import (
	"context"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// AuditEntry says who changed or did what.
type AuditEntry struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Actor is the name of a token.
	Actor   string `json:"actor"`
	Action  string `json:"action"`
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// Audit lists the audit trail, newest first.
func (s *Service) Audit(ctx context.Context, after string, limit int) (List[AuditEntry], error) {
	list := List[AuditEntry]{Items: []AuditEntry{}}
	// The bound hides what has expired, but is still in the store.
	span := store.Listing{Index: ledger.All, Group: ledger.AuditGroup, From: ledger.AuditKey(firstID(s.now().Add(-auditRetention))).Partition, Limit: limit}
	if after != "" {
		id, valid := parseID(after)
		if !valid {
			return list, errBadAfter
		}
		span.Below = ledger.AuditKey(id).Partition
	}
	page, err := s.store.List(ctx, span)
	if err != nil {
		return list, err
	}
	for _, item := range page.Items {
		entry, err := ledger.Decode[ledger.Audit](item)
		if err != nil {
			return list, err
		}
		_, id := ledger.Kind(item.Key)
		list.Items = append(list.Items, AuditEntry{
			ID: id, At: history.Shown(entry.At), Actor: entry.Actor, Action: entry.Action, Subject: entry.Subject, Detail: entry.Detail,
		})
	}
	_, list.Next = ledger.Kind(store.Key{Partition: page.Next})
	return list, nil
}
