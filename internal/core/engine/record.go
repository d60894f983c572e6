package engine

import (
	"strings"
	"unicode"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// maxSentence bounds a reason, which every listing of the run carries.
const maxSentence = 400

// verdict is what there is to record of a step.
type verdict struct {
	status        Status
	input, output any
	failure       *Failure
	blockedBy     string
	child         string
	winner        int
	staleRead     string
	// shut says that the step shuts its list, and behindGate that blockedBy has done so.
	shut, behindGate bool
	// heard says that the step's subject needs no Unwatch: its child has ended, or its callback has come.
	heard bool
}

// settle records the end of the branch's open step, and moves on to the next.
func (r *Run) settle(b *Branch, v verdict) {
	step := b.step()
	if r.state.Totals.ResumedAt > 0 {
		before := r.before(b.path())
		stands := r.stands(b, before, v)
		if b.Anew = b.Anew || !stands; stands && !before.Blocked {
			r.moveOn(b, before.Result)
			return
		}
	}
	if watch := b.Open.Watch; watch != nil {
		if watch.Subject.Kind == ChildSubject {
			v.child = watch.Subject.Key
		}
		if !v.heard {
			r.owe(Effect{Kind: Unwatch, Path: b.path(), Subject: watch.Subject})
		}
	}
	isLoop := b.Open.Lanes != nil && b.Open.Lanes.Loop != nil
	result, data := r.record(b, v)
	if step.Read && (!isLoop || v.status != Succeeded) {
		b.owner().remember(step.ID, data)
	}
	r.moveOn(b, result)
}

func (r *Run) moveOn(b *Branch, result Result) {
	r.note(b, b.step(), result)
	b.Open = nil
	if b.Position++; b.Position == len(b.steps) {
		b.Last = result
	}
	r.touch(b)
}

func (r *Run) note(b *Branch, step *workflow.Step, result Result) {
	if step.Watched {
		owner := b.owner()
		owner.note(step.ID, result)
		r.entry.Results = append(r.entry.Results, NotedResult{Branch: owner.ID, Step: step.ID, Result: result})
	}
}

// record adds a line to the history, and returns where it is and the step's output or error.
func (r *Run) record(b *Branch, v verdict) (Result, any) {
	step := b.step()
	record := Line{
		Path: b.path(), Status: v.status, At: r.now, Attempts: b.Open.Attempts,
		BlockedBy: v.blockedBy, Child: v.child, Winner: v.winner, Shut: v.shut, BehindGate: v.behindGate,
	}
	if v.status != Skipped {
		record.StartedAt = b.Open.StartedAt
	}
	if v.status.Ended() {
		record.Key, record.Heard = b.Open.keyAtEnd(), b.Open.heard
		record.StaleRead = v.staleRead
	}
	if b.Open.Lanes != nil && b.Open.Lanes.Loop != nil {
		loop := *b.Open.Lanes.Loop
		loop.items = nil
		record.Loop = &loop
	}
	data := v.output
	if f := v.failure; f != nil {
		record.Cause = &Cause{Code: f.Code, Transient: f.Transient, Status: f.Status}
		data = f.value()
	}
	r.logData(&record, step, v.input, data)

	r.entrySize += record.size()
	r.state.Totals.Bytes += record.size()
	r.entry.Lines, r.changed = append(r.entry.Lines, record), true
	return Result{Status: v.status, Blocked: v.blockedBy != "", Entry: r.state.Entries, Line: len(r.entry.Lines) - 1}, data
}

func (r *Run) encode(data any) []byte {
	if data == nil {
		return nil
	}
	encoded, err := value.Encode(data)
	_ = r.check(err)
	return encoded
}

// logged says whether the history keeps the step's data.
func (r *Run) logged(step *workflow.Step) bool {
	return r.env.Logs != workflow.LogsNever && (r.env.Logs != workflow.LogsTopLevel || step.Loops == 0)
}

// needed says whether anything can read the step's output or error.
func (r *Run) needed(step *workflow.Step) bool {
	if step.Read {
		return true
	}
	if step.Parent == nil {
		return r.env.Awaited && step == workflow.Last(r.env.Workflow.Steps)
	}
	loop, inLoop := step.Parent.Action.(*workflow.Loop)
	return inLoop && step == workflow.Last(loop.Steps) && r.needed(step.Parent)
}

// value is the failure as later steps and the history see it.
func (f *Failure) value() map[string]any {
	fields := map[string]any{"code": f.Code, "message": f.Message, "transient": f.Transient}
	if f.Status != 0 {
		fields["status"] = f.Status
	}
	if f.Body != nil {
		fields["body"] = f.Body
	}
	return fields
}

func (r *Run) fault(step *workflow.Step, f *Failure) *Fault {
	fault := &Fault{Step: step.ID, Code: f.Code, Reason: "Step " + step.ID + " failed with the error " + f.Code}
	if r.logged(step) {
		fault.Reason = r.sentence("Step " + step.ID + " " + f.Message)
	}
	return fault
}

// sentence makes text fit to be a reason: masked, on one line, and short.
func (r *Run) sentence(text string) string {
	text = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, r.Masker().Text(text))
	if len(text) > maxSentence {
		// The middle goes, since the failure of a child's child ends in its cause.
		text = strings.ToValidUTF8(text[:maxSentence/2]+" … "+text[len(text)-maxSentence/2:], "")
	}
	return text
}
