package bulk

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/service/runstate"
	"bide/internal/service/search"
	"bide/internal/service/txn"
)

// searchesAtOnce is how many slices of the search for missing links a caller waits for.
const searchesAtOnce = 5

// Links migrates the runs that format 1's first release reran or restarted, so that they name their successors.
// That release stored only the link back. The search is made once for an installation, newest run first.
type Links struct {
	DB     *txn.DB
	Finder *search.Finder
}

// Complete does the search, or if it is long leaves it to a job.
func (l Links) Complete(ctx context.Context) error {
	links, err := l.searchSlice(ctx)
	if err != nil || links.Done || links.Job != "" {
		return err
	}
	return l.StartJob(ctx)
}

// StartJob leaves all of the search to a worker, for a caller that may not list runs.
func (l Links) StartJob(ctx context.Context) error {
	return l.DB.Update(ctx, func(b *txn.Batch) error {
		links, version, err := ledger.Get[ledger.Links](ctx, l.DB.Store, ledger.LinksKey)
		if err != nil || links.Done || links.Job != "" {
			return err
		}
		// As a dry run, the job is harmless to a version of Bide that does not know its action.
		links.Job = addOwnJob(l.DB, b, ledger.Job{Action: ledger.LinkRuns, Status: apitypes.JobCounting, DryRun: true}, 0)
		b.Add(ledger.Put(ledger.LinksKey, links).If(version))
		return nil
	})
}

// Await returns once the run's Successor can be relied on, or refuses if that would take long.
func (l Links) Await(ctx context.Context, run string) error {
	for range searchesAtOnce {
		links, err := l.searchSlice(ctx)
		if err != nil || links.Cover(run) {
			return err
		}
	}
	if err := l.Complete(ctx); err != nil {
		return err
	}
	return refuse.Errorf(refuse.ErrRefused, "Bide is still searching its history for a rerun or restart of run %s; try again in a minute, or use force", run)
}

// allow says whether the job can go on. One that must know each run's successor first finishes the search.
func (l Links) allow(ctx context.Context, job storedJob) (bool, error) {
	if !job.Action.Retries() && job.Action != ledger.LinkRuns {
		return true, nil
	}
	links, err := l.searchSlice(ctx)
	if err != nil {
		return false, err
	}
	return links.Done, nil
}

// searchSlice takes the search one slice further, unless it is done, and returns how far it is.
func (l Links) searchSlice(ctx context.Context) (*ledger.Links, error) {
	links, version, err := ledger.Get[ledger.Links](ctx, l.DB.Store, ledger.LinksKey)
	if err != nil || links.Done {
		return links, err
	}
	found, err := l.Finder.Find(ctx, apitypes.RunFilter{}, links.After, apitypes.MaxCount)
	if err != nil {
		return nil, err
	}
	links.After = found.Next
	successors := 0
	for _, run := range found.Runs {
		if !run.Source.Repeats() {
			continue
		}
		if err := l.linkTo(ctx, run); err != nil {
			return nil, err
		}
		// Each may cost a commit, and a caller may be waiting.
		successors++
		if successors == txn.PageSize {
			links.After = run.ID
			break
		}
	}
	links.Done = links.After == ""
	// A conflict means that another search did this slice too.
	_, err = l.DB.Store.Commit(ctx, ledger.Put(ledger.LinksKey, links).If(version))
	return links, txn.IgnoreConflict(err)
}

// linkTo makes a successor's predecessor name it, unless that names a later one.
func (l Links) linkTo(ctx context.Context, successor *ledger.Run) error {
	return l.DB.Update(ctx, func(b *txn.Batch) error {
		run, err := ledger.GetRun(ctx, l.DB.Store, successor.Parent)
		if err != nil || run == nil || run.Gone(l.DB.Now()) || run.Successor != "" {
			return err
		}
		run.Successor = successor.ID
		b.Add(run.Write())
		return runstate.NoteRerunInAncestors(ctx, l.DB, b, run)
	})
}
