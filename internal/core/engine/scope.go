package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/core/engine/idempotency"
)

// evaluator makes the scopes in which a run's expressions are evaluated.
type evaluator struct {
	env      *Env
	state    *State
	clock    *clock
	reader   *reader
	past     *past
	draft    *draft
	capacity *capacity
}

// scope returns a new scope for the branch. All that is evaluated in one scope shares a budget of work.
func (e *evaluator) scope(b *Branch) *scope {
	return &scope{evaluator: e, branch: b, now: e.clock.now}
}

// decidingScope is the scope of a step's if, cases and list. After a resume now() is
// when the step first began, so that time passing drops nothing that failed.
func (e *evaluator) decidingScope(b *Branch) *scope {
	s := e.scope(b)
	s.now = times.Earliest(e.past.of(b).StartedAt, s.now)
	return s
}

// scope is what an expression in a branch can read. It implements expression.Scope.
type scope struct {
	evaluator *evaluator
	branch    *Branch
	now       time.Time
	// record is set in a wait's `when` and in a record step's `set`.
	record any
	// previous is the result that the name stands for, if it is not the branch's own. A loop's `until` sets it.
	previous *Result
	// renewals is that of the step's key, and uuids counts those drawn under it.
	renewals, uuids int
	work            int
}

func (s *scope) Root(name string) (any, error) {
	env := s.evaluator.env
	reader := s.evaluator.reader
	switch name {
	case "trigger":
		return reader.trigger()
	case "run":
		return map[string]any{"id": env.ID, "workflow": env.Workflow.Name, "version": env.Version}, nil
	case "item":
		return reader.item(s.branch.owner())
	case "index":
		return s.branch.owner().Index, nil
	case "previous":
		if s.previous != nil {
			return reader.output(*s.previous)
		}
		return reader.output(s.branch.owner().Previous)
	case "record":
		return s.record, nil
	}
	return nil, fmt.Errorf("%s is not in scope", name)
}

func (s *scope) Step(id, field string) (any, error) {
	result, holder := s.branch.result(id)
	switch {
	case field == "status":
		return string(cmp.Or(result.Status, Skipped)), nil
	case field == "output" && result.Status != Succeeded, field == "error" && result.Status != Failed:
		return nil, nil
	}
	return s.evaluator.reader.stepData(holder, id)
}

func (s *scope) Secret(name string) (string, bool) {
	secret, ok := s.evaluator.env.Secrets[name]
	return secret, ok
}

func (s *scope) Var(name string) (string, bool) {
	text, ok := s.evaluator.env.Vars[name]
	return text, ok
}

func (s *scope) Now() time.Time { return s.now }

func (s *scope) Zone() *time.Location { return s.evaluator.env.Workflow.Zone }

// CallbackURL gives each item of the loops around the wait a URL of its own.
func (s *scope) CallbackURL(name string) (string, error) {
	env := s.evaluator.env
	wait := env.Workflow.Callbacks[name]
	// The branch may lie in more loops than the wait does. The first part is the nothing before the first dot.
	indices := strings.Split(s.branch.indices, ".")[:wait.Loops+1]
	path := wait.ID + strings.Join(indices, ".")
	return env.CallbackURL(s.evaluator.state.FirstPath(path)), nil
}

// UUID gives the same sequence whenever the step is evaluated under the same key.
func (s *scope) UUID() (string, error) {
	// A loop's until comes after its pass's last step, and has the pass's indices alone for a path.
	path := s.branch.indices
	if !s.branch.atEnd() {
		path = s.evaluator.state.FirstPath(s.branch.path())
	}
	env := s.evaluator.env
	s.uuids++
	return idempotency.DrawUUID(env.Seed, env.Keys.ForStep(path, s.renewals), s.uuids), nil
}

// Spend implements expression.Meter.
func (s *scope) Spend(work int) int {
	s.evaluator.draft.spend(work)
	s.work += work
	return s.work
}

// Take implements expression.Room.
func (s *scope) Take(bytes int) error { return s.evaluator.capacity.take(bytes) }

// live returns a copy of the scope in which now() is the present.
func (s *scope) live() expression.Scope {
	live := *s
	live.now = s.evaluator.clock.now
	return &live
}
