package worker

import (
	"context"
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// effectsAtOnce keeps a commit within what a store does atomically.
const effectsAtOnce = 12

// outbox does what a run owes to something outside its steps. An effect leaves the outbox in the commit that does it.
//
// It is stored in two parts, and done in this order. The effects of steps are in the engine's state, since they
// must be stored by a step's commit, which leaves the header alone. Those of the whole run are in the header.
type outbox struct{ run *loadedRun }

// needsCommit says whether store operations must give way to the steps' effects, which cannot share a commit with one that writes.
// Only the removal of a watcher may wait for a commit that has room, since nobody can tell that it is late.
func (o outbox) needsCommit() bool {
	effects := o.run.header.State.Totals.Outbox
	return len(effects) >= effectsAtOnce || slices.ContainsFunc(effects, func(e engine.Effect) bool { return !removesWatcher(e) })
}

func removesWatcher(e engine.Effect) bool {
	return e.Kind == engine.Unwatch && (e.Subject.Kind == engine.EventSubject || e.Subject.Kind == engine.RecordSubject)
}

// addStepEffects adds the first of the steps' effects to the batch, and says whether there were any.
// If the batch has writes they wait for the next commit, since they could not read those.
func (o outbox) addStepEffects(ctx context.Context, now time.Time) (added bool, err error) {
	totals := &o.run.header.State.Totals
	if len(totals.Outbox) == 0 || !o.run.batch.Empty() {
		return false, nil
	}
	for range min(len(totals.Outbox), effectsAtOnce) {
		effect := totals.Outbox[0]
		totals.Outbox = totals.Outbox[1:]
		if err := o.addStepEffect(ctx, effect, now); err != nil {
			return false, err
		}
		if effect.Kind == engine.TellRetrying {
			break // a batch takes only one incident
		}
	}
	return true, nil
}

func (o outbox) addStepEffect(ctx context.Context, effect engine.Effect, now time.Time) error {
	run, id := o.run, o.run.header.ID
	switch {
	case effect.Kind == engine.TellRetrying:
		incident := ledger.Incident{Run: id, Step: effect.Fault.Step, Reason: effect.Fault.Reason}
		return run.Digests.Add(ctx, &run.batch, run.definition, workflow.OnRetrying, incident)
	case effect.Subject.Kind == engine.ChildSubject:
		why := runstate.Cancellation{Reason: "Cancelled because its parent, run " + id + ", no longer waits for it"}
		return runstate.AskToEnd(ctx, run.DB, &run.batch, effect.Subject.Key, why)
	case effect.Subject.Kind == engine.CallbackSubject:
		return run.Callbacks.Close(ctx, run.step(now), effect)
	}
	run.batch.Add(store.Delete(ledger.WatcherKey(effect.Subject, id, effect.Path)))
	return nil
}

// commitNext does the next thing that a run without a lease needs apart from its steps, and says whether this
// worker has more to do. If there is more and the worker must stop, it asks for another.
func (o outbox) commitNext(ctx context.Context, now time.Time, mustStop func() bool) (more bool, err error) {
	run, header := o.run, o.run.header
	erasing := header.BeingErased()
	if err := o.addNext(ctx, now); err != nil {
		return false, err
	}
	if erasing || header.BeingErased() {
		run.batch.MarkRemoval()
	}
	if erasing && !header.BeingErased() {
		// The header is the last of the run's items.
		run.batch.Add(store.Delete(header.Stored.Key).If(header.Stored.Version))
		_, err := run.DB.Commit(ctx, &run.batch)
		return false, err
	}

	more = true
	if header.Status.Ended() {
		more = o.schedule(now)
	}
	if more && mustStop() {
		run.wakeAgain(now)
		more = false
	}
	_, err = run.commit(ctx, fencingCommit, now)
	return more, err
}

func (o outbox) addNext(ctx context.Context, now time.Time) error {
	header := o.run.header
	restarts := !header.RestartAt.IsZero()
	switch {
	case header.Status.Ended() && len(header.State.Totals.Outbox) > 0:
		_, err := o.addStepEffects(ctx, now)
		return err
	case len(header.Outbox) > 0:
		return o.addRunEffect(ctx, now)
	case restarts && !header.RestartAt.After(now):
		return endedRun{o.run}.restart(ctx, now)
	case !restarts && header.ItemsExpire.IsZero() && !header.KeepUntil.After(now):
		return endedRun{o.run}.endRetention(ctx, now)
	}
	return nil
}

// addRunEffect adds the first of the run's own effects to the batch, or as much of it as one commit takes.
func (o outbox) addRunEffect(ctx context.Context, now time.Time) (err error) {
	header := o.run.header
	finished := true
	switch effect := header.Outbox[0]; effect {
	case ledger.TellParent:
		err = endedRun{o.run}.tellParent(ctx, now)
	case ledger.Notify:
		err = endedRun{o.run}.notify(ctx)
	default:
		finished, err = rewriteItems(ctx, o.run, effect)
	}
	if err == nil && finished {
		header.Outbox = header.Outbox[1:]
		header.OutboxAfter = ""
	}
	return err
}

// schedule sets when an ended run is next due, and says whether that is now.
func (o outbox) schedule(now time.Time) (dueNow bool) {
	header := o.run.header
	runstate.Park(&o.run.batch, header, header.RestartAt, wake.Retry, now)
	if runstate.OwesEffects(header) {
		header.Due = times.Earliest(header.Stored.Due, txn.Ready(now).At)
		return true
	}
	// The end of retention is not worth a timer: the sweep finds it.
	if header.Due.IsZero() && header.ItemsExpire.IsZero() {
		header.Due = header.KeepUntil
	}
	return false
}

// Settled returns a run's header, after emptying the outbox if the run has ended. It is nil if the run is gone.
func (ws *Workers) Settled(ctx context.Context, id string) (*ledger.Run, error) {
	db := ws.config.DB
	for {
		now := db.Now()
		header, err := ledger.GetRun(ctx, db.Store, id)
		if err != nil || header == nil || header.Gone(now) {
			return nil, err
		}
		if !runstate.OwesEffects(header) {
			return header, nil
		}
		run, err := ws.open(ctx, header, nil, now)
		if err != nil {
			return nil, err
		}
		_, err = outbox{run}.commitNext(ctx, now, ws.Draining)
		if txn.IgnoreConflict(err) != nil {
			return nil, err
		}
	}
}
