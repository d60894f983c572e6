package client

import (
	"context"
	"strconv"

	"bide/internal/apitypes"
)

// maxPage is the most items that the API lists at once.
const maxPage = 1000

// Pages reads a list, a page at a time.
type Pages[T any] func(ctx context.Context, after string, limit int) (apitypes.List[T], error)

func pages[T any](c *Client, r request) Pages[T] {
	return func(ctx context.Context, after string, limit int) (apitypes.List[T], error) {
		r.query.Del("after")
		return call[apitypes.List[T]](ctx, c, r.with("after", after).with("limit", strconv.Itoa(limit)))
	}
}

// Gather reads from after on, until the list ends or, unless limit is zero, it has that many items.
func (p Pages[T]) Gather(ctx context.Context, after string, limit int) (apitypes.List[T], error) {
	all := apitypes.List[T]{Items: []T{}, Next: after}
	for {
		size := maxPage
		if limit > 0 {
			size = min(size, limit-len(all.Items))
		}
		page, err := p(ctx, all.Next, size)
		all.Items = append(all.Items, page.Items...)
		all.Next = page.Next
		if err != nil || all.Next == "" || limit > 0 && len(all.Items) >= limit {
			return all, err
		}
	}
}

// All reads the whole list.
func (p Pages[T]) All(ctx context.Context) ([]T, error) {
	all, err := p.Gather(ctx, "", 0)
	return all.Items, err
}
