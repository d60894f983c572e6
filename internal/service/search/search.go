// Package search finds the runs that a filter matches, newest first.
//
// It reads the narrowest indexes that hold them all, and checks each header against the whole filter, since an
// index may lag. One call reads a bounded number of runs, so only an empty Next says that the search has ended.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/ids"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// How many runs one call reads in search of those that match: for a job, and at least for a list, which someone waits for.
const (
	jobBudget  = 5000
	listBudget = 250
)

// Finder searches the stored runs.
type Finder struct {
	DB        *txn.DB
	Workflows *catalog.Workflows
	// Lease is the workers'. A run that is at work is due within it.
	Lease time.Duration
}

// Found is a part of a search's result.
type Found struct {
	Runs []*ledger.Run
	// Next, unless empty, is the id after which to go on.
	Next string
}

// Find returns up to limit matching runs whose ids are below after, or with "" the newest.
func (f *Finder) Find(ctx context.Context, filter apitypes.RunFilter, after string, limit int) (Found, error) {
	return f.scan(ctx, filter, spanOf(filter, after, limit), jobBudget)
}

// FindSoon is Find for a caller who waits, and would rather have a short list than wait long.
func (f *Finder) FindSoon(ctx context.Context, filter apitypes.RunFilter, after string, limit int) (Found, error) {
	return f.scan(ctx, filter, spanOf(filter, after, limit), min(max(listBudget, 5*limit), jobBudget))
}

// spanOf turns the filter's times into bounds on ids.
func spanOf(filter apitypes.RunFilter, after string, limit int) store.Listing {
	span := store.Listing{Limit: limit}
	if !filter.Since.IsZero() {
		span.From = ledger.RunKey(ids.First(filter.Since)).Partition
	}
	if !filter.Until.IsZero() {
		span.Below = ledger.RunKey(ids.First(filter.Until.Add(time.Millisecond))).Partition
	}
	if below := ledger.RunKey(after).Partition; after != "" && (span.Below == "" || below < span.Below) {
		span.Below = below
	}
	return span
}

func (f *Finder) scan(ctx context.Context, filter apitypes.RunFilter, span store.Listing, budget int) (Found, error) {
	sources, err := f.sources(ctx, filter)
	if err != nil {
		return Found{}, err
	}
	wanted := span.Limit
	var runs []*ledger.Run
	for scanned := 0; scanned < budget; {
		page, err := mergePages(sources, span)
		if err != nil {
			return Found{}, err
		}
		for i, item := range page.Items {
			run, err := ledger.DecodeRun(item)
			if err != nil {
				return Found{}, err
			}
			matches, err := f.Matches(ctx, run, filter)
			if err != nil {
				return Found{}, err
			}
			if matches {
				runs = append(runs, run)
			}
			othersFollow := i < len(page.Items)-1 || page.Next != ""
			if len(runs) == wanted && othersFollow {
				return Found{Runs: runs, Next: run.ID}, nil
			}
		}
		if page.Next == "" {
			return Found{Runs: runs}, nil
		}
		scanned += span.Limit
		span.Below = page.Next
		span.Limit = max(wanted, txn.PageSize)
	}
	_, next := ledger.Kind(store.Key{Partition: span.Below})
	return Found{Runs: runs, Next: next}, nil
}

// Matches says whether the filter selects the run.
func (f *Finder) Matches(ctx context.Context, run *ledger.Run, filter apitypes.RunFilter) (bool, error) {
	fault := cmp.Or(runstate.FaultOf(run), &engine.Fault{})
	switch {
	case run.Gone(f.DB.Now()),
		filter.Workflow != "" && run.Workflow != filter.Workflow,
		len(filter.Statuses) > 0 && !slices.Contains(filter.Statuses, run.Status),
		run.TriggeredAt.Before(filter.Since),
		!filter.Until.IsZero() && !run.TriggeredAt.Before(filter.Until),
		filter.Error != "" && fault.Code != filter.Error && !reasonHas(run, filter.Error):
		return false, nil
	case filter.Step == "" || fault.Step == filter.Step:
		return true, nil
	}
	return f.isAt(ctx, run, filter.Step)
}

func reasonHas(run *ledger.Run, text string) bool {
	return strings.Contains(strings.ToLower(runstate.ShownReason(run)), strings.ToLower(text))
}

// isAt says whether the run has that step open.
func (f *Finder) isAt(ctx context.Context, run *ledger.Run, step string) (bool, error) {
	w, err := f.Workflows.VersionOf(ctx, run)
	if err != nil {
		return false, err
	}
	for path := range engine.OpenSteps(w, &run.State) {
		if id, _ := engine.SplitPath(path); id == step {
			return true, nil
		}
	}
	return false, nil
}
