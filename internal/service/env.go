package service

import (
	"cmp"
	"context"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

func (w *Work) env(ctx context.Context) (engine.Env, error) {
	s, run, current := w.service, w.run, w.definition.current.Settings
	installed, err := s.installed(ctx)
	if err != nil {
		return engine.Env{}, err
	}
	if run.Seed == nil && (len(w.version.Callbacks) > 0 || w.version.DrawsUUIDs) {
		run.Seed = s.chance.bytes(tokenBytes)
	}
	archive := &recallingArchive{archive: w.archive, masker: installed.masker()}
	env := engine.Env{
		Workflow: w.version, ID: run.ID, Version: run.Version, Logs: run.Logs, Awaited: run.AwaitedAt != "",
		Keys: engine.Keys{Root: cmp.Or(run.KeyRoot, run.ID)}, Seed: run.Seed,
		ExpireWaitingAfter: current.ExpireWaitingAfter, NotifyRetrying: len(current.Notify[workflow.OnRetrying]) > 0,
		Secrets: installed.secrets, Vars: installed.vars, Masker: archive.masker,
		Archive: archive, Random: s.chance.fraction,
		CallbackURL: func(path string) string { return s.callbackURL(run, path) },
	}
	if run.TriggerMatters {
		trigger, err := w.archive.openTrigger()
		if err != nil {
			return env, err
		}
		archive.recallTrigger(trigger)
		env.Keys.Rejections = trigger.Rejections
	}
	return env, nil
}
