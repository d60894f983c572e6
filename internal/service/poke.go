package service

import (
	"context"
	"errors"
	"fmt"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// poke names a run to wake, and unless path is empty the step that has news.
type poke struct{ run, path string }

// wakeRuns makes live runs due now. The pokes of one run must be adjacent. It calls gone, unless nil, for runs that no longer exist.
func (s *Service) wakeRuns(ctx context.Context, pokes []poke, gone func(*batch, poke)) error {
	build := func(b *batch, pokes []poke) error {
		for len(pokes) > 0 {
			own := pokes[:sameRun(pokes)]
			pokes = pokes[len(own):]
			run, err := ledger.GetRun(ctx, s.store, own[0].run)
			if err != nil {
				return err
			}
			for _, p := range own {
				if run == nil && gone != nil {
					gone(b, p)
				} else if run != nil && p.path != "" {
					run.Poke(p.path)
				}
			}
			if run != nil && !run.Status.Ended() {
				b.wakeRun(run, s.now())
				b.writes[len(b.writes)-1].Ahead = true // runs have nothing to do with each other
			}
		}
		return nil
	}
	var all batch
	if err := build(&all, pokes); err != nil {
		return err
	}
	_, err := s.commit(ctx, &all)
	if !errors.Is(err, store.ErrConflict) {
		return err
	}
	// One by one, so that a busy run does not hold up the others for ever.
	for len(pokes) > 0 {
		own := pokes[:sameRun(pokes)]
		if err := s.update(ctx, func(b *batch) error { return build(b, own) }); err != nil {
			return fmt.Errorf("waking run %s: %s", own[0].run, err.Error())
		}
		pokes = pokes[len(own):]
	}
	return nil
}

func sameRun(pokes []poke) int {
	count := 1
	for count < len(pokes) && pokes[count].run == pokes[0].run {
		count++
	}
	return count
}
