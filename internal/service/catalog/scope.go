package catalog

import (
	"context"
	"errors"
	"time"

	"bide/internal/base/budget"
	"bide/internal/ledger"
)

// Scope is what an expression can read outside a run's steps. It implements expression.Scope and expression.Room.
type Scope struct {
	// ctx has the claim that its evaluations draw on. It is kept since expressions know of no context.
	ctx       context.Context
	installed *Snapshot
	run       *ledger.Run
	zone      *time.Location
	trigger   map[string]any
}

// Scope returns the scope of a run that is being admitted.
func (s *Snapshot) Scope(ctx context.Context, run *ledger.Run, zone *time.Location, trigger map[string]any) *Scope {
	return &Scope{ctx: ctx, installed: s, run: run, zone: zone, trigger: trigger}
}

// Take waits until the budget has so many bytes.
func (s *Scope) Take(bytes int) error { return budget.ClaimOf(s.ctx).Take(s.ctx, bytes) }

// Root returns `run` or `trigger`.
func (s *Scope) Root(name string) (any, error) {
	if name == "run" {
		return map[string]any{"id": s.run.ID, "workflow": s.run.Workflow, "version": s.run.Version}, nil
	}
	return s.trigger, nil
}

// Secret returns a secret, and says whether it is set.
func (s *Scope) Secret(name string) (string, bool) {
	secret, set := s.installed.Secrets[name]
	return secret, set
}

// Var returns a var, and says whether it is set.
func (s *Scope) Var(name string) (string, bool) {
	text, set := s.installed.Vars[name]
	return text, set
}

// Now is when the run was triggered.
func (s *Scope) Now() time.Time { return s.run.TriggeredAt }

// Zone is the workflow's.
func (s *Scope) Zone() *time.Location { return s.zone }

// Step fails. Validation lets no expression through that would call it.
func (s *Scope) Step(_, _ string) (any, error) { return nil, errors.ErrUnsupported }

// CallbackURL fails, as Step does.
func (s *Scope) CallbackURL(string) (string, error) { return "", errors.ErrUnsupported }

// UUID fails, as Step does.
func (s *Scope) UUID() (string, error) { return "", errors.ErrUnsupported }
