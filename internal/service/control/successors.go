package control

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/bulk"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// successors refuses to retry a run whose work another has taken over. A check holds only if the
// caller's commit depends on the run's header, so that of two who retry a run at once one starts over.
type successors struct {
	store store.Store
	links bulk.Links
}

func (rs Runs) successors() successors { return successors{store: rs.DB.Store, links: rs.Links} }

// check makes the check that suits who asks: a job, or a person.
func (s successors) check(ctx context.Context, action apitypes.Action, run *ledger.Run, job string) error {
	if job != byHand {
		return s.checkInBulk(ctx, action, run)
	}
	// A run that succeeded or was cancelled can be rerun any number of times: that is what its caller asks for.
	if !run.Status.Faulty() {
		return nil
	}
	line, err := runstate.Lineage(ctx, s.store, run)
	if err != nil {
		return err
	}
	// The search may change these headers. The caller's commit then fails on the run's own, and it reads that again.
	if err := s.links.Await(ctx, line[len(line)-1].ID); err != nil {
		return err
	}
	return s.checkNone(ctx, run)
}

// checkInBulk refuses a run whose work is, or may be, done by another. The search for missing links must be done.
func (s successors) checkInBulk(ctx context.Context, action apitypes.Action, run *ledger.Run) error {
	if action == apitypes.RerunRuns && run.AwaitedAt != "" {
		return refuse.Errorf(refuse.ErrRefused, "run %s is a child that run %s waited for, and a rerun of that one calls it again", run.ID, run.Parent)
	}
	line, err := runstate.Lineage(ctx, s.store, run)
	if err != nil {
		return err
	}
	if eldest := line[len(line)-1]; eldest.AwaitedAt != "" {
		return refuse.Errorf(refuse.ErrRefused, "run %s is a part of run %s, which is past its retention and may have been rerun", run.ID, eldest.Parent)
	}
	return s.checkKin(ctx, line)
}

// checkNone refuses a run if it, a part of it, or an ancestor that would call it anew, has been retried.
func (s successors) checkNone(ctx context.Context, run *ledger.Run) error {
	line, err := runstate.Lineage(ctx, s.store, run)
	if err != nil {
		return err
	}
	return s.checkKin(ctx, line)
}

// checkKin is checkNone for a run whose lineage has been read.
func (s successors) checkKin(ctx context.Context, line []*ledger.Run) error {
	if err := checkLineage(line); err != nil {
		return err
	}
	run := line[0]
	if part := run.RerunPart; part.Run != "" {
		return &apitypes.SupersededError{Run: run.ID, Retried: part.Run, Successor: part.Successor, RetriedIsPart: true}
	}
	// A restart does not start a child again that it did not wait for, but a rerun does.
	callers, err := runstate.Callers(ctx, s.store, run)
	if err != nil {
		return err
	}
	return checkLineage(append(line[:1:1], callers...))
}

func checkLineage(line []*ledger.Run) error {
	for _, run := range line {
		if run.Successor != "" {
			return &apitypes.SupersededError{Run: line[0].ID, Retried: run.ID, Successor: run.Successor}
		}
	}
	return nil
}

// holdToAncestor keeps a child's resume from crossing the restart of the run that waited for it. That restart
// has read the child as ended, and would start another beside it. Both commits write the ancestor's header, so one starts over.
func (s successors) holdToAncestor(ctx context.Context, b *txn.Batch, child *ledger.Run) error {
	line, err := runstate.Lineage(ctx, s.store, child)
	if err != nil {
		return err
	}
	if eldest := line[len(line)-1]; eldest != child && !eldest.RestartAt.IsZero() {
		b.Add(eldest.Write())
	}
	return nil
}
