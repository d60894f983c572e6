// Package control makes the changes that operators ask for: to workflows, their settings, calendars, secrets, vars and single runs.
//
// Each change is one commit, with its entry in the audit trail. If it concerns many runs, that commit stores a job that takes it to them.
package control

import (
	"context"
	"errors"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/bulk"
	"bide/internal/service/catalog"
	"bide/internal/service/query"
	"bide/internal/service/search"
	"bide/internal/service/trigger"
	"bide/internal/service/txn"
)

// Workflows changes workflows.
type Workflows struct {
	DB        *txn.DB
	Catalog   catalog.Catalog
	Directory query.Directory
	Finder    *search.Finder
	Triggers  trigger.Kind
	// SendsMail says that the installation has a way to send mail, so that applying a workflow can warn if not.
	SendsMail bool
	// IndexLag is how far the store's indexes are taken to be behind.
	IndexLag time.Duration
}

// saveHead adds a head that has changed to the batch, with all by which the workflow is found.
func (ws Workflows) saveHead(ctx context.Context, b *txn.Batch, change trigger.Change) error {
	b.Add(change.After.Writes()...)
	change.Register(b, func(w *workflow.Workflow) []store.Key {
		keys := []store.Key{{Partition: ledger.Directory, Sort: w.Name}}
		for _, name := range w.Uses.Calendars {
			keys = append(keys, store.Key{Partition: ledger.CalendarPartition(name), Sort: ledger.UserPrefix + w.Name})
		}
		return keys
	})
	return ws.Triggers.Follow(ctx, b, change)
}

// changeHead applies one change to the head of a workflow that exists, and audits it under the action.
func (ws Workflows) changeHead(ctx context.Context, name, action, detail string, change func(*txn.Batch, *catalog.Definition) error) (apitypes.Workflow, error) {
	var d *catalog.Definition
	err := ws.DB.Update(ctx, func(b *txn.Batch) (err error) {
		if d, err = ws.Catalog.Workflows.Existing(ctx, name); err != nil {
			return err
		}
		before := d.Clone()
		if err := change(b, d); err != nil {
			return err
		}
		ws.DB.Audit(ctx, b, action, name, detail)
		return ws.saveHead(ctx, b, trigger.Change{Before: before, After: d})
	})
	if err != nil {
		return apitypes.Workflow{}, err
	}
	return ws.Directory.Show(ctx, d)
}

func (ws Workflows) choices() choices {
	return choices{db: ws.DB, calendars: ws.Catalog.Calendars, directory: ws.Directory}
}

// Enable lets a workflow start runs.
func (ws Workflows) Enable(ctx context.Context, name string) (apitypes.Workflow, error) {
	return ws.changeHead(ctx, name, "workflow.enable", "", func(_ *txn.Batch, d *catalog.Definition) error {
		d.Disabled = false
		// The schedule of a flawed version might not be readable, and would then never be armed.
		return catalog.CheckSound(d.Current)
	})
}

// Disable keeps a workflow from starting runs. Those under way go on.
func (ws Workflows) Disable(ctx context.Context, name string, held apitypes.Choice) (apitypes.Workflow, error) {
	return ws.changeHead(ctx, name, "workflow.disable", string(held), func(b *txn.Batch, d *catalog.Definition) error {
		if d.Disabled && held == "" {
			return nil
		}
		d.Disabled = true
		d.Stopped = ws.DB.IDs.New(ws.DB.Now())
		return ws.choices().require(ctx, b, d, ledger.Decision{Choice: held, On: ledger.Disabled}, "disabling workflow "+name)
	})
}

// Pause holds every newly triggered run of a workflow until Unpause.
func (ws Workflows) Pause(ctx context.Context, name string) (apitypes.Workflow, error) {
	return ws.changeHead(ctx, name, "workflow.pause", "", func(_ *txn.Batch, d *catalog.Definition) error {
		d.Paused = true
		return nil
	})
}

// Unpause ends a pause. The runs that it held go on to the delayed start, or are cancelled.
func (ws Workflows) Unpause(ctx context.Context, name string, held apitypes.Choice) (apitypes.Workflow, error) {
	return ws.changeHead(ctx, name, "workflow.unpause", string(held), func(b *txn.Batch, d *catalog.Definition) error {
		switch {
		case held != "" && held != apitypes.RunNow && held != apitypes.Never:
			return refuse.Errorf(refuse.ErrInvalid, "held is %.40q, but it must be run_now or never", held)
		case !d.Paused:
			return nil
		case held == "":
			return refuse.Errorf(refuse.ErrRefused, "unpausing workflow %s needs a choice for the runs that the pause has held; set held to run_now or never", name)
		}
		d.Paused = false
		return ws.choices().decide(ctx, b, d, ledger.Decision{Choice: held, On: ledger.Unpaused})
	})
}

// errRepeated ends a change that its idempotency key shows to have been made.
var errRepeated = errors.New("the request is a repeat")

// RotateToken gives a workflow's webhook a new token. The old one stops working at once.
func (ws Workflows) RotateToken(ctx context.Context, name string) (apitypes.Workflow, error) {
	shown, err := ws.changeHead(ctx, name, "workflow.rotate_token", "", func(b *txn.Batch, d *catalog.Definition) error {
		receipt, err := ws.DB.FindReceipt(ctx, "webhook token "+name, nil)
		if err != nil {
			return err
		}
		if receipt.Repeated {
			return errRepeated
		}
		b.AddReceipt(receipt)
		d.Token = ws.DB.IDs.Token("wh")
		return nil
	})
	if errors.Is(err, errRepeated) {
		return ws.Directory.Workflow(ctx, name)
	}
	return shown, err
}

// Delete removes a workflow, and keeps its history. It is refused while there are live runs, unless they are to be cancelled.
func (ws Workflows) Delete(ctx context.Context, name string, options apitypes.DeleteOptions) error {
	_, err := ws.changeHead(ctx, name, "workflow.delete", "", func(b *txn.Batch, d *catalog.Definition) error {
		d.Deleted = true
		d.Stopped = ws.DB.IDs.New(ws.DB.Now())
		b.MarkRemoval()
		if !options.CancelRuns {
			return ws.checkNoneLive(ctx, name)
		}
		bulk.CancelAll(ctx, ws.DB, b, name)
		return ws.choices().note(ctx, d, ledger.Decision{Choice: apitypes.Never, On: ledger.Deleted})
	})
	return err
}

// checkNoneLive looks a second time where indexes lag, by when they show every run that was acknowledged before the first.
func (ws Workflows) checkNoneLive(ctx context.Context, name string) error {
	if err := ws.checkNoneListed(ctx, name); err != nil || ws.IndexLag == 0 {
		return err
	}
	if err := times.Sleep(ctx, ws.IndexLag); err != nil {
		return err
	}
	return ws.checkNoneListed(ctx, name)
}

func (ws Workflows) checkNoneListed(ctx context.Context, name string) error {
	live := apitypes.RunFilter{Workflow: name, Statuses: apitypes.LiveStatuses}
	after := ""
	for {
		found, err := ws.Finder.Find(ctx, live, after, 1)
		switch {
		case err != nil:
			return err
		case len(found.Runs) > 0:
			run := found.Runs[0]
			return refuse.Errorf(refuse.ErrRefused, "workflow %s has live runs, such as %s, which is %s; let them end, or cancel them with it", name, run.ID, run.Status)
		case found.Next == "":
			return nil
		}
		after = found.Next
	}
}
