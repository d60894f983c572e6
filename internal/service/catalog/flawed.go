package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/workflow"
)

// A stored document is flawed if it does not compile, as when an older Bide meets what a newer one stored.
// It starts no run, and the runs that need it stand by, with nothing lost, until it compiles or they are cancelled.

// StandByFor is how long a run or a schedule that stands by waits before it looks again.
const StandByFor = time.Hour

// CheckSound refuses a flawed version.
func CheckSound(w *workflow.Workflow) error {
	if w.Flaw != "" {
		return refuse.Errorf(refuse.ErrRefused, "%s", w.Flaw)
	}
	return nil
}

// flawOf puts a stored document's first error into words, without the kind of error that a caller's document has.
func flawOf(subject string, problems document.Problems) string {
	first := problems[slices.IndexFunc(problems, func(p document.Problem) bool { return !p.Warning })]
	return fmt.Sprintf("%s does not compile: line %d: %.300s", subject, first.Line, first.Message)
}

// FlawedCalendarError is an ErrNotFound, since whoever can do without a calendar's answer does so in the same way.
type FlawedCalendarError struct{ Flaw, Source string }

func (e *FlawedCalendarError) Error() string { return e.Flaw }
func (e *FlawedCalendarError) Unwrap() error { return refuse.ErrNotFound }

// Obstacle says which flawed document keeps a run of the version from going on, or returns "".
func (c Catalog) Obstacle(ctx context.Context, w *workflow.Workflow) (string, error) {
	if w.Flaw != "" {
		return w.Flaw, nil
	}
	for _, name := range w.Uses.Calendars {
		if !w.WaitsOn(name) {
			continue
		}
		// A wait on a calendar that is gone ends at its time, which for a flawed one could be in a closure.
		_, err := c.Calendars.Compiled(ctx, name)
		if flawed, is := errors.AsType[*FlawedCalendarError](err); is {
			return flawed.Flaw, nil
		}
		if refuse.IgnoreNotFound(err) != nil {
			return "", err
		}
	}
	return "", nil
}
