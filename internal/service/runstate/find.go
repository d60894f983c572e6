// Package runstate finds a run's header, and makes the changes to it that several parts of the service need:
// waking, parking, asking to end, and ending. Each adds to a batch all the writes that must share its commit.
//
// Every write of a header is conditional on the version that was read, so of two who change a run at once one starts over.
package runstate

import (
	"context"

	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/ids"
	"bide/internal/service/txn"
)

// Find reads the header of a run that a caller names.
func Find(ctx context.Context, db *txn.DB, text string) (*ledger.Run, error) {
	if id, valid := ids.Parse(text); valid {
		run, err := ledger.GetRun(ctx, db.Store, id)
		if err != nil {
			return nil, err
		}
		if run != nil && !run.Gone(db.Now()) {
			return run, nil
		}
	}
	return nil, refuse.Errorf(refuse.ErrNotFound, "there is no run %.40q; it may be past its retention", text)
}

// Lineage returns the run, and then each ancestor that waited for it, as far as those are kept.
func Lineage(ctx context.Context, s store.Store, run *ledger.Run) ([]*ledger.Run, error) {
	line := []*ledger.Run{run}
	for run.AwaitedAt != "" {
		parent, err := ledger.GetRun(ctx, s, run.Parent)
		if err != nil {
			return nil, err
		}
		if parent == nil {
			break
		}
		line = append(line, parent)
		run = parent
	}
	return line, nil
}
