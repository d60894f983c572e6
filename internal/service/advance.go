package service

import (
	"context"
	"fmt"

	"bide/internal/base/budget"
	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// handler does whatever is due for a wake's item, which may be nothing.
type handler func(context.Context, wake.Wake) error

// Advance does whatever is due for the wake's item, which may be nothing. It hands
// over before ctx's deadline. After an error the item is still due, and it may be called again.
//
// One goroutine of the process works on a partition at a time. A second call returns at once, and the first looks again for it.
func (s *Service) Advance(ctx context.Context, w wake.Wake) error {
	if early := w.At.Sub(s.Now()); early > 0 && early <= wake.Early {
		if err := times.Sleep(ctx, early); err != nil {
			return err
		}
	}
	again := false
	return s.working.Work(w.Key.Partition, func(interrupts <-chan struct{}) error {
		// A worker in a stopping process hands its run over and asks for a wake, which interrupts this
		// very goroutine. Looking again would repeat that for ever.
		if again && s.Workers.Draining() {
			return nil
		}
		again = true
		return s.handle(ctx, w, interrupts)
	})
}

func (s *Service) handle(ctx context.Context, w wake.Wake, interrupts <-chan struct{}) error {
	kind, _ := ledger.Kind(w.Key)
	if kind == ledger.RunKind {
		return s.Workers.Drive(ctx, w, interrupts)
	}
	handle, known := s.handlers[kind]
	if !known {
		return fmt.Errorf("a wake for %q, which is no kind of item that can be due", w.Key.Partition)
	}
	connection, memory := s.claimsFor(kind)
	defer connection.Close()
	defer memory.Close()
	if err := connection.Take(ctx, 1); err != nil {
		return err
	}
	return handle(budget.WithClaim(ctx, memory), w)
}

// claimsFor returns what the work on an item other than a run draws on. Either may be nil. A notification holds a
// connection and reads a reply, as an attempt does, and other items evaluate the triggers of the runs that they start.
func (s *Service) claimsFor(kind string) (connection, memory *budget.Claim) {
	b, owner := s.config.Budget, ownerOf(kind)
	switch {
	case b == nil:
		return nil, nil
	case kind == ledger.NoticeKind:
		return b.Attempts.Claim(owner), b.Transfers.Claim(owner)
	}
	return nil, b.Work.Claim(owner)
}

// ownerOf names the share of a kind of item other than runs. No workflow can have that name.
func ownerOf(kind string) string { return "/" + kind }

// ShareOf returns what the work for an item counts against.
func (s *Service) ShareOf(ctx context.Context, key store.Key) (wake.Share, error) {
	kind, id := ledger.Kind(key)
	if kind == ledger.RunKind {
		run, err := ledger.GetRun(ctx, s.db.Store, id)
		if err != nil {
			return wake.Share{}, err
		}
		if run != nil {
			return run.Share(), nil
		}
	}
	return wake.Share{Owner: ownerOf(kind), Weight: 1}, nil
}
