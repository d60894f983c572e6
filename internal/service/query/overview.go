package query

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

const (
	recentRuns = 6
	// Each count first goes to firstCount. Those that reach it then share countBudget, so that a page's cost is bounded.
	firstCount  = 5
	countBudget = 400
	// overviewReads is how many workflows are read at once, for a store across a network.
	overviewReads = 8
)

// Overviews lists the workflows whose names hold a text, by name.
func (dir Directory) Overviews(ctx context.Context, text, after string, limit int) (apitypes.List[apitypes.Overview], error) {
	var list apitypes.List[apitypes.Overview]
	names, next, err := dir.searchNames(ctx, strings.ToLower(text), after, limit)
	if err != nil {
		return list, err
	}
	overviews := make([]apitypes.Overview, len(names))
	counters := make([][]*counter, len(names))
	err = inParallel(len(names), func(i int) (err error) {
		counters[i], err = dir.readOverview(ctx, names[i], &overviews[i])
		return err
	})
	if err != nil {
		return list, err
	}
	unfinished := slices.DeleteFunc(slices.Concat(counters...), func(c *counter) bool { return !c.count.More })
	if err := dir.countFurther(ctx, unfinished); err != nil {
		return list, err
	}
	list.Items = slices.DeleteFunc(overviews, func(o apitypes.Overview) bool { return o.Name == "" })
	list.Next = next
	return list, nil
}

func (dir Directory) countFurther(ctx context.Context, counters []*counter) error {
	if len(counters) == 0 {
		return nil
	}
	// Each share is rounded down, so that a count that stops is a round number.
	share := countBudget / len(counters) / firstCount * firstCount
	if share <= firstCount {
		return nil
	}
	return inParallel(len(counters), func(i int) error { return counters[i].countOn(ctx, dir.DB.Store, share-firstCount) })
}

func inParallel(count int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(overviewReads)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func (dir Directory) searchNames(ctx context.Context, text, after string, limit int) (names []string, next string, err error) {
	size := limit + 1
	if text != "" {
		size = apitypes.MaxCount
	}
	for {
		items, more, err := dir.names(ctx, ledger.Directory, after, size)
		if err != nil {
			return nil, "", err
		}
		for _, item := range items {
			if !strings.Contains(item.Sort, text) {
				continue
			}
			if len(names) == limit {
				return names, names[limit-1], nil
			}
			names = append(names, item.Sort)
		}
		if more == "" {
			return names, "", nil
		}
		after = more
	}
}

// readOverview fills in o, unless there is no such workflow, and returns the counters of its parked runs.
func (dir Directory) readOverview(ctx context.Context, name string, o *apitypes.Overview) ([]*counter, error) {
	shown, err := dir.Workflow(ctx, name)
	if err != nil {
		return nil, refuse.IgnoreNotFound(err)
	}
	o.Workflow = shown.WithoutToken()
	o.Document = ""
	recent, err := dir.Finder.Find(ctx, apitypes.RunFilter{Workflow: name}, "", recentRuns)
	if err != nil {
		return nil, err
	}
	for _, run := range recent.Runs {
		o.Recent = append(o.Recent, summary(run, shown.Compiled))
	}

	o.Parked = make([]apitypes.Count, len(apitypes.ParkedStatuses))
	var counters []*counter
	for i, status := range apitypes.ParkedStatuses {
		o.Parked[i].Status = status
		if len(recent.Runs) == 0 {
			continue
		}
		c := &counter{workflow: name, count: &o.Parked[i]}
		if err := c.countOn(ctx, dir.DB.Store, firstCount); err != nil {
			return nil, err
		}
		counters = append(counters, c)
	}
	return counters, nil
}

// counter counts a workflow's runs of one status, a part at a time.
type counter struct {
	workflow string
	count    *apitypes.Count
	below    string
}

func (c *counter) countOn(ctx context.Context, s store.Store, limit int) error {
	span := store.Listing{Below: c.below, Limit: limit}
	span.Index, span.Group = ledger.RunGroup(c.workflow, c.count.Status)
	page, err := s.List(ctx, span)
	if err != nil {
		return err
	}
	c.count.Runs += len(page.Items)
	c.count.More = page.Next != ""
	c.below = page.Next
	return nil
}
