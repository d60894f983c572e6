package service

import (
	"context"
	"fmt"
	"time"

	"bide/internal/base/budget"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

const (
	// recheckEvery is how soon a worker in a long attempt notices a cancel from another process.
	recheckEvery = 2 * time.Second
	// deadlineMargin leaves time to store a last result and hand over.
	deadlineMargin = 10 * time.Second
)

// Advance does whatever is due for the wake's item, which may be nothing. It hands
// over before ctx's deadline. After an error the item is still due, and it may be called again.
func (s *Service) Advance(ctx context.Context, w wake.Wake) error {
	if early := w.At.Sub(s.now()); early > 0 && early <= wake.Early {
		if err := sleep(ctx, early); err != nil {
			return err
		}
	}
	nudges := s.working.listen(w.Key.Partition)
	if nudges == nil {
		return nil
	}
	left := false
	defer func() {
		if !left {
			s.working.leave(w.Key.Partition)
		}
	}()
	for !left {
		if err := s.handle(ctx, w, nudges); err != nil {
			return err
		}
		if s.draining.Load() {
			break
		}
		left = s.working.leaveUnlessNudged(w.Key.Partition)
	}
	return nil
}

// ShareOf returns what the work for an item counts against. Other items than runs have a lane for each kind.
func (s *Service) ShareOf(ctx context.Context, key store.Key) (wake.Share, error) {
	kind, id := ledger.Kind(key)
	if kind == ledger.RunKind {
		if run, err := ledger.GetRun(ctx, s.store, id); err != nil {
			return wake.Share{}, err
		} else if run != nil {
			return run.Share(), nil
		}
	}
	return wake.Share{Owner: "/" + kind, Weight: 1}, nil
}

func (s *Service) handle(ctx context.Context, w wake.Wake, nudges <-chan struct{}) error {
	kind, _ := ledger.Kind(w.Key)
	if kind == ledger.RunKind {
		deadline, bounded := ctx.Deadline()
		if bounded {
			deadline = deadline.Add(-deadlineMargin)
		}
		return s.drive(ctx, s.Work(w, deadline), nudges)
	}
	connection, memory := s.claimsFor(kind)
	defer connection.Close()
	defer memory.Close()
	if err := connection.Take(ctx, 1); err != nil {
		return err
	}
	ctx = budget.WithClaim(ctx, memory)
	switch kind {
	case ledger.RecordKind, ledger.EventKind:
		return s.deliver(ctx, ledger.SubjectOf(w.Key))
	case ledger.ScheduleKind:
		return s.tick(ctx, w)
	case ledger.QueueKind:
		return s.dispatch(ctx, w)
	case ledger.JobKind:
		return s.runJob(ctx, w)
	case ledger.NoticeKind:
		return s.sendNotice(ctx, w)
	case ledger.DigestKind:
		return s.digest(ctx, w)
	case ledger.MarkerKind:
		return s.reopenGate(ctx, w.Key)
	}
	return fmt.Errorf("a wake for %q, which is no kind of item that can be due", w.Key.Partition)
}

// claimsFor returns what the work on an item other than a run draws on. Either may be nil. A notification holds a
// connection and reads a reply, as an attempt does, and other items evaluate the triggers of the runs that they start.
func (s *Service) claimsFor(kind string) (connection, memory *budget.Claim) {
	b, lane := s.config.Budget, "/"+kind
	switch {
	case b == nil:
		return nil, nil
	case kind == ledger.NoticeKind:
		return b.Attempts.Claim(lane), b.Transfers.Claim(lane)
	}
	return nil, b.Work.Claim(lane)
}
