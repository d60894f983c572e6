package service

import (
	"context"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// recordsAtOnce bounds the memory of a listing, which reads each record whole.
const recordsAtOnce = 100

// RecordEntry is a record in a list, without its fields.
type RecordEntry struct {
	// Key is type/id.
	Key       string    `json:"key"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Records lists the records of one type, or with "" of all, by key in descending order.
func (s *Service) Records(ctx context.Context, recordType, after string, limit int) (List[RecordEntry], error) {
	list := List[RecordEntry]{Items: []RecordEntry{}}
	span := store.Listing{Index: ledger.All, Group: RecordsGroup}
	if recordType != "" {
		recordType, err := workflow.ParseRecordType(recordType)
		if err != nil {
			return list, errorf(ErrInvalid, "%v", err)
		}
		span.Index, span.Group = ledger.ByOwner, RecordsGroup+"/"+recordType
	}
	if after != "" {
		key, err := workflow.ParseRecordKey(after)
		if err != nil {
			return list, errBadAfter
		}
		span.Below = ledger.SubjectPartition(recordSubject(key))
	}
	for len(list.Items) < limit {
		span.Limit = min(recordsAtOnce, limit-len(list.Items))
		page, err := s.store.List(ctx, span)
		if err != nil {
			return list, err
		}
		for _, item := range page.Items {
			head, err := ledger.Decode[ledger.SubjectHead](item)
			if err != nil {
				return list, err
			}
			_, key := ledger.Kind(item.Key)
			list.Items = append(list.Items, RecordEntry{Key: key, UpdatedAt: history.Shown(head.At)})
		}
		if span.Below = page.Next; page.Next == "" {
			break
		}
	}
	_, list.Next = ledger.Kind(store.Key{Partition: span.Below})
	return list, nil
}
