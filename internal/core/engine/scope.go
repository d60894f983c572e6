package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// scope is what an expression in a branch can read.
type scope struct {
	run    *Run
	branch *Branch
	// record is set in a wait's `when`, and previous in a loop's `until`.
	record   any
	previous *Result
	now      time.Time
	work     int
	// renewals is that of the step's key, and uuids counts those drawn under it.
	renewals, uuids int
}

// Spend implements expression.Meter.
func (s *scope) Spend(work int) int {
	s.work += work
	s.run.entryWork += work
	return s.work
}

func (r *Run) scope(b *Branch) *scope { return &scope{run: r, branch: b, now: r.now} }

// deciding is the scope of a step's if, cases and list. After a resume now() is
// when the step first began, so that time passing drops nothing that failed.
func (r *Run) deciding(b *Branch) *scope {
	s := r.scope(b)
	if r.state.Totals.ResumedAt > 0 {
		s.now = times.Earliest(r.before(b.path()).StartedAt, r.now)
	}
	return s
}

// check notes an error of the archive. It must not fail the step, so Advance returns it instead.
func (r *Run) check(err error) error {
	r.archiveFail = cmp.Or(r.archiveFail, err)
	return err
}

// unreliable returns the id of a step that is relied on and did not deliver, or "".
func (s *scope) unreliable(relies workflow.Reliance) string {
	for _, step := range relies.Steps {
		if result, _ := s.branch.result(step.ID); result.unreliable() {
			return step.ID
		}
	}
	if relies.Previous && s.previousResult().unreliable() {
		return workflow.Last(s.branch.owner().steps).ID
	}
	return ""
}

func (s *scope) previousResult() Result {
	if s.previous != nil {
		return *s.previous
	}
	return s.branch.owner().Previous
}

func (s *scope) Root(name string) (any, error) {
	env := &s.run.env
	switch name {
	case "trigger":
		trigger, err := env.Archive.Trigger()
		return trigger, s.run.check(err)
	case "run":
		return map[string]any{"id": env.ID, "workflow": env.Workflow.Name, "version": env.Version}, nil
	case "item":
		return s.run.item(s.branch.owner())
	case "index":
		return s.branch.owner().Lane, nil
	case "previous":
		return s.run.output(s.previousResult())
	case "record":
		return s.record, nil
	}
	return nil, fmt.Errorf("%s is not in scope", name)
}

func (s *scope) Step(id, field string) (any, error) {
	result, holder := s.branch.result(id)
	if field == "status" {
		return string(cmp.Or(result.Status, Skipped)), nil
	}
	if field == "output" && result.Status != Succeeded || field == "error" && result.Status != Failed {
		return nil, nil
	}
	if data, known := holder.values[id]; known {
		return data, nil
	}
	data, err := s.run.load(result)
	if err == nil {
		holder.remember(id, data)
	}
	return data, err
}

func (s *scope) Secret(name string) (string, bool) {
	secret, ok := s.run.env.Secrets[name]
	return secret, ok
}

func (s *scope) Var(name string) (string, bool) {
	text, ok := s.run.env.Vars[name]
	return text, ok
}

func (s *scope) Now() time.Time { return s.now }

func (s *scope) Zone() *time.Location { return s.run.env.Workflow.Zone }

// CallbackURL gives each item of the loops around the wait a URL of its own.
func (s *scope) CallbackURL(name string) (string, error) {
	wait := s.run.env.Workflow.Callbacks[name]
	parts := strings.Split(s.branch.indices, ".")[:wait.Loops+1]
	return s.run.env.CallbackURL(s.run.state.FirstPath(wait.ID + strings.Join(parts, "."))), nil
}

// UUID gives the same sequence whenever the step is evaluated under the same key.
func (s *scope) UUID() (string, error) {
	b, r := s.branch, s.run
	// A loop's until comes after its pass's last step, and has the pass's indices alone for a path.
	path := b.indices
	if b.Position < len(b.steps) {
		path = r.state.FirstPath(b.path())
	}
	s.uuids++
	return drawUUID(r.env.Seed, r.env.Keys.forStep(path, s.renewals), s.uuids), nil
}

// live returns a copy of the scope in which now() is the present.
func (s *scope) live() expression.Scope {
	live := *s
	live.now = s.run.now
	return &live
}

// Output returns the output of an ended run's last step. An error other than
// value.ErrTooLarge is the archive's.
func (r *Run) Output() (any, error) { return r.output(r.state.Totals.Ending.Last) }

func (r *Run) output(result Result) (any, error) {
	if result.Status != Succeeded {
		return nil, nil
	}
	return r.load(result)
}

var errRecordMissing = errors.New("the run's journal lacks a step's record")

// load reads a result's output or error.
func (r *Run) load(result Result) (any, error) {
	read := func() (any, error) {
		var record *Line
		err := r.scan(result.Entry, result.Entry+1, func(_ int, e *Entry) error {
			if result.Line < len(e.Lines) {
				record = &e.Lines[result.Line]
			}
			return nil
		})
		if record == nil {
			return nil, r.check(cmp.Or(err, errRecordMissing))
		}
		return r.data(record, result.Entry)
	}
	if result.Entry == r.state.Entries {
		return read()
	}
	return r.env.Archive.Value(result, read)
}

func (r *Run) data(record *Line, entry int) (any, error) {
	if record.Loop != nil && record.Status == Succeeded {
		return r.assemble(record, entry)
	}
	encoded := record.Data()
	if encoded == nil {
		return nil, nil
	}
	if err := r.hold(encoded); err != nil {
		return nil, err
	}
	data, err := value.Load(encoded)
	return data, r.check(err)
}

// scan is Archive.Scan, with the entry that is not stored yet.
func (r *Run) scan(from, to int, visit func(int, *Entry) error) error {
	if stored := min(to, r.state.Entries); from < stored {
		if err := r.env.Archive.Scan(from, stored, r.state.Renamings.Before(visit)); err != nil {
			return err
		}
	}
	if to > r.state.Entries {
		return visit(r.state.Entries, &r.entry)
	}
	return nil
}
