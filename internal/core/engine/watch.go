package engine

import (
	"fmt"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

const waitTimeoutCode = "wait_timeout"

// watches runs the steps that wait for news: of an event, a callback, a record or a child.
// NoteNews is only a hint. The news itself comes from a LookOp, since the store is the truth.
type watches struct {
	workflow    *workflow.Workflow
	clock       *clock
	draft       *draft
	past        *past
	evaluator   *evaluator
	schedule    *schedule
	wording     *wording
	settler     *settler
	recordWaits *recordWaits
}

// begin parks a wait for an event, a callback or a record. Its first look is due at once.
func (w *watches) begin(b *Branch, wait *workflow.Wait) {
	s := w.evaluator.scope(b)
	subject, input, err := w.subjectOf(s, b, wait)
	if err != nil {
		w.settler.failOnExpression(b, err)
		return
	}
	watch := &Watch{Subject: subject, Look: true, IdleSince: w.clock.now}
	// A wait on a record has no timeout unless it sets one.
	if wait.Timeout != nil || subject.Kind != RecordSubject {
		timeout, err := wait.Timeout.Get(s, w.workflow.Settings.MaxWait)
		if err != nil {
			w.settler.failOnExpression(b, err)
			return
		}
		watch.Deadline = w.clock.now.Add(timeout)
		input["timeout"] = times.FormatDuration(timeout)
	}
	b.Open.Watch = watch
	w.settler.park(b, verdict{input: input})
	// News that came late must not undo what was done about a timeout. But whoever resumes the failed wait asks for a fresh one.
	if w.past.precedent(b, b.step()).TimedOut && w.past.of(b).Status != Failed {
		w.timeOut(b, wait)
	}
}

// subjectOf returns what a wait watches, and that as the history shows it.
func (w *watches) subjectOf(s *scope, b *Branch, wait *workflow.Wait) (Subject, map[string]any, error) {
	switch wait.Kind {
	case workflow.WaitEvent:
		name, err := wait.Event.Get(s, "")
		if err != nil {
			return Subject{}, nil, err
		}
		key, err := wait.Key.Get(s, "")
		return Subject{Kind: EventSubject, Name: name, Key: key}, map[string]any{"event": name, "key": key}, err
	case workflow.WaitCallback:
		return Subject{Kind: CallbackSubject, Name: wait.Callback}, map[string]any{"callback": wait.Callback}, nil
	}
	key, err := wait.Record.Get(s, workflow.RecordKey{})
	if err == nil && wait.Kind == workflow.WaitDate {
		err = w.recordWaits.checkDateFields(b, wait)
	}
	return Subject{Kind: RecordSubject, Name: key.Type, Key: key.ID}, map[string]any{"record": key.String()}, err
}

// noteNews makes the branch's open step look again, if it watches anything.
func (w *watches) noteNews(b *Branch) {
	if b.Open.Watch != nil {
		b.Open.Watch.Look = true
		w.draft.touch(b)
	}
}

// look asks for news. A wait does so at its timeout too, since word of it may be late or lost.
func (w *watches) look(b *Branch) *StoreOp {
	watch := b.Open.Watch
	cutoff := w.schedule.cutoff(watch)
	return &StoreOp{Path: b.path(), branch: b, step: b.Open, Look: &LookOp{
		Subject: watch.Subject,
		First:   !watch.Subscribed,
		Seen:    watch.Seen,
		Timeout: watch.Deadline,
		Cutoff:  cutoff,
		Last:    w.clock.reached(cutoff),
	}}
}

// takeNews takes what a look found, and ends the step if that or the time says so.
func (w *watches) takeNews(b *Branch, look *LookOp, news OpResult) {
	watch := b.Open.Watch
	watch.Subscribed = true
	watch.Look = news.More
	b.Open.heard = news.Heard
	w.draft.touch(b)

	wait, isWait := b.step().Action.(*workflow.Wait)
	if !isWait {
		w.takeNewsOfChild(b, news)
		return
	}
	if news.Arrived {
		w.settler.endWait(b, news.Output.(map[string]any))
		return
	}
	if watch.Subject.Kind == RecordSubject {
		if ended := w.recordWaits.takeVersions(b, wait, look, news); ended {
			return
		}
	}
	// News that is still to be read may have come in time.
	if !watch.Look {
		w.endIfOverdue(b, wait)
	}
}

func (w *watches) takeNewsOfChild(b *Branch, news OpResult) {
	if !news.Arrived {
		return
	}
	if news.Failure != nil {
		w.settler.failWith(b, verdict{failure: news.Failure, subjectClosed: true})
		return
	}
	w.settler.settle(b, verdict{status: Succeeded, output: news.Output, subjectClosed: true})
}

func (w *watches) endIfOverdue(b *Branch, wait *workflow.Wait) {
	watch := b.Open.Watch
	cutoff := w.schedule.cutoff(watch)
	if !w.clock.reached(cutoff) {
		return
	}
	if cutoff.Equal(watch.Deadline) {
		w.timeOut(b, wait)
	} else {
		w.expire(b)
	}
}

// timeOut ends the whole run, unless the wait lets it go on, or is optional or lies in a container that is.
func (w *watches) timeOut(b *Branch, wait *workflow.Wait) {
	w.settler.resetDepth(b)
	if wait.ContinueOnTimeout {
		w.settler.settle(b, verdict{status: Succeeded, output: map[string]any{"timed_out": true}, timedOut: true})
		return
	}
	step := b.step()
	length := times.FormatDuration(b.Open.Watch.Deadline.Sub(b.Open.StartedAt))
	failure := &Failure{Code: waitTimeoutCode, Message: "timed out after waiting " + length + " for " + w.wording.subject(b)}
	if step.Optional || b.optionalAround() != nil {
		w.settler.fail(b, nil, failure)
		return
	}
	fault := &Fault{Step: step.ID, Code: failure.Code, Reason: w.wording.sentence("Step " + step.ID + " " + failure.Message)}
	w.settler.settle(b, verdict{status: Failed, failure: failure})
	w.settler.finishFrom(b, TimedOut, fault)
}

func (w *watches) expire(b *Branch) {
	id := b.step().ID
	reason := fmt.Sprintf("Step %s had waited %s for %s, which is as long as expire_waiting_after allows",
		id, times.FormatDuration(w.schedule.expireAfter), w.wording.subject(b))
	w.settler.finish(Cancelled, &Fault{Step: id, Code: "expired", Reason: w.wording.sentence(reason)})
}
