// Package catalog reads what runs are made from: workflows, calendars, secrets and vars.
//
// A workflow's head is read from the store every time, so that a change holds everywhere at once.
// Only what cannot change, or is checked against a stored version, is cached.
package catalog

import (
	"context"
	"fmt"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/budget"
	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// Catalog has the three things that are read.
type Catalog struct {
	Workflows    *Workflows
	Calendars    *Calendars
	Installation *Installation
}

// Definition is a workflow's head as it was read, with its current version.
type Definition struct {
	*ledger.Workflow
	Name string
	// Current is nil if the workflow never was, and a stand-in if its version is flawed.
	Current *workflow.Workflow

	stored store.Version
}

// Writes stores the head, if nobody has changed it since it was read.
func (d *Definition) Writes() []store.Write {
	return ledger.WithCopies(ledger.Put(ledger.WorkflowKey(d.Name), d.Workflow).If(d.stored))
}

// Unchanged is the write that makes a commit fail if the head has changed since it was read.
func (d *Definition) Unchanged() store.Write {
	return store.Check(ledger.AnyCopy(ledger.WorkflowKey(d.Name)), d.stored)
}

// Clone returns a copy that keeps the present version and switches when d's are changed.
func (d *Definition) Clone() *Definition {
	clone := *d
	head := *d.Workflow
	clone.Workflow = &head
	return &clone
}

// Active says whether the workflow exists and is enabled.
func (d *Definition) Active() bool { return d.Exists() && !d.Disabled }

// CheckEnabled refuses a workflow that may start no run.
func (d *Definition) CheckEnabled() error {
	if d.Disabled {
		return refuse.Errorf(refuse.ErrRefused, "workflow %s is disabled, and starts no run", d.Name)
	}
	return CheckSound(d.Current)
}

// Workflows reads heads and versions.
type Workflows struct {
	db       *txn.DB
	compiled *budget.Cache[versionKey, *workflow.Workflow]
}

type versionKey struct {
	name    string
	version int
}

// NewWorkflows keeps about so many bytes of compiled versions.
func NewWorkflows(db *txn.DB, cacheBytes int) *Workflows {
	estimate := func(w *workflow.Workflow) int { return 4<<10 + 20*len(w.Source) }
	return &Workflows{db: db, compiled: budget.NewCache[versionKey](cacheBytes, estimate)}
}

// LookUp reads a workflow's head, also of one that is deleted or never was.
func (ws *Workflows) LookUp(ctx context.Context, name string) (*Definition, error) {
	if !workflow.ValidName(name) {
		return &Definition{Name: name, Workflow: &ledger.Workflow{}}, nil
	}
	head, stored, err := ledger.Get[ledger.Workflow](ctx, ws.db.Store, ledger.AnyCopy(ledger.WorkflowKey(name)))
	if err != nil {
		return nil, err
	}
	d := &Definition{Name: name, Workflow: head, stored: stored}
	if head.Version > 0 {
		d.Current, err = ws.CompiledOrStandIn(ctx, name, head.Version)
	}
	return d, err
}

// Existing is LookUp for a workflow that must be there.
func (ws *Workflows) Existing(ctx context.Context, name string) (*Definition, error) {
	d, err := ws.LookUp(ctx, name)
	if err != nil {
		return nil, err
	}
	if !d.Exists() {
		return nil, refuse.Errorf(refuse.ErrNotFound, "there is no workflow %.80q", name)
	}
	return d, nil
}

// Enabled is LookUp for a workflow that is to start a run.
func (ws *Workflows) Enabled(ctx context.Context, name string) (*Definition, error) {
	d, err := ws.Existing(ctx, name)
	if err != nil {
		return nil, err
	}
	return d, d.CheckEnabled()
}

// Compiled returns one version of a workflow, and refuses one that is flawed.
func (ws *Workflows) Compiled(ctx context.Context, name string, version int) (*workflow.Workflow, error) {
	w, err := ws.CompiledOrStandIn(ctx, name, version)
	if err != nil {
		return nil, err
	}
	return w, CheckSound(w)
}

// CompiledOrStandIn is Compiled for a caller that runs no step of the version.
func (ws *Workflows) CompiledOrStandIn(ctx context.Context, name string, version int) (*workflow.Workflow, error) {
	key := versionKey{name, version}
	if w, cached := ws.compiled.Get(key); cached {
		return w, nil
	}
	stored, err := ws.Version(ctx, name, version)
	if err != nil {
		return nil, err
	}
	w, problems := workflow.Compile(document.Stored(name, stored.Source))
	if w == nil {
		w = workflow.StandIn(name, stored.Source, flawOf(fmt.Sprintf("version %d of workflow %s", version, name), problems))
		ws.db.Log.ErrorContext(ctx, "a stored workflow does not compile", "workflow", name, "version", version, "error", w.Flaw)
	}
	ws.compiled.Add(key, w)
	return w, nil
}

// Version returns one version as it is stored.
func (ws *Workflows) Version(ctx context.Context, name string, version int) (*ledger.Version, error) {
	stored, found, err := ledger.Get[ledger.Version](ctx, ws.db.Store, ledger.VersionKey(name, version))
	if err != nil {
		return nil, err
	}
	if found == store.Absent {
		return nil, refuse.Errorf(refuse.ErrNotFound, "workflow %s has no version %d", name, version)
	}
	return stored, nil
}

// VersionOf returns a run's own version. If that is flawed, it is a stand-in that has a step wherever the run has one open.
func (ws *Workflows) VersionOf(ctx context.Context, run *ledger.Run) (*workflow.Workflow, error) {
	w, err := ws.CompiledOrStandIn(ctx, run.Workflow, run.Version)
	if err != nil || w.Flaw == "" {
		return w, err
	}
	own := workflow.StandIn(w.Name, w.Source, w.Flaw)
	fitSteps(own, &run.State)
	return own, nil
}
