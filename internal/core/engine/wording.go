package engine

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"bide/internal/base/times"
	"bide/internal/core/engine/credentials"
	"bide/internal/core/workflow"
)

// maxSentence bounds a reason, which every listing of the run carries.
const maxSentence = 400

// wording writes the reasons that users read. They hold no credential, and no data that the log level leaves out.
type wording struct {
	workflow    *workflow.Workflow
	clock       *clock
	logs        *logPolicy
	credentials *credentials.Tracker
}

// sentence makes text fit to be a reason: masked, on one line, and short.
func (w *wording) sentence(text string) string {
	text = w.credentials.Masker().Text(text)
	text = strings.Map(spaceForControl, text)
	if len(text) <= maxSentence {
		return text
	}
	// The middle goes, since the failure of a child's child ends in its cause.
	head := text[:maxSentence/2]
	tail := text[len(text)-maxSentence/2:]
	return strings.ToValidUTF8(head+" … "+tail, "")
}

func spaceForControl(c rune) rune {
	if unicode.IsControl(c) {
		return ' '
	}
	return c
}

// fault explains a step's failure.
func (w *wording) fault(step *workflow.Step, failure *Failure) *Fault {
	fault := &Fault{Step: step.ID, Code: failure.Code}
	if w.logs.logged(step) {
		fault.Reason = w.sentence("Step " + step.ID + " " + failure.Message)
	} else {
		fault.Reason = "Step " + step.ID + " failed with the error " + failure.Code
	}
	return fault
}

// namingGate returns the fault with a reason that names the shut gate too. The gate may be nil.
func (w *wording) namingGate(fault *Fault, shut *Shut) *Fault {
	if shut == nil || shut.Gate == fault.Step {
		return fault
	}
	named := *fault
	named.Reason = w.sentence(fault.Reason + "; the run did not go past step " + shut.Gate)
	return &named
}

// whyParked says what the branch's parked step is waiting for.
func (w *wording) whyParked(b *Branch) string {
	open := b.Open
	switch {
	case open.Status == Suspended:
		return w.sentence(fmt.Sprintf("%s; attempt %d is due %s", open.Note, open.Attempts+1, w.time(open.WakeAt)))
	case open.Watch == nil:
		return w.sentence(fmt.Sprintf("Step %s waits until %s", b.step().ID, w.time(open.WakeAt)))
	}
	return w.sentence(w.whyWatching(b))
}

func (w *wording) whyWatching(b *Branch) string {
	open := b.Open
	var reason string
	if open.WakeAt.IsZero() {
		reason = fmt.Sprintf("Step %s waits for %s", b.step().ID, w.subject(b))
	} else {
		reason = fmt.Sprintf("Step %s waits until %s, by the date in %s", b.step().ID, w.time(open.WakeAt), w.subject(b))
	}
	if open.Note != "" {
		reason += ", but " + open.Note
	}
	if times.Sooner(open.Watch.Deadline, open.WakeAt) {
		reason += "; it times out " + w.time(open.Watch.Deadline)
	}
	return reason
}

func (w *wording) time(t time.Time) string {
	return times.FormatTimeFrom(t, w.clock.now, w.workflow.Zone)
}

// subject names what the branch's step watches. Keys are data, so they appear only where the step is logged.
func (w *wording) subject(b *Branch) string {
	subject := b.Open.Watch.Subject
	logged := w.logs.logged(b.step())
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
