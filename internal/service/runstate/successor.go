package runstate

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// NoteRerunInAncestors tells the runs that waited for a run that its Successor has taken its work over, since a retry of
// any of them would do that work again. The eldest's header is in the atomic part of the commit, so its restart cannot cross this.
func NoteRerunInAncestors(ctx context.Context, db *txn.DB, b *txn.Batch, run *ledger.Run) error {
	if run.Status == engine.Succeeded {
		return nil
	}
	line, err := Lineage(ctx, db.Store, run)
	if err != nil {
		return err
	}
	for _, ancestor := range line[1:] {
		if ancestor.Gone(db.Now()) {
			continue
		}
		ancestor.RerunPart = ledger.Rerun{Run: run.ID, Successor: run.Successor}
		write := ancestor.Write()
		if ancestor != line[len(line)-1] {
			write = write.WrittenAhead() // a line can be longer than a commit
		}
		b.Add(write)
	}
	return nil
}

// Callers returns the runs whose rerun would start this one's work anew, whether or not they waited for it, as far
// as those are kept. A caller that has been restarted is given as its last restart, so any Successor of these is a rerun.
func Callers(ctx context.Context, s store.Store, run *ledger.Run) ([]*ledger.Run, error) {
	var callers []*ledger.Run
	for run.Source == apitypes.FromCall || run.Source.Repeats() {
		parent, err := ledger.GetRun(ctx, s, run.Parent)
		if err != nil || parent == nil {
			return callers, err
		}
		if run.Source == apitypes.FromCall {
			caller, err := lastRestart(ctx, s, parent)
			if err != nil {
				return nil, err
			}
			callers = append(callers, caller)
		}
		run = parent
	}
	return callers, nil
}

func lastRestart(ctx context.Context, s store.Store, run *ledger.Run) (*ledger.Run, error) {
	for run.Successor != "" {
		successor, err := ledger.GetRun(ctx, s, run.Successor)
		if err != nil || successor == nil || successor.Source != apitypes.FromRestart {
			return run, err
		}
		run = successor
	}
	return run, nil
}
