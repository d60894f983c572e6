package engine

import (
	"strings"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// recordWaits decides the waits on a record: those for a condition, and those for the date in a field.
type recordWaits struct {
	clock     *clock
	evaluator *evaluator
	schedule  *schedule
	logs      *logPolicy
	wording   *wording
	settler   *settler
}

// checkDateFields returns what is wrong with a date wait's own fields, which no change to the record could mend.
func (w *recordWaits) checkDateFields(b *Branch, wait *workflow.Wait) error {
	if _, err := wait.Date.Get(w.evaluator.scope(b), ""); err != nil {
		return err
	}
	_, err := wait.Target(w.evaluator.scope(b), w.clock.now.Format(time.RFC3339))
	return err
}

// takeVersions goes through a record's versions in order, so that a late worker decides as a prompt one would have.
func (w *recordWaits) takeVersions(b *Branch, wait *workflow.Wait, look *LookOp, news OpResult) (ended bool) {
	watch := b.Open.Watch
	for _, version := range news.Versions {
		if look.First {
			// The first look gives the record as it is, which counts from when the wait began.
			version.At = b.Open.StartedAt
		}
		if w.cameTooLate(b, version) {
			// So did all that follow, and they need not be read.
			watch.Look = false
			break
		}
		watch.Seen = version.ID
		if w.takeVersion(b, wait, version) {
			return true
		}
	}
	// A version that is still to be read may have moved the date.
	if watch.Look || !w.dateCame(b, w.clock.now) {
		return false
	}
	w.settler.endWait(b, map[string]any{"record": news.Current})
	return true
}

func (w *recordWaits) takeVersion(b *Branch, wait *workflow.Wait, version RecordVersion) (ended bool) {
	switch {
	case version.Fields == nil:
		message := "waited for " + w.wording.subject(b) + ", which was deleted"
		w.settler.fail(b, nil, &Failure{Code: "record_deleted", Message: message})
		return true
	case wait.Kind == workflow.WaitDate:
		w.moveDate(b, wait, version)
	case w.satisfies(b, wait, version.Fields):
		w.settler.endWait(b, map[string]any{"record": version.Fields})
		return true
	}
	return false
}

// cameTooLate says whether the wait was over when the version was written.
func (w *recordWaits) cameTooLate(b *Branch, version RecordVersion) bool {
	cutoff := w.schedule.cutoff(b.Open.Watch)
	afterCutoff := !cutoff.IsZero() && version.At.After(cutoff)
	return afterCutoff || w.dateCame(b, version.At)
}

// dateCame says whether, by then, a wait on a date field was over.
func (w *recordWaits) dateCame(b *Branch, by time.Time) bool {
	date := b.Open.WakeAt
	deadline := b.Open.Watch.Deadline
	timesOutFirst := !deadline.IsZero() && date.After(deadline)
	return w.clock.reached(date) && !date.After(by) && !timesOutFirst
}

// satisfies evaluates the wait's condition. One that cannot be evaluated does not hold, and the step's note says why.
func (w *recordWaits) satisfies(b *Branch, wait *workflow.Wait, fields map[string]any) bool {
	s := w.evaluator.scope(b)
	s.record = fields
	holds, err := wait.When.Holds(s)
	if err == nil {
		b.Open.Note = ""
		return holds
	}
	b.Open.Note = "its condition cannot be evaluated"
	if w.logs.logged(b.step()) {
		b.Open.Note = w.wording.sentence(b.Open.Note + ": " + err.Error())
	}
	return false
}

// moveDate makes the wait end at the date in this version. If there is none, the wait is idle until a later version has one.
func (w *recordWaits) moveDate(b *Branch, wait *workflow.Wait, version RecordVersion) {
	open := b.Open
	name, _ := wait.Date.Get(w.evaluator.scope(b), "") // checkDateFields has seen to the error.
	content := fieldOf(version.Fields, name)
	text := dateText(content)
	date, err := waitTarget(w.evaluator.scope(b), wait, text, version.At)
	open.WakeAt = date
	if err == nil {
		open.Note = ""
		open.Watch.IdleSince = time.Time{}
		return
	}

	if open.Watch.IdleSince.IsZero() {
		open.Watch.IdleSince = version.At
	}
	problem := "is not a time"
	if content == nil || content == "" {
		problem = "is empty"
	} else if text != "" && w.logs.logged(b.step()) {
		problem += ": " + err.Error()
	}
	open.Note = w.wording.sentence("its field " + name + " " + problem)
}

// dateText returns a field's content as text that may be a time, or "".
func dateText(content any) string {
	if value.IsNumber(content) {
		text, _ := value.Text(content) // A number that is too long to write is no time either.
		return text
	}
	text, _ := content.(string)
	return text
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
	if len(names) == 0 {
		return !value.Equal(old, current)
	}
	for _, name := range names {
		if !value.Equal(fieldOf(old, name), fieldOf(current, name)) {
			return true
		}
	}
	return false
}
