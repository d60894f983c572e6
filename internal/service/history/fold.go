package history

import (
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

// The bounds that keep an answer within a Lambda's 6 MB, even once it is escaped into the proxy's JSON.
const (
	// MaxInline is the largest value that is shown in place of a link.
	MaxInline    = 64 << 10
	inlineBudget = 1 << 20
	stepBudget   = 4_000
	// itemsShown is how many of a loop's items one answer has.
	itemsShown   = 100
	lastFailures = 10
)

// trace is what the journal says of one path.
type trace struct {
	last  engine.Line
	entry int
	input logged
	shown logged
	// failures is bounded by lastFailures.
	failures []apitypes.FailedAttempt
}

// logged is a value in the journal. One that is too large to be shown is present, but has no json.
type logged struct {
	json    []byte
	present bool
}

// fold reads the journal once, and keeps only what is within the window.
type fold struct {
	Run
	traces map[string]*trace
	open   map[string]*engine.OpenStep
	// room and steps are what is left of inlineBudget and stepBudget.
	room  int
	steps int
}

func read(run Run, w window) (*fold, error) {
	f := &fold{Run: run, traces: map[string]*trace{}, open: engine.OpenSteps(run.Workflow, run.State), room: inlineBudget, steps: stepBudget}
	return f, run.scan(w, func(number int, e *engine.Entry) error {
		for _, line := range e.Lines {
			if !w.holds(line.Path) {
				continue
			}
			if err := f.add(line, number); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *fold) add(line engine.Line, entry int) error {
	t := f.traces[line.Path]
	if t == nil {
		t = &trace{}
		f.traces[line.Path] = t
	}
	if t.last.Cause != nil {
		recent := t.failures[max(0, len(t.failures)-lastFailures+1):]
		t.failures = append(recent, failureOf(t.last.Cause, apitypes.Shown(t.last.At)))
	}
	if line.Input != nil || t.last.Status.Ended() {
		if err := f.keep(&t.input, line.Input); err != nil {
			return err
		}
	}
	if err := f.keep(&t.shown, line.Shown); err != nil {
		return err
	}
	line.Input, line.Shown = nil, nil
	line.Kept, line.Hidden = nil, nil
	t.last = line
	t.entry = entry
	return nil
}

func (f *fold) keep(value *logged, json []byte) (err error) {
	f.room += len(value.json)
	*value = logged{present: json != nil && !f.Hidden}
	if value.present && len(json) <= min(MaxInline, f.room) {
		value.json, err = f.masked(json)
		f.room -= len(value.json)
	}
	return err
}

func failureOf(cause *engine.Cause, at time.Time) apitypes.FailedAttempt {
	return apitypes.FailedAttempt{At: at, Code: cause.Code, Status: cause.Status, Transient: cause.Transient}
}
