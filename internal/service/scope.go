package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/base/budget"
	"bide/internal/ledger"
)

// triggerScope is what an expression can read before there is a run.
type triggerScope struct {
	*installation
	run     *ledger.Run
	zone    *time.Location
	trigger map[string]any
	// ctx, unless nil, has the claim that its evaluations draw on.
	ctx context.Context
}

// Take implements expression.Room.
func (s *triggerScope) Take(bytes int) error {
	if s.ctx == nil {
		return nil
	}
	return budget.ClaimOf(s.ctx).Take(s.ctx, bytes)
}

func (s *triggerScope) Root(name string) (any, error) {
	if name == "run" {
		return map[string]any{"id": s.run.ID, "workflow": s.run.Workflow, "version": s.run.Version}, nil
	}
	return s.trigger, nil
}

func (s *triggerScope) Secret(name string) (string, bool) {
	secret, ok := s.secrets[name]
	return secret, ok
}

func (s *triggerScope) Var(name string) (string, bool) {
	text, ok := s.vars[name]
	return text, ok
}

func (s *triggerScope) Now() time.Time       { return s.run.TriggeredAt }
func (s *triggerScope) Zone() *time.Location { return s.zone }

// Validation lets no such expression through.
func (s *triggerScope) Step(_, _ string) (any, error)      { return nil, errors.ErrUnsupported }
func (s *triggerScope) CallbackURL(string) (string, error) { return "", errors.ErrUnsupported }
func (s *triggerScope) UUID() (string, error)              { return "", errors.ErrUnsupported }
