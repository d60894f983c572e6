package service

import (
	"context"

	"bide/internal/core/workflow"
	"bide/internal/seam/store"
)

// List is a part of a longer list. Next, unless empty, is the `after` of the next part.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"`
}

var errBadAfter = errorf(ErrInvalid, "after must be the next of an earlier answer")

// names returns a part of a partition whose sort keys are names.
func (s *Service) names(ctx context.Context, partition, after string, limit int) (items []store.Item, next string, err error) {
	if after != "" && !workflow.ValidName(after) {
		return nil, "", errBadAfter
	}
	if items, err = s.store.Range(ctx, store.Range{Partition: partition, After: after, Limit: limit + 1}); len(items) > limit {
		items, next = items[:limit], items[limit-1].Sort
	}
	return items, next, err
}
