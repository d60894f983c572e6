package service

import (
	"cmp"
	"context"
	"maps"
	"time"

	"bide/internal/engine"
	"bide/internal/ledger"
)

// restartDelay is how long after a failure a run starts over by itself.
const restartDelay = time.Minute

// restart starts a failed run over. If it has a successor already, or the workflow is switched off or has been since,
// the failure is the last, and is notified.
func (w *Work) restart(ctx context.Context) error {
	s, run := w.service, w.run
	run.RestartAt = time.Time{}
	if d := w.definition; run.Successor != "" || !d.Exists() || d.Disabled || d.Stopped > max(run.ID, firstID(run.EndedAt)) {
		run.Chores = append(run.Chores, ledger.Notify)
		return nil
	}
	a, err := s.again(ctx, w.definition, run, ledger.FromRestart)
	if err != nil {
		return err
	}
	trigger, err := w.archive.openTrigger()
	if err != nil {
		return err
	}
	a.version, a.restarts, a.depth = run.Version, run.Restarts+1, run.State.Totals.Depth
	a.keys = engine.Keys{Root: cmp.Or(run.KeyRoot, run.ID), Rejections: map[string]int{}}
	maps.Copy(a.keys.Rejections, trigger.Rejections)
	if err := s.countRejections(ctx, run.ID, a.keys); err != nil {
		return err
	}
	admitted, err := s.admit(ctx, &w.batch, a)
	run.Successor = admitted.Run
	return err
}

// countRejections adds the final 4xx replies of a run and its children to the keys, which the restart then renews.
func (s *Service) countRejections(ctx context.Context, id string, keys engine.Keys) error {
	earlier, err := engine.ReadEarlier(&archive{ctx: ctx, service: s, run: id}, -1)
	if err != nil {
		return err
	}
	for path, step := range earlier.Steps {
		if step.Rejections > 0 {
			keys.Rejections[keys.Name(path)] += step.Rejections
		}
		if step.Child != "" {
			if err := s.countRejections(ctx, step.Child, engine.Keys{Root: keys.Name(path), Rejections: keys.Rejections}); err != nil {
				return err
			}
		}
	}
	return nil
}
