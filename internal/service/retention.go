package service

import (
	"cmp"
	"context"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// pinBefore has the run's items kept from expiring, if they might before it is next due. It says whether that is now to do.
func (w *Work) pinBefore(due, now time.Time) bool {
	if run := w.run; !run.ItemsExpire.IsZero() && !keptUntil(due, run.ItemsExpire, w.version) {
		run.ItemsExpire, run.Chores, run.Due = time.Time{}, []ledger.Chore{ledger.Pin}, ready(now).At
		return true
	}
	return false
}

// keptUntil says whether items with that expiry are safe for a run that goes on when due, even if its wake is very late.
func keptUntil(due, expiry time.Time, w *workflow.Workflow) bool {
	const margin = 7 * 24 * time.Hour
	return !due.IsZero() && !due.Add(margin+w.Settings.Retention).After(expiry)
}

// endRetention has the run erased, unless a parent that is still kept could resume it.
func (w *Work) endRetention(ctx context.Context, now time.Time) error {
	for run := w.run; neededByParent(run); {
		parent, err := ledger.GetRun(ctx, w.service.store, run.Parent)
		if err != nil {
			return err
		}
		if parent == nil || parent.Gone(now) {
			break
		}
		if !parent.Status.Ended() || parent.Status.Faulty() && parent.KeepUntil.After(now) {
			w.run.KeepUntil = cmp.Or(parent.KeepUntil, now.Add(24*time.Hour))
			return nil
		}
		run = parent // it may itself be kept only for its own parent
	}
	w.run.Chores = []ledger.Chore{ledger.Erase}
	return nil
}
