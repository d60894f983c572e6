package engine

import (
	"slices"

	"bide/internal/core/engine/credentials"
	"bide/internal/core/workflow"
)

// verdict is what there is to say of a step in a line of history.
type verdict struct {
	status        Status
	input, output any
	failure       *Failure

	// These go into the Line's fields of the same names.
	blockedBy        string
	child            string
	called           Called
	winner           int
	staleRead        string
	shut, behindGate bool
	timedOut         bool

	// subjectClosed says that the step needs no Unwatch, since its child has ended or its callback has come.
	subjectClosed bool
}

// logPolicy says which of a run's data is stored.
type logPolicy struct {
	workflow *workflow.Workflow
	level    workflow.Logs
	awaited  bool
}

// logged says whether the history keeps the step's data. If not, no reason may hold any of it either.
func (p *logPolicy) logged(step *workflow.Step) bool {
	switch p.level {
	case workflow.LogsNever:
		return false
	case workflow.LogsTopLevel:
		return step.Loops == 0
	}
	return true
}

// outlasts says whether the step's data is still kept once the run has ended with that status.
func (p *logPolicy) outlasts(step *workflow.Step, status Status) bool {
	erased := p.level == workflow.LogsOnError && status == Succeeded
	return p.logged(step) && !erased
}

// needed says whether anything can read the step's output or error.
func (p *logPolicy) needed(step *workflow.Step) bool {
	if step.Read {
		return true
	}
	if step.Parent == nil {
		return p.awaited && step == workflow.Last(p.workflow.Steps)
	}
	loop, inLoop := step.Parent.Action.(*workflow.Loop)
	return inLoop && step == workflow.Last(loop.Steps) && p.needed(step.Parent)
}

// history writes the lines of the journal, with as much of their data as the log level allows.
type history struct {
	totals      *Totals
	clock       *clock
	draft       *draft
	logs        *logPolicy
	credentials *credentials.Tracker
}

// write adds a line for the branch's open step. It returns where that is, and the step's output or error.
func (h *history) write(b *Branch, v verdict) (Result, any) {
	line := Line{
		Path:       b.path(),
		Status:     v.status,
		At:         h.clock.now,
		Attempts:   b.Open.Attempts,
		BlockedBy:  v.blockedBy,
		Child:      v.child,
		Called:     v.called,
		Winner:     v.winner,
		Shut:       v.shut,
		BehindGate: v.behindGate,
		TimedOut:   v.timedOut,
	}
	if v.status != Skipped {
		line.StartedAt = b.Open.StartedAt
	}
	if v.status.Ended() {
		line.Key = b.Open.keyAtEnd()
		line.Heard = b.Open.heard
		line.StaleRead = v.staleRead
	}
	if loop := b.loop(); loop != nil {
		line.Loop = loop.withoutItems()
	}
	if v.failure != nil {
		line.Cause = v.failure.cause()
	}
	data := Outcome{Output: v.output, Failure: v.failure}.data()
	h.addData(&line, b.step(), v.input, data)
	return h.draft.addLine(&line), data
}

// addData gives the line a step's input and its output or error: masked for the history, and real for later steps.
func (h *history) addData(line *Line, step *workflow.Step, input, data any) {
	logged := h.logs.logged(step)
	if !logged && !h.logs.needed(step) {
		return
	}
	sent, got := h.credentials.Hide(input, data)
	if logged {
		line.Input = h.draft.encode(sent.Value)
		line.Shown = h.draft.encode(got.Value)
	}
	// Masked data is kept even if nothing reads it, since the run may be resumed on a version that does.
	if line.Status.Ended() && (!logged || got.Changed) {
		line.Kept = h.draft.encode(data)
		line.Hidden = got.Found
	}

	// A secret that is only sent must not be copied out of the vault. A wait is the
	// exception: it keeps its key in the state, and shows it in the run's reason.
	if line.Status != Waiting {
		sent.Found = slices.DeleteFunc(sent.Found, h.credentials.Masker().HoldsShared)
	}
	h.credentials.Remember(sent.Found)
	h.credentials.Remember(got.Found)
	if h.credentials.Remembers() {
		h.totals.Remembers = true
	}
}
