package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// ApplyOptions says how a document is to be stored.
type ApplyOptions struct {
	// Held is the choice for held runs, where the change needs one.
	Held ledger.Choice
	// IfVersion, unless zero, is the version that the caller edited.
	IfVersion int
	// IfNew refuses to replace a workflow that has the same name.
	IfNew bool
	// FromFile marks `bide apply`, which does not overwrite edits made elsewhere unless Force is set.
	FromFile, Force bool
	DryRun          bool
}

// Applied is what storing a document did, or would do.
type Applied struct {
	Workflow
	// Result is created, updated or unchanged.
	Result   string   `json:"result"`
	Diff     string   `json:"diff,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Unset is the cause of the first of the Warnings.
	Unset Unset `json:"-"`
}

// EditedError is the refusal to overwrite an edit that was made elsewhere. It is an ErrRefused.
type EditedError struct {
	Name string
	// Diff leads from the stored document to the one that was sent.
	Diff string
}

func (e *EditedError) Error() string {
	return "workflow " + e.Name + " was edited elsewhere since it was last applied; export it into the file, or apply with --force to overwrite the edit"
}

func (e *EditedError) Unwrap() error { return ErrRefused }

// Apply stores a workflow as a new version, unless it is unchanged.
func (s *Service) Apply(ctx context.Context, w *workflow.Workflow, options ApplyOptions) (Applied, error) {
	var applied Applied
	err := s.update(ctx, func(b *batch) error {
		d, err := s.lookUp(ctx, w.Name)
		if err != nil {
			return err
		}
		if applied, err = s.apply(ctx, b, d, w, options); err != nil {
			return err
		}
		if options.DryRun {
			*b = batch{}
		}
		if applied.Workflow, err = s.show(ctx, d); err != nil {
			return err
		}
		if applied.Unset, err = s.unset(ctx, w); err != nil {
			return err
		}
		missing, err := s.missing(ctx, w)
		applied.Warnings = append(applied.Unset.Warnings(), missing...)
		return err
	})
	return applied, err
}

func (s *Service) apply(ctx context.Context, b *batch, d *definition, w *workflow.Workflow, options ApplyOptions) (Applied, error) {
	if options.IfVersion != 0 && (!d.Exists() || options.IfVersion != d.Version) {
		return Applied{}, errorf(ErrStale, "workflow %s has changed since version %d; read it again", w.Name, options.IfVersion)
	}
	if options.IfNew && d.Exists() {
		return Applied{}, errorf(ErrRefused, "there is already a workflow %s; choose another name", w.Name)
	}
	applied := Applied{Result: "created"}
	if d.Exists() && d.current.Source == w.Source {
		if options.FromFile && d.Applied != d.Version {
			d.Applied = d.Version
			b.add(d.writes()...)
		}
		return Applied{Result: "unchanged"}, nil
	}
	var old *workflow.Workflow
	ticking := d.ticking()
	if d.Exists() {
		old = d.current
		applied = Applied{Result: "updated", Diff: udiff.Unified(fmt.Sprintf("version %d", d.Version), "new", old.Source, w.Source)}
		if options.FromFile && !options.Force && d.Applied != 0 && d.Applied != d.Version {
			return Applied{}, &EditedError{Name: w.Name, Diff: applied.Diff}
		}
		if err := s.changeDelay(ctx, b, d, w.Settings.DelayedStart, options.Held); err != nil {
			return Applied{}, err
		}
		s.spreadSettings(b, old, w)
	} else {
		*d.Workflow = ledger.Workflow{Version: d.Version, Decisions: d.Decisions, Forgotten: d.Forgotten, Stopped: d.Stopped, Token: s.chance.token("wh")}
	}
	d.Version, d.current = d.Version+1, w
	if options.FromFile {
		d.Applied = d.Version
	}
	b.add(d.writes()...)
	b.add(ledger.Put(ledger.VersionKey(w.Name, d.Version), &ledger.Version{Source: w.Source, At: s.now(), By: actor(ctx)}))
	b.register(old, w)
	s.audit(ctx, b, "workflow.apply", w.Name, fmt.Sprintf("version %d", d.Version))
	return applied, s.reschedule(ctx, b, d, ticking)
}

// WasApplied says whether the workflow's text is that of its current version, or of the last one that came
// from a file. Applying it with FromFile and without Force then stores nothing.
func (s *Service) WasApplied(ctx context.Context, w *workflow.Workflow) (bool, error) {
	d, err := s.lookUp(ctx, w.Name)
	if err != nil || !d.Exists() {
		return false, err
	}
	if d.current.Source == w.Source || d.Applied == 0 {
		return d.current.Source == w.Source, nil
	}
	applied, err := s.version(ctx, w.Name, d.Applied)
	return applied.Document == w.Source, err
}

// spreadSettings wakes the parked runs whose timers depend on a setting that has changed.
// It does so twice, since a run that is parking now is not in the index yet.
func (s *Service) spreadSettings(b *batch, old, current *workflow.Workflow) {
	var statuses []engine.Status
	if old.Settings.ExpireWaitingAfter != current.Settings.ExpireWaitingAfter {
		statuses = append(statuses, engine.Waiting, engine.Suspended)
	} else if len(old.Settings.Notify[workflow.OnRetrying]) == 0 && len(current.Settings.Notify[workflow.OnRetrying]) > 0 {
		statuses = append(statuses, engine.Suspended)
	}
	if statuses != nil {
		s.addWakeJobs(b, current.Name, statuses...)
	}
}

// missing warns of the workflows and calendars that the workflow uses and the installation lacks.
func (s *Service) missing(ctx context.Context, w *workflow.Workflow) ([]string, error) {
	var warnings []string
	for _, name := range slices.DeleteFunc(slices.Clone(w.Uses.Workflows), func(name string) bool { return name == w.Name }) {
		child, err := s.lookUp(ctx, name)
		if err != nil {
			return nil, err
		}
		if !child.Exists() {
			warnings = append(warnings, MissingWorkflow(name))
		}
	}
	for _, name := range w.Uses.Calendars {
		if _, _, err := s.calendarHead(ctx, name); errors.Is(err, ErrNotFound) {
			warnings = append(warnings, MissingCalendar(name))
		} else if err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

// MissingWorkflow is the warning that a called workflow is not stored.
func MissingWorkflow(name string) string {
	return "workflow " + name + ", which it calls, does not exist yet"
}

// MissingCalendar is the warning that a calendar is not stored.
func MissingCalendar(name string) string {
	return "calendar " + name + " does not exist yet; apply its document"
}
