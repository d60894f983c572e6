package service

import (
	"context"
	"fmt"

	"bide/internal/document"
	"bide/internal/ledger"
	"bide/internal/store"
	"bide/internal/workflow"
)

type versionKey struct {
	name    string
	version int
}

// definition is a workflow's head, and its current version compiled.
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
		d.current, err = s.compiled(ctx, name, d.Version)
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
	return nil
}

// compiled returns one version of a workflow. Versions never change, so they alone are cached.
func (s *Service) compiled(ctx context.Context, name string, version int) (*workflow.Workflow, error) {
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
	if err := problems.Err(); err != nil {
		// Not wrapped: the problems of a stored document are not the caller's.
		return nil, fmt.Errorf("version %d of workflow %s does not compile: %s", version, name, err.Error())
	}
	s.versions.Add(key, w)
	return w, nil
}
