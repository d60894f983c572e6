package control

import (
	"context"
	"errors"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/bulk"
	"bide/internal/service/caller"
	"bide/internal/service/catalog"
	"bide/internal/service/trigger"
	"bide/internal/service/txn"
)

// Apply stores a workflow as a new version, unless it is unchanged.
func (ws Workflows) Apply(ctx context.Context, w *workflow.Workflow, options apitypes.ApplyOptions) (apitypes.Applied, error) {
	var applied apitypes.Applied
	err := ws.DB.Update(ctx, func(b *txn.Batch) error {
		d, err := ws.Catalog.Workflows.LookUp(ctx, w.Name)
		if err != nil {
			return err
		}
		if applied, err = ws.addVersion(ctx, b, d, w, options); err != nil {
			return err
		}
		if options.DryRun {
			b.Reset()
		}
		if applied.Workflow, err = ws.Directory.Show(ctx, d); err != nil {
			return err
		}
		return ws.addWarnings(ctx, w, &applied)
	})
	return applied, err
}

func (ws Workflows) addVersion(ctx context.Context, b *txn.Batch, d *catalog.Definition, w *workflow.Workflow, options apitypes.ApplyOptions) (apitypes.Applied, error) {
	switch {
	case options.IfVersion != 0 && (!d.Exists() || options.IfVersion != d.Version):
		return apitypes.Applied{}, refuse.Errorf(refuse.ErrStale, "workflow %s has changed since version %d; read it again", w.Name, options.IfVersion)
	case options.IfNew && d.Exists():
		return apitypes.Applied{}, refuse.Errorf(refuse.ErrRefused, "there is already a workflow %s; choose another name", w.Name)
	case d.Exists() && d.Current.Source == w.Source:
		if options.FromFile && d.Applied != d.Version {
			d.Applied = d.Version
			b.Add(d.Writes()...)
		}
		return apitypes.Applied{Result: "unchanged"}, nil
	}

	before := d.Clone()
	applied := apitypes.Applied{Result: "created"}
	if d.Exists() {
		applied.Result = "updated"
		applied.Diff = udiff.Unified(fmt.Sprintf("version %d", d.Version), "new", d.Current.Source, w.Source)
		editedElsewhere := d.Applied != 0 && d.Applied != d.Version
		if options.FromFile && !options.Force && editedElsewhere {
			return apitypes.Applied{}, &apitypes.EditedError{Name: w.Name, Diff: applied.Diff}
		}
		if err := ws.choices().changeDelay(ctx, b, d, w.Settings.DelayedStart, options.Held); err != nil {
			return apitypes.Applied{}, err
		}
		ws.spreadSettings(b, d.Current, w)
	} else {
		// A workflow that was deleted keeps only what its old runs still need.
		*d.Workflow = ledger.Workflow{Version: d.Version, Decisions: d.Decisions, Forgotten: d.Forgotten, Stopped: d.Stopped, Token: ws.DB.IDs.Token("wh")}
	}

	d.Version++
	d.Current = w
	if options.FromFile {
		d.Applied = d.Version
	}
	b.Add(ledger.Put(ledger.VersionKey(w.Name, d.Version), &ledger.Version{Source: w.Source, At: ws.DB.Now(), By: caller.Name(ctx)}))
	ws.DB.Audit(ctx, b, "workflow.apply", w.Name, fmt.Sprintf("version %d", d.Version))
	return applied, ws.saveHead(ctx, b, trigger.Change{Before: before, After: d})
}

// spreadSettings wakes the parked runs whose timers depend on a setting that has changed.
func (ws Workflows) spreadSettings(b *txn.Batch, old, current *workflow.Workflow) {
	notifiesRetries := func(w *workflow.Workflow) bool { return len(w.Settings.Notify[workflow.OnRetrying]) > 0 }
	switch {
	case old.Settings.ExpireWaitingAfter != current.Settings.ExpireWaitingAfter:
		bulk.WakeParked(ws.DB, b, current.Name, engine.Waiting, engine.Suspended)
	case !notifiesRetries(old) && notifiesRetries(current):
		bulk.WakeParked(ws.DB, b, current.Name, engine.Suspended)
	}
}

// addWarnings tells of what the workflow uses and the installation lacks.
func (ws Workflows) addWarnings(ctx context.Context, w *workflow.Workflow, applied *apitypes.Applied) error {
	installed, err := ws.Catalog.Installation.Snapshot(ctx)
	if err != nil {
		return err
	}
	applied.Unset = apitypes.Setup{Secrets: installed.Secrets, Vars: installed.Vars, SendsMail: ws.SendsMail}.UnsetFor(w)
	applied.Warnings = applied.Unset.Warnings()
	for _, name := range w.Uses.Workflows {
		if name == w.Name {
			continue
		}
		child, err := ws.Catalog.Workflows.LookUp(ctx, name)
		if err != nil {
			return err
		}
		if !child.Exists() {
			applied.Warnings = append(applied.Warnings, apitypes.MissingWorkflow(name))
		}
	}
	for _, name := range w.Uses.Calendars {
		_, _, err := ws.Catalog.Calendars.Head(ctx, name)
		if errors.Is(err, refuse.ErrNotFound) {
			applied.Warnings = append(applied.Warnings, apitypes.MissingCalendar(name))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// WasApplied says whether the workflow's text is that of its current version, or of the last one that came
// from a file. Applying it with FromFile and without Force then stores nothing.
func (ws Workflows) WasApplied(ctx context.Context, w *workflow.Workflow) (bool, error) {
	d, err := ws.Catalog.Workflows.LookUp(ctx, w.Name)
	switch {
	case err != nil || !d.Exists():
		return false, err
	case d.Current.Source == w.Source:
		return true, nil
	case d.Applied == 0:
		return false, nil
	}
	applied, err := ws.Catalog.Workflows.Version(ctx, w.Name, d.Applied)
	if err != nil {
		return false, err
	}
	return applied.Source == w.Source, nil
}
