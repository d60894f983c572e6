package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// restartDelay is how long after a failure a run starts over by itself.
const restartDelay = time.Minute

// restart starts a failed run over. If it has a successor already, or the workflow is switched off or has been since,
// the failure is the last, and is notified.
func (w *Work) restart(ctx context.Context, now time.Time) error {
	s, run := w.service, w.run
	run.RestartAt = time.Time{}
	if d := w.definition; run.Successor != "" || !d.Exists() || d.Disabled || d.Stopped > max(run.ID, firstID(run.EndedAt)) {
		run.Chores = append(run.Chores, ledger.Notify)
		return nil
	}
	inheritance, err := s.inheritanceFrom(ctx, run, nil)
	if errors.Is(err, errChildAtWork) {
		run.RestartAt = now.Add(restartDelay)
		return nil
	}
	if errors.Is(err, ErrRefused) {
		// Its version, or that of a child, is flawed.
		run.RestartAt = now.Add(standByFor)
		return nil
	}
	if err != nil {
		return err
	}
	a, err := s.again(ctx, w.definition, run, ledger.FromRestart)
	if err != nil {
		return err
	}
	trigger, err := w.archive.openTrigger()
	if err != nil {
		return err
	}
	a.version, a.restarts = run.Version, run.Restarts+1
	a.depth = run.State.Totals.Depth
	a.keys = engine.Keys{Root: cmp.Or(run.KeyRoot, run.ID), Rejections: trigger.Rejections}
	a.inheritance = inheritance
	a.since, a.family = cmp.Or(run.Since, run.ID), run.Family
	admitted, err := s.admit(ctx, &w.batch, a)
	run.Successor = admitted.Run
	return err
}
