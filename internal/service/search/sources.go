package search

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// source lists some of the runs within a span.
type source func(span store.Listing) (store.Page, error)

// sources returns the narrowest listings that together hold every run of the filter. Runs that have succeeded,
// are at work or only wait for a worker are in no index by status.
func (f *Finder) sources(ctx context.Context, filter apitypes.RunFilter) ([]source, error) {
	group := func(status engine.Status) source {
		return func(span store.Listing) (store.Page, error) {
			span.Index, span.Group = ledger.RunGroup(filter.Workflow, status)
			return f.DB.Store.List(ctx, span)
		}
	}
	everything := []source{group("")}
	if len(filter.Statuses) == 0 || slices.Contains(filter.Statuses, engine.Succeeded) {
		return everything, nil
	}
	var sources []source
	for _, status := range filter.Statuses {
		if status != engine.Running {
			sources = append(sources, group(status))
		}
	}
	if !slices.Contains(filter.Statuses, engine.Running) && !slices.Contains(filter.Statuses, engine.Queued) {
		return sources, nil
	}
	active, complete, err := f.activeRuns(ctx)
	if err != nil {
		return nil, err
	}
	if !complete {
		return everything, nil
	}
	return append(sources, f.sourceOf(ctx, active)), nil
}

// activeRuns returns the sorted partitions of the runs that are due within a lease from now, among which are all that are at work
// or wait for a worker. It gives up on a backlog so long that reading it for every page would cost more than going through all runs once.
func (f *Finder) activeRuns(ctx context.Context) (partitions []string, complete bool, err error) {
	// The sweep can push a run that is at work up to an hour ahead, but its worker's next renewal takes it back.
	until := f.DB.Now().Add(f.Lease)
	var after store.DueEntry
	for len(partitions) <= jobBudget {
		entries, err := f.DB.Store.Due(ctx, after, until, apitypes.MaxCount)
		if err != nil {
			return nil, false, err
		}
		for _, entry := range entries {
			if kind, _ := ledger.Kind(entry.Key); kind == ledger.RunKind {
				partitions = append(partitions, entry.Key.Partition)
			}
		}
		if len(entries) < apitypes.MaxCount {
			slices.Sort(partitions)
			return partitions, true, nil
		}
		after = entries[len(entries)-1]
	}
	return nil, false, nil
}

// sourceOf lists the runs of the sorted partitions as an index would.
func (f *Finder) sourceOf(ctx context.Context, partitions []string) source {
	return func(span store.Listing) (store.Page, error) {
		end := len(partitions)
		if span.Below != "" {
			end, _ = slices.BinarySearch(partitions, span.Below)
		}
		var page store.Page
		for i := end - 1; i >= 0 && partitions[i] >= span.From; i-- {
			if end-i > span.Limit {
				page.Next = partitions[i+1]
				break
			}
			item, err := f.DB.Store.Get(ctx, store.Key{Partition: partitions[i], Sort: ledger.Head})
			if errors.Is(err, store.ErrNotFound) {
				continue
			}
			if err != nil {
				return store.Page{}, err
			}
			page.Items = append(page.Items, item)
		}
		return page, nil
	}
}

// mergePages merges a page of each source, as far down as all of them have been read.
func mergePages(sources []source, span store.Listing) (store.Page, error) {
	if len(sources) == 1 {
		return sources[0](span)
	}
	var merged store.Page
	items := map[string]store.Item{}
	for _, list := range sources {
		page, err := list(span)
		if err != nil {
			return store.Page{}, err
		}
		merged.Next = max(merged.Next, page.Next)
		for _, item := range page.Items {
			items[item.Partition] = item
		}
	}
	maps.DeleteFunc(items, func(partition string, _ store.Item) bool { return partition < merged.Next })
	newestFirst := func(a, b store.Item) int { return cmp.Compare(b.Partition, a.Partition) }
	merged.Items = slices.SortedFunc(maps.Values(items), newestFirst)
	return merged, nil
}
