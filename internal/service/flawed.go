package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// A stored document is flawed if it does not compile, as when an older Bide meets what a newer one stored.
// It starts no run, and the runs that need it stand by, with nothing lost, until it compiles or they are cancelled.

// standByFor is how long a run or a schedule that stands by waits before it looks again.
const standByFor = time.Hour

// flawOf puts a stored document's first error into words, without the kind of error that a caller's document has.
func flawOf(subject string, problems document.Problems) string {
	first := problems[slices.IndexFunc(problems, func(p document.Problem) bool { return !p.Warning })]
	return fmt.Sprintf("%s does not compile: line %d: %.300s", subject, first.Line, first.Message)
}

// flawedCalendarError is an ErrNotFound, since whoever can do without a calendar's answer does so in the same way.
type flawedCalendarError struct{ flaw, source string }

func (e *flawedCalendarError) Error() string { return e.flaw }
func (e *flawedCalendarError) Unwrap() error { return ErrNotFound }

// versionOf returns a run's own version. If that is flawed, it is a stand-in that has a step wherever the run has one open.
func (s *Service) versionOf(ctx context.Context, run *ledger.Run) (*workflow.Workflow, error) {
	w, err := s.compiledOrStandIn(ctx, run.Workflow, run.Version)
	if err != nil || w.Flaw == "" {
		return w, err
	}
	own := workflow.StandIn(w.Name, w.Source, w.Flaw)
	fitSteps(own, &run.State)
	return own, nil
}
