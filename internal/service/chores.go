package service

import (
	"context"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// doChores does the next thing that a run needs apart from its steps. It takes no
// lease: each commit depends on the header, so of two workers one gets in.
func (w *Work) doChores(ctx context.Context, now time.Time) (Plan, error) {
	run := w.run
	var err error
	switch {
	case run.Status.Ended() && len(run.State.Totals.Outbox) > 0:
		_, err = w.doDuties(ctx, now)
	case len(run.Chores) > 0:
		var finished bool
		if finished, err = w.doChore(ctx, run.Chores[0], now); finished && run.Chores[0] == ledger.Erase {
			w.batch.add(store.Delete(run.Stored.Key).If(run.Stored.Version))
			_, err = w.service.commit(ctx, &w.batch)
			return Plan{Done: true}, err
		} else if finished {
			run.Chores, run.ChoreAfter = run.Chores[1:], ""
		}
	case !run.RestartAt.IsZero() && !run.RestartAt.After(now):
		err = w.restart(ctx, now)
	case run.RestartAt.IsZero() && run.ItemsExpire.IsZero() && !run.KeepUntil.After(now):
		err = w.endRetention(ctx, now)
	}
	if err != nil {
		return Plan{}, err
	}
	w.batch.removal = len(run.Chores) > 0 && run.Chores[0] == ledger.Erase
	more := !run.Status.Ended() || w.scheduleChores(now)
	if more && w.outOfTime(now) {
		w.batch.arms, more = append(w.batch.arms, run.Wake(ready(now))), false
	}
	_, err = w.commit(ctx, now, true, false)
	w.progressed = true
	return Plan{Next: now, Done: !more}, err
}

// scheduleChores sets when an ended run is next due, and says whether that is now.
func (w *Work) scheduleChores(now time.Time) bool {
	run := w.run
	w.batch.park(run, ledger.Timer{At: run.RestartAt, Cause: wake.Retry}, false, now)
	if owesChores(run) {
		run.Due = times.Earliest(run.Stored.Due, ready(now).At)
		return true
	}
	// The end of retention is not worth a timer: the sweep finds it.
	if run.Due.IsZero() && run.ItemsExpire.IsZero() {
		run.Due = run.KeepUntil
	}
	return false
}

func (w *Work) doChore(ctx context.Context, chore ledger.Chore, now time.Time) (finished bool, err error) {
	run := w.run
	switch chore {
	case ledger.TellParent:
		return true, w.tellParent(ctx, now)
	case ledger.Notify:
		incident := ledger.Incident{Run: run.ID, Reason: run.Reason}
		if fault := run.State.Totals.Ending.Fault; fault != nil {
			incident.Step = fault.Step
		}
		return true, w.service.addIncident(ctx, &w.batch, w.definition, occasionOf(run), incident, now)
	}

	items, err := w.service.store.Range(ctx, store.Range{Partition: run.Stored.Partition, After: run.ChoreAfter, Limit: pageSize})
	if err != nil {
		return false, err
	}
	for _, item := range items {
		if run.ChoreAfter = item.Sort; item.Sort == ledger.Head || item.Sort == ledger.ReplySort && chore != ledger.Erase {
			continue
		}
		write := store.Delete(item.Key)
		switch chore {
		case ledger.Pin:
			item.Expires = time.Time{}
			write = store.Put(item)
		case ledger.Scrub:
			if write, err = scrub(item, run.Logs); err != nil {
				return false, err
			}
		}
		if write.Op != store.OpCheck {
			w.batch.add(write.If(item.Version).WrittenAhead())
		}
	}
	return len(items) < pageSize, nil
}

// settled returns a run's header, after doing any chores left from its end. It is nil if the run is gone.
func (s *Service) settled(ctx context.Context, id string) (*ledger.Run, error) {
	for {
		run, err := ledger.GetRun(ctx, s.store, id)
		if err != nil || run == nil || run.Gone(s.now()) {
			return nil, err
		}
		if !owesChores(run) {
			return run, nil
		}
		w, now := s.Work(wake.Wake{Key: run.Stored.Key}, time.Time{}), s.now()
		if err = w.load(ctx, now); err == nil && w.run != nil && owesChores(w.run) {
			_, err = w.doChores(ctx, now)
		}
		if ignoreConflict(err) != nil {
			return nil, err
		}
	}
}

func owesChores(run *ledger.Run) bool {
	return run.Status.Ended() && (len(run.Chores) > 0 || len(run.State.Totals.Outbox) > 0)
}
