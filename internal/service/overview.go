package service

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"bide/internal/core/engine"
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

// ParkedStatuses are those that an Overview counts.
var ParkedStatuses = []engine.Status{engine.Held, engine.Waiting, engine.Suspended}

// Overview is a workflow, without its document and token, and how its runs are doing.
type Overview struct {
	Workflow
	// Recent has the latest runs, newest first.
	Recent []Run
	// Parked has a count for each of ParkedStatuses.
	Parked []Count
}

// Count is how many of a workflow's runs have a status.
type Count struct {
	Status engine.Status
	Runs   int
	// More says that counting stopped before the end.
	More bool

	workflow, below string
}

// Overviews lists the workflows whose names hold a text, by name.
func (s *Service) Overviews(ctx context.Context, text, after string, limit int) (List[Overview], error) {
	names, next, err := s.searchNames(ctx, strings.ToLower(text), after, limit)
	if err != nil {
		return List[Overview]{}, err
	}
	items := make([]Overview, len(names))
	if err := inParallel(len(names), func(i int) error { return s.overview(ctx, names[i], &items[i]) }); err != nil {
		return List[Overview]{}, err
	}
	items = slices.DeleteFunc(items, func(o Overview) bool { return o.Name == "" })
	var unfinished []*Count
	for _, o := range items {
		for i := range o.Parked {
			if o.Parked[i].More {
				unfinished = append(unfinished, &o.Parked[i])
			}
		}
	}
	return List[Overview]{items, next}, inParallel(len(unfinished), func(i int) error {
		// Rounded down, so that a count that stops is a round number.
		if further := (countBudget/len(unfinished)/firstCount - 1) * firstCount; further > 0 {
			return s.countOn(ctx, unfinished[i], further)
		}
		return nil
	})
}

func inParallel(count int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(overviewReads)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func (s *Service) searchNames(ctx context.Context, text, after string, limit int) (names []string, next string, err error) {
	size := limit + 1
	if text != "" {
		size = MaxCount
	}
	for {
		var items []store.Item
		if items, after, err = s.names(ctx, ledger.Directory, after, size); err != nil {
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
		if after == "" {
			return names, "", nil
		}
	}
}

// overview leaves o as it is if there is no such workflow.
func (s *Service) overview(ctx context.Context, name string, o *Overview) error {
	d, err := s.lookUp(ctx, name)
	if err != nil || !d.Exists() {
		return err
	}
	w, err := s.show(ctx, d)
	if err != nil {
		return err
	}
	o.Workflow = w.WithoutToken()
	o.Document = ""
	runs, _, err := s.findRuns(ctx, ledger.Filter{Workflow: name}, "", recentRuns)
	for _, run := range runs {
		o.Recent = append(o.Recent, summary(run, d.current))
	}
	for i := 0; err == nil && i < len(ParkedStatuses); i++ {
		o.Parked = append(o.Parked, Count{Status: ParkedStatuses[i], workflow: name})
		if len(runs) > 0 {
			err = s.countOn(ctx, &o.Parked[i], firstCount)
		}
	}
	return err
}

func (s *Service) countOn(ctx context.Context, c *Count, limit int) error {
	span := store.Listing{Below: c.below, Limit: limit}
	span.Index, span.Group = ledger.RunGroup(c.workflow, c.Status)
	page, err := s.store.List(ctx, span)
	c.Runs, c.More, c.below = c.Runs+len(page.Items), page.Next != "", page.Next
	return err
}
