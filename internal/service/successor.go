package service

import (
	"context"
	"fmt"

	"bide/internal/ledger"
)

// SupersededError refuses to retry a run whose work another run has taken over. Force overrides it.
type SupersededError struct {
	// Run is the run that was asked for. Retried is that run or an ancestor that waited for it, and Successor is Retried's.
	Run, Retried, Successor string
}

func (e *SupersededError) Error() string {
	subject := "run " + e.Run
	if e.Retried != e.Run {
		subject += " is a part of run " + e.Retried + ", which"
	}
	return fmt.Sprintf("%s has already been rerun or restarted, as run %s; retry that successor instead, or use force to do the work twice", subject, e.Successor)
}

// Unwrap makes it a refusal like any other.
func (e *SupersededError) Unwrap() error { return callerError{kind: ErrRefused} }

// lineage returns the run, and then each ancestor that waited for it, as far as those are kept.
func (s *Service) lineage(ctx context.Context, run *ledger.Run) ([]*ledger.Run, error) {
	line := []*ledger.Run{run}
	for run.AwaitedAt != "" {
		parent, err := ledger.GetRun(ctx, s.store, run.Parent)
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

// checkNoSuccessor refuses a lineage's first run if it, or an ancestor that would call it anew, has been retried.
func checkNoSuccessor(line []*ledger.Run) error {
	for _, run := range line {
		if run.Successor != "" {
			return &SupersededError{Run: line[0].ID, Retried: run.ID, Successor: run.Successor}
		}
	}
	return nil
}

// checkRetryByHand refuses a failed run whose work another has taken over. One that
// succeeded or was cancelled can be rerun any number of times: that is what its caller asks for.
func (s *Service) checkRetryByHand(ctx context.Context, run *ledger.Run) error {
	if !run.Status.Faulty() {
		return nil
	}
	line, err := s.lineage(ctx, run)
	if err != nil {
		return err
	}
	if err := s.awaitLinks(ctx, line[len(line)-1].ID); err != nil {
		return err
	}
	// The search may have changed these headers. The caller's commit then fails on the run's own, and it reads that again.
	if line, err = s.lineage(ctx, run); err != nil {
		return err
	}
	return checkNoSuccessor(line)
}

// checkRetryInBulk refuses a run whose work is, or may be, done by another. The search for missing links must be done.
func (s *Service) checkRetryInBulk(ctx context.Context, action ledger.Action, run *ledger.Run) error {
	if action == ledger.RerunRuns && run.AwaitedAt != "" {
		return errorf(ErrRefused, "run %s is a child that run %s waited for, and a rerun of that one calls it again", run.ID, run.Parent)
	}
	line, err := s.lineage(ctx, run)
	if err != nil {
		return err
	}
	if eldest := line[len(line)-1]; eldest.AwaitedAt != "" {
		return errorf(ErrRefused, "run %s is a part of run %s, which is past its retention and may have been rerun", run.ID, eldest.Parent)
	}
	return checkNoSuccessor(line)
}

// checkRetryOnce makes the check that suits who asks: a job, unless that is empty, or a person. It holds
// only if the caller's commit depends on the run's header, so that of two who retry a run at once one starts over.
func (s *Service) checkRetryOnce(ctx context.Context, action ledger.Action, run *ledger.Run, job string) error {
	if job != "" {
		return s.checkRetryInBulk(ctx, action, run)
	}
	return s.checkRetryByHand(ctx, run)
}

// holdToAncestor keeps a child's resume from crossing the restart of the run that waited for it. That restart
// has read the child as ended, and would start another beside it. Both commits write the ancestor's header, so one starts over.
func (s *Service) holdToAncestor(ctx context.Context, b *batch, child *ledger.Run) error {
	line, err := s.lineage(ctx, child)
	if err != nil {
		return err
	}
	if eldest := line[len(line)-1]; eldest != child && !eldest.RestartAt.IsZero() {
		b.add(eldest.Write())
	}
	return nil
}
