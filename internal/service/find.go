package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"bide/internal/base/document"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// How many runs one call reads in search of those that match: for a job, and at least for a list, which someone waits for.
const (
	scanBudget = 5000
	listBudget = 250
)

// parseID accepts an id in either letter case.
func parseID(text string) (string, bool) {
	id, err := ulid.ParseStrict(text)
	return id.String(), err == nil
}

// findRun reads the header of a run that a caller names.
func (s *Service) findRun(ctx context.Context, text string) (run *ledger.Run, err error) {
	if id, valid := parseID(text); valid {
		run, err = ledger.GetRun(ctx, s.store, id)
	}
	if err == nil && (run == nil || run.Gone(s.now())) {
		return nil, errorf(ErrNotFound, "there is no run %.40q; it may be past its retention", text)
	}
	return run, err
}

// findRuns returns up to limit matching runs, newest first, below the id after. It may
// return fewer though there are more: only an empty next says that the list has ended.
func (s *Service) findRuns(ctx context.Context, f ledger.Filter, after string, limit int) (runs []*ledger.Run, next string, err error) {
	return s.scanRuns(ctx, f, after, limit, scanBudget)
}

func (s *Service) scanRuns(ctx context.Context, f ledger.Filter, after string, limit, budget int) (runs []*ledger.Run, next string, err error) {
	span := store.Listing{Limit: limit}
	if !f.Since.IsZero() {
		span.From = ledger.RunKey(firstID(f.Since)).Partition
	}
	if !f.Until.IsZero() {
		span.Below = ledger.RunKey(firstID(f.Until.Add(time.Millisecond))).Partition
	}
	if below := ledger.RunKey(after).Partition; after != "" && (span.Below == "" || below < span.Below) {
		span.Below = below
	}
	sources, err := s.sources(ctx, f)
	if err != nil {
		return nil, "", err
	}
	for scanned := 0; scanned < budget; span.Limit = max(limit, pageSize) {
		page, err := mergePages(sources, span)
		if err != nil {
			return nil, "", err
		}
		for i, item := range page.Items {
			run, err := ledger.DecodeRun(item)
			if err != nil {
				return nil, "", err
			}
			if matches, err := s.matches(ctx, run, f); err != nil {
				return nil, "", err
			} else if matches {
				runs = append(runs, run)
			}
			if len(runs) == limit && (i < len(page.Items)-1 || page.Next != "") {
				return runs, run.ID, nil
			}
		}
		if page.Next == "" {
			return runs, "", nil
		}
		span.Below, scanned = page.Next, scanned+span.Limit
	}
	_, next = ledger.Kind(store.Key{Partition: span.Below})
	return runs, next, nil
}

// source lists some of the runs within a span.
type source func(span store.Listing) (store.Page, error)

// sources returns the narrowest listings that together hold every run of the filter.
func (s *Service) sources(ctx context.Context, f ledger.Filter) ([]source, error) {
	group := func(status engine.Status) source {
		return func(span store.Listing) (store.Page, error) {
			span.Index, span.Group = ledger.RunGroup(f.Workflow, status)
			return s.store.List(ctx, span)
		}
	}
	if len(f.Statuses) == 0 || slices.Contains(f.Statuses, engine.Succeeded) {
		return []source{group("")}, nil
	}
	var sources []source
	for _, status := range f.Statuses {
		if status != engine.Running {
			sources = append(sources, group(status))
		}
	}
	if !slices.Contains(f.Statuses, engine.Running) && !slices.Contains(f.Statuses, engine.Queued) {
		return sources, nil
	}
	active, err := s.activeRuns(ctx)
	if active == nil {
		return []source{group("")}, err
	}
	return append(sources, active), nil
}

// activeRuns lists the runs that are due within a lease from now, among which are all that are at work or wait for a worker.
// It returns nil for a backlog so long that reading it for every page would cost more than going through all runs once.
func (s *Service) activeRuns(ctx context.Context) (source, error) {
	var partitions []string
	var after store.DueEntry
	// The sweep can push a run that is at work up to an hour ahead, but its worker's next renewal takes it back.
	for until := s.now().Add(s.config.Lease); ; {
		entries, err := s.store.Due(ctx, after, until, MaxCount)
		if err != nil {
			return nil, err
		}
		for _, after = range entries {
			if kind, _ := ledger.Kind(after.Key); kind == ledger.RunKind {
				partitions = append(partitions, after.Key.Partition)
			}
		}
		if len(entries) < MaxCount {
			break
		}
		if len(partitions) > scanBudget {
			return nil, nil
		}
	}
	slices.Sort(partitions)
	return func(span store.Listing) (page store.Page, err error) {
		end := len(partitions)
		if span.Below != "" {
			end, _ = slices.BinarySearch(partitions, span.Below)
		}
		for i := end - 1; i >= 0 && partitions[i] >= span.From; i-- {
			if end-i > span.Limit {
				page.Next = partitions[i+1]
				break
			}
			item, err := s.store.Get(ctx, store.Key{Partition: partitions[i], Sort: ledger.Head})
			if err == nil {
				page.Items = append(page.Items, item)
			} else if !errors.Is(err, store.ErrNotFound) {
				return page, err
			}
		}
		return page, nil
	}, nil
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
			return merged, err
		}
		merged.Next = max(merged.Next, page.Next)
		for _, item := range page.Items {
			items[item.Partition] = item
		}
	}
	maps.DeleteFunc(items, func(partition string, _ store.Item) bool { return partition < merged.Next })
	merged.Items = slices.SortedFunc(maps.Values(items), func(a, b store.Item) int { return cmp.Compare(b.Partition, a.Partition) })
	return merged, nil
}

func (s *Service) matches(ctx context.Context, run *ledger.Run, f ledger.Filter) (bool, error) {
	fault := &engine.Fault{}
	if ending := run.State.Totals.Ending; ending != nil && ending.Fault != nil {
		fault = ending.Fault
	}
	switch {
	case run.Gone(s.now()),
		f.Workflow != "" && run.Workflow != f.Workflow,
		len(f.Statuses) > 0 && !slices.Contains(f.Statuses, run.Status),
		run.TriggeredAt.Before(f.Since),
		!f.Until.IsZero() && !run.TriggeredAt.Before(f.Until),
		f.Error != "" && fault.Code != f.Error && !strings.Contains(strings.ToLower(shownReason(run)), strings.ToLower(f.Error)):
		return false, nil
	case f.Step == "" || fault.Step == f.Step:
		return true, nil
	}
	w, err := s.versionOf(ctx, run)
	if err != nil {
		return false, err
	}
	for path := range engine.OpenSteps(w, &run.State) {
		if id, _ := engine.SplitPath(path); id == f.Step {
			return true, nil
		}
	}
	return false, nil
}

func checkFilter(f ledger.Filter) error {
	if f.Workflow != "" && !workflow.ValidName(f.Workflow) {
		return errorf(ErrInvalid, "%.80q is not a workflow's name, which is %s", f.Workflow, workflow.NameRule)
	}
	for _, status := range f.Statuses {
		if !slices.Contains(engine.RunStatuses, status) {
			return errorf(ErrInvalid, "%.40q is not a run's status; use %s", status, spell(engine.RunStatuses))
		}
	}
	return nil
}

func spell(statuses []engine.Status) string {
	names := make([]string, len(statuses))
	for i, status := range statuses {
		names[i] = string(status)
	}
	return document.Join(names, "or")
}
