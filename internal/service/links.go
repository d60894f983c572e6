package service

import (
	"context"
	"errors"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// searchesAtOnce is how many slices of the search for missing links a caller waits for.
const searchesAtOnce = 5

// LinkEarlierRuns sees to it that the runs which an earlier version of Bide reran or restarted
// come to name their successors. The work is done once for an installation, by a job if it is long.
func (s *Service) LinkEarlierRuns(ctx context.Context) error {
	links, err := s.linkSlice(ctx)
	if err != nil || links.Done || links.Job != "" {
		return err
	}
	return s.StartLinkJob(ctx)
}

// StartLinkJob leaves all of LinkEarlierRuns to a worker, for a caller that may not list runs.
func (s *Service) StartLinkJob(ctx context.Context) error {
	return s.update(ctx, func(b *batch) error {
		links, version, err := ledger.Get[ledger.Links](ctx, s.store, ledger.LinksKey)
		if err != nil || links.Done || links.Job != "" {
			return err
		}
		// As a dry run, the job is harmless to a version of Bide that does not know its action.
		links.Job = s.addJob(b, &ledger.Job{Action: ledger.LinkRuns, Status: ledger.JobCounting, DryRun: true}, 0)
		b.add(ledger.Put(ledger.LinksKey, links).If(version))
		return nil
	})
}

// awaitLinks returns once the run's Successor can be relied on, or refuses if that would take long.
func (s *Service) awaitLinks(ctx context.Context, run string) error {
	for range searchesAtOnce {
		links, err := s.linkSlice(ctx)
		if err != nil || links.Cover(run) {
			return err
		}
	}
	if err := s.LinkEarlierRuns(ctx); err != nil {
		return err
	}
	return errorf(ErrRefused, "Bide is still searching its history for a rerun or restart of run %s; try again in a minute, or use force", run)
}

// linkSlice takes the search one slice further, unless it is done, and returns how far it is.
func (s *Service) linkSlice(ctx context.Context) (*ledger.Links, error) {
	links, version, err := ledger.Get[ledger.Links](ctx, s.store, ledger.LinksKey)
	if err != nil || links.Done {
		return links, err
	}
	runs, next, err := s.findRuns(ctx, ledger.Filter{}, links.After, MaxCount)
	if err != nil {
		return nil, err
	}
	successors := 0
	for _, run := range runs {
		if run.Source != ledger.FromRerun && run.Source != ledger.FromRestart {
			continue
		}
		if err := s.linkTo(ctx, run); err != nil {
			return nil, err
		}
		// Each may cost a commit, and a caller may be waiting.
		successors++
		if successors == pageSize {
			next = run.ID
			break
		}
	}
	links.After = next
	links.Done = next == ""
	_, err = s.store.Commit(ctx, ledger.Put(ledger.LinksKey, links).If(version))
	if errors.Is(err, store.ErrConflict) {
		return links, nil // another search did this slice too
	}
	return links, err
}

// linkTo makes a successor's predecessor name it, unless that names a later one.
func (s *Service) linkTo(ctx context.Context, successor *ledger.Run) error {
	return s.update(ctx, func(b *batch) error {
		run, err := ledger.GetRun(ctx, s.store, successor.Parent)
		if err != nil || run == nil || run.Gone(s.now()) || run.Successor != "" {
			return err
		}
		run.Successor = successor.ID
		b.add(run.Write())
		return nil
	})
}
