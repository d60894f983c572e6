// Package admission makes runs, and decides when each may start.
//
// A run, its trigger data and its key for duplicates are stored in one commit, which also makes the run due. So a run
// that has been acknowledged cannot be lost, and of two deliveries with one key only one makes a run.
// A new run then passes the stages in stages.go. Admit takes it as far as it can, and its workers do the rest, with Pass.
package admission

import (
	"context"
	"errors"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// expirySlack is how long a run can live before its items must be kept from expiring.
const expirySlack = 35 * 24 * time.Hour

// Admitter admits runs.
type Admitter struct {
	DB      *txn.DB
	Catalog catalog.Catalog
	// ExpireItems leaves the end of retention to the store's own expiry.
	ExpireItems bool
}

// Request is a run that is asked for.
type Request struct {
	Definition *catalog.Definition
	// Version is the current one if zero.
	Version int
	Source  apitypes.Source
	Trigger map[string]any
	// Credentials are those of the caller or parent that may occur in Trigger.
	Credentials []string

	// DeliveryID is the key for duplicates, unless the workflow has its own. SendersID says that a sender chose it, and not Bide.
	DeliveryID string
	SendersID  bool
	// Vetted says that `if` has already held for this data.
	Vetted bool
	// Fault, unless nil, makes the run a failed one.
	Fault *engine.Fault

	// Parent is the run that calls this one, or that this one repeats.
	Parent string
	// Caller is nil unless the parent waits for the run.
	Caller *Caller
	// NoLogs says that the parent's log level binds the run.
	NoLogs bool
	// Family is that of the parent, or of the run that is restarted.
	Family ledger.Family
	// Inheritance is nil unless the run repeats another, as a restart and its children do.
	Inheritance *ledger.Inheritance
	Depth       int
	Keys        engine.Keys
	// Since, unless empty, is the id from which events count for the run.
	Since    string
	Restarts int
	// AnswerBy, unless zero, is until when the caller of a sync webhook waits.
	AnswerBy time.Time

	// AuditAs, unless empty, is the action under which AdmitNow audits the run, with AuditDetail.
	AuditAs, AuditDetail string
}

// AdmitNow admits a run of the current version in a commit of its own. It may find the workflow disabled or deleted meanwhile.
func (a *Admitter) AdmitNow(ctx context.Context, r Request) (apitypes.Admitted, error) {
	r.Version = r.Definition.Version
	var admitted apitypes.Admitted
	tries := 0
	err := txn.RetryConflicts(ctx, func() (err error) {
		// While a workflow is paused, the commit is conditional on its head (see checkPause).
		// The conflict may mean that the head has changed, so it is read again.
		if tries > 0 && r.Definition.Paused {
			if r.Definition, err = a.Catalog.Workflows.Enabled(ctx, r.Definition.Name); err != nil {
				return err
			}
		}
		tries++
		admitted, err = a.admitAndCommit(ctx, r)
		return err
	})
	if err != nil {
		return apitypes.Admitted{}, err
	}
	return admitted, nil
}

func (a *Admitter) admitAndCommit(ctx context.Context, r Request) (apitypes.Admitted, error) {
	var b txn.Batch
	admitted, err := a.Admit(ctx, &b, r)
	if err != nil || !admitted.Created() {
		return admitted, err
	}
	if r.AuditAs != "" {
		a.DB.Audit(ctx, &b, r.AuditAs, admitted.Run, r.AuditDetail)
	}
	_, err = a.DB.Commit(ctx, &b)
	if errors.Is(err, store.ErrConflict) {
		// The store may have written the trigger's data before the header failed (see store.Write.Ahead). No run owns it now.
		_, _ = a.DB.Store.Commit(ctx, store.Delete(ledger.InRun(admitted.Run, ledger.TriggerSort)))
	}
	return admitted, err
}

// Admit adds a run to the batch, unless the delivery is a duplicate or the workflow's `if` is false.
// Data on which an expression fails makes a failed run, so that it is kept, seen and can be rerun.
func (a *Admitter) Admit(ctx context.Context, b *txn.Batch, r Request) (apitypes.Admitted, error) {
	c, err := a.newCandidate(ctx, b, r)
	if err != nil {
		return apitypes.Admitted{}, err
	}
	key, err := a.findKey(ctx, r.Definition.Name, c.dedupeKey())
	if err != nil {
		return apitypes.Admitted{}, err
	}
	if key.earlierRun != "" {
		return apitypes.Admitted{Run: key.earlierRun, Duplicate: true}, nil
	}
	if !c.wanted() {
		return apitypes.Admitted{}, nil
	}
	c.checkDepth()
	c.chooseQueues()
	if c.fault == nil && r.Caller != nil {
		if err := a.QueueFor(ctx, r.Caller, c.run, c.version); err != nil {
			return apitypes.Admitted{}, err
		}
	}
	key.take(b, c.run)
	return apitypes.Admitted{Run: c.run.ID}, c.store(ctx)
}
