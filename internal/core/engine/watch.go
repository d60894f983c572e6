package engine

import (
	"fmt"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// Poke tells the step at path, if it still waits, that its subject has news.
func (r *Run) Poke(path string) {
	if b := r.at(path); b != nil && b.Open.Watch != nil {
		b.Open.Watch.Look = true
		r.touch(b)
	}
}

// look asks for news. A wait does so at its time too, since a poke may be late, and the store is the truth.
func (r *Run) look(b *Branch) *StoreOp {
	watch := b.Open.Watch
	cutoff := r.cutoff(b)
	return &StoreOp{Path: b.path(), branch: b, Look: &LookOp{
		Subject: watch.Subject, First: !watch.Subscribed, Seen: watch.Seen,
		Timeout: watch.Deadline, Cutoff: cutoff, Last: r.reached(cutoff),
	}}
}

func (r *Run) reached(t time.Time) bool { return !t.IsZero() && !t.After(r.now) }

// cutoff returns when the wait times out or expires, whichever is first.
func (r *Run) cutoff(b *Branch) time.Time {
	return times.Earliest(b.Open.Watch.Deadline, r.expiry(b))
}

func (r *Run) expiry(b *Branch) time.Time {
	if since := b.Open.Watch.IdleSince; r.env.ExpireWaitingAfter > 0 && !since.IsZero() {
		return since.Add(r.env.ExpireWaitingAfter)
	}
	return time.Time{}
}

// consider takes what a look found, and ends the wait if that or the time says so.
func (r *Run) consider(b *Branch, found OpResult) {
	watch := b.Open.Watch
	first := !watch.Subscribed
	watch.Subscribed, watch.Look = true, found.More
	r.touch(b)
	wait, isWait := b.step().Action.(*workflow.Wait)
	switch {
	case !isWait && !found.Arrived:
	case !isWait && found.Failure != nil:
		r.failWith(b, r.fault(b.step(), found.Failure), verdict{status: Failed, failure: found.Failure, heard: true})
	case !isWait:
		r.settle(b, verdict{status: Succeeded, output: found.Output, heard: true})
	case found.Arrived:
		r.endWait(b, false, found.Output.(map[string]any))
	case watch.Subject.Kind == RecordSubject && r.considerRecord(b, wait, found, first):
	case found.More:
	case r.reached(watch.Deadline) && r.cutoff(b).Equal(watch.Deadline):
		r.timeOut(b, wait)
	case r.reached(r.expiry(b)):
		r.finish(Cancelled, &Fault{Step: b.step().ID, Code: "expired", Reason: r.sentence(fmt.Sprintf(
			"Step %s had waited %s for %s, which is as long as expire_waiting_after allows",
			b.step().ID, times.FormatDuration(r.env.ExpireWaitingAfter), r.describe(b)))}, nil)
	}
}

// considerRecord goes through a record's versions in order, so that a late worker decides as a prompt one would have.
func (r *Run) considerRecord(b *Branch, wait *workflow.Wait, found OpResult, first bool) (ended bool) {
	for _, version := range found.Versions {
		if first {
			version.At = b.Open.StartedAt
		}
		if cutoff := r.cutoff(b); !cutoff.IsZero() && version.At.After(cutoff) || r.dateCame(b, version.At) {
			break
		}
		b.Open.Watch.Seen = version.ID
		switch {
		case version.Fields == nil:
			r.fail(b, nil, &Failure{Code: "record_deleted", Message: "waited for " + r.describe(b) + ", which was deleted"})
			return true
		case wait.Kind == workflow.WaitDate:
			r.moveDate(b, wait, version)
		case r.satisfies(b, wait, version.Fields):
			r.endWait(b, false, map[string]any{"record": version.Fields})
			return true
		}
	}
	passedOver := len(found.Versions) > 0 && b.Open.Watch.Seen != found.Versions[len(found.Versions)-1].ID
	if found.More && !passedOver {
		return false
	}
	if r.dateCame(b, r.now) {
		r.endWait(b, false, map[string]any{"record": found.Current})
		return true
	}
	if found.More { // the rest came too late to count
		r.consider(b, OpResult{})
		return true
	}
	return false
}

// dateCame says whether, by then, a wait on a date field was over.
func (r *Run) dateCame(b *Branch, by time.Time) bool {
	date, deadline := b.Open.WakeAt, b.Open.Watch.Deadline
	return !date.IsZero() && !date.After(by) && !date.After(r.now) && (deadline.IsZero() || !date.After(deadline))
}

func (r *Run) satisfies(b *Branch, wait *workflow.Wait, fields map[string]any) bool {
	s := r.scope(b)
	s.record = fields
	holds, err := wait.When.Holds(s)
	switch b.Open.Note = ""; {
	case err != nil && r.logged(b.step()):
		b.Open.Note = r.sentence("its condition cannot be evaluated: " + err.Error())
	case err != nil:
		b.Open.Note = "its condition cannot be evaluated"
	}
	return holds && err == nil
}

func (r *Run) moveDate(b *Branch, wait *workflow.Wait, version RecordVersion) {
	open := b.Open
	name, _ := wait.Date.Get(r.scope(b), "")
	content := fieldOf(version.Fields, name)
	text, _ := content.(string)
	if value.IsNumber(content) {
		text, _ = value.Text(content) // one too long to write is no time either
	}
	target, err := r.target(b, wait, text, version.At)
	if open.WakeAt, open.Note = target, ""; err == nil {
		open.Watch.IdleSince = time.Time{}
		return
	}
	if open.Watch.IdleSince.IsZero() {
		open.Watch.IdleSince = version.At
	}
	switch {
	case content == nil || content == "":
		open.Note = "its field " + name + " is empty"
	case text != "" && r.logged(b.step()):
		open.Note = "its field " + name + " is not a time: " + err.Error()
	default:
		open.Note = "its field " + name + " is not a time"
	}
	open.Note = r.sentence(open.Note)
}

// fieldOf reads a field by its name, or else by a path with dots.
func fieldOf(fields map[string]any, name string) any {
	if content, ok := fields[name]; ok {
		return content
	}
	head, rest, _ := strings.Cut(name, ".")
	if inner, ok := fields[head].(map[string]any); ok {
		return fieldOf(inner, rest)
	}
	return nil
}

// Changed says whether one of the named fields, or with none any field, differs between two versions of a record.
func Changed(old, current map[string]any, names []string) bool {
	for _, name := range names {
		if !value.Equal(fieldOf(old, name), fieldOf(current, name)) {
			return true
		}
	}
	return len(names) == 0 && !value.Equal(old, current)
}

// describe names what the step waits for. Keys are data, so they appear only where it is logged.
func (r *Run) describe(b *Branch) string {
	subject, logged := b.Open.Watch.Subject, r.logged(b.step())
	switch {
	case subject.Kind == ChildSubject:
		return "run " + subject.Key + " of " + subject.Name
	case subject.Kind == CallbackSubject:
		return "the callback " + subject.Name
	case subject.Kind == RecordSubject && logged:
		return "record " + subject.Name + "/" + subject.Key
	case subject.Kind == RecordSubject:
		return "a record"
	case !logged:
		return "an event"
	case subject.Key != "":
		return "the event " + subject.Name + " with key " + subject.Key
	}
	return "the event " + subject.Name
}
