package service

import (
	"context"
	"fmt"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

type versionKey struct {
	name    string
	version int
}

// definition is a workflow's head, and its current version compiled, or a stand-in if that is flawed.
type definition struct {
	*ledger.Workflow
	name    string
	current *workflow.Workflow
	stored  store.Version
}

func (d *definition) writes() []store.Write {
	return ledger.WithCopies(ledger.Put(ledger.WorkflowKey(d.name), d.Workflow).If(d.stored))
}

// lookUp reads a workflow's head, also of one that is deleted or never was.
func (s *Service) lookUp(ctx context.Context, name string) (*definition, error) {
	d := &definition{name: name, Workflow: &ledger.Workflow{}}
	var err error
	if workflow.ValidName(name) {
		d.Workflow, d.stored, err = ledger.Get[ledger.Workflow](ctx, s.store, ledger.AnyCopy(ledger.WorkflowKey(name)))
	}
	if err == nil && d.Version > 0 {
		d.current, err = s.compiledOrStandIn(ctx, name, d.Version)
	}
	return d, err
}

// existing is lookUp for a workflow that must be there.
func (s *Service) existing(ctx context.Context, name string) (*definition, error) {
	d, err := s.lookUp(ctx, name)
	if err == nil && !d.Exists() {
		err = errorf(ErrNotFound, "there is no workflow %.80q", name)
	}
	return d, err
}

// enabled is lookUp for a workflow that is to start a run.
func (s *Service) enabled(ctx context.Context, name string) (*definition, error) {
	d, err := s.existing(ctx, name)
	if err == nil {
		err = d.checkEnabled()
	}
	return d, err
}

func (d *definition) checkEnabled() error {
	if d.Disabled {
		return errorf(ErrRefused, "workflow %s is disabled, and starts no run", d.name)
	}
	return checkSound(d.current)
}

func checkSound(w *workflow.Workflow) error {
	if w.Flaw != "" {
		return errorf(ErrRefused, "%s", w.Flaw)
	}
	return nil
}

// compiled returns one version of a workflow, and refuses one that is flawed.
func (s *Service) compiled(ctx context.Context, name string, version int) (*workflow.Workflow, error) {
	w, err := s.compiledOrStandIn(ctx, name, version)
	if err != nil {
		return nil, err
	}
	if err := checkSound(w); err != nil {
		return nil, err
	}
	return w, nil
}

// compiledOrStandIn is compiled for a caller that runs no step of the version. Versions never change, so they alone are cached.
func (s *Service) compiledOrStandIn(ctx context.Context, name string, version int) (*workflow.Workflow, error) {
	key := versionKey{name, version}
	if w, cached := s.versions.Get(key); cached {
		return w, nil
	}
	stored, found, err := ledger.Get[ledger.Version](ctx, s.store, ledger.VersionKey(name, version))
	if err != nil {
		return nil, err
	}
	if found == store.Absent {
		return nil, errorf(ErrNotFound, "workflow %s has no version %d", name, version)
	}
	w, problems := workflow.Compile(document.Stored(name, stored.Source))
	if w == nil {
		w = workflow.StandIn(name, stored.Source, flawOf(fmt.Sprintf("version %d of workflow %s", version, name), problems))
		s.log.ErrorContext(ctx, "a stored workflow does not compile", "workflow", name, "version", version, "error", w.Flaw)
	}
	s.versions.Add(key, w)
	return w, nil
}
