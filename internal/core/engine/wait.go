package engine

import (
	"errors"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// depthReset is how long a wait must last to end a chain of runs that cause runs.
const depthReset = time.Hour

// latest keeps times within what RFC 3339 can write.
var latest = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

var errTooLate = errors.New("the time is after the year 9998")

func (r *Run) beginWait(b *Branch, wait *workflow.Wait) {
	var input map[string]any
	var err error
	if wait.Kind == workflow.WaitFor || wait.Kind == workflow.WaitUntil || wait.Kind == workflow.WaitOpen {
		b.Open.WakeAt, err = r.waitTime(b, wait)
		input = map[string]any{"until": b.Open.WakeAt.Format(time.RFC3339Nano)}
	} else {
		input, err = r.watch(b, wait)
	}
	if !r.failedOn(b, err) {
		r.park(b, verdict{input: input})
	}
}

func (r *Run) park(b *Branch, v verdict) {
	v.status, b.Open.Status = Waiting, Waiting
	r.record(b, v)
	r.touch(b)
}

func (r *Run) waitTime(b *Branch, wait *workflow.Wait) (time.Time, error) {
	if wait.Kind != workflow.WaitUntil {
		length, err := wait.For.Get(r.scope(b), 0)
		if err != nil || wait.Calendar == "" {
			return r.now.Add(length), err
		}
		b.Open.OpenTime = length
		return r.calendarTime(b, wait)
	}
	text, err := wait.Until.Get(r.scope(b), "")
	if err != nil {
		return time.Time{}, err
	}
	return r.target(b, wait, text, r.now)
}

var errNoCalendar = errors.New("does not exist")

func (r *Run) calendarTime(b *Branch, wait *workflow.Wait) (end time.Time, err error) {
	days, err := r.env.Archive.Calendar(wait.Calendar)
	switch {
	case r.check(err) != nil:
	case days == nil:
		err = fmt.Errorf("calendar %s %w", wait.Calendar, errNoCalendar)
	case wait.Kind == workflow.WaitOpen:
		end, err = days.OpensAt(r.now)
	default:
		end, err = days.Add(b.Open.StartedAt, b.Open.OpenTime)
	}
	return end.UTC(), err
}

// FollowCalendars brings forward each wait whose calendar has been opened meanwhile, as when a freeze is lifted early.
func (r *Run) FollowCalendars() {
	for _, b := range r.state.Branches {
		if b.Open == nil || !b.Open.WakeAt.After(r.now) {
			continue
		}
		if wait, ok := b.step().Action.(*workflow.Wait); ok && wait.Calendar != "" {
			if end, err := r.calendarTime(b, wait); err == nil && end.Before(b.Open.WakeAt) {
				b.Open.WakeAt = end
				r.touch(b)
			}
		}
	}
}

// timeCame ends a wait for a time, unless a closure that was added to its calendar meanwhile puts that off.
func (r *Run) timeCame(b *Branch, wait *workflow.Wait) {
	if wait.Calendar != "" {
		// A calendar can be deleted once only old versions use it, and then the time stands.
		end, err := r.calendarTime(b, wait)
		if !errors.Is(err, errNoCalendar) && r.failedOn(b, err) {
			return
		}
		if end.After(r.now) {
			b.Open.WakeAt = end
			r.touch(b)
			return
		}
	}
	r.endWait(b, false, nil)
}

// target returns the time that the text stands for, or since if that is later.
func (r *Run) target(b *Branch, wait *workflow.Wait, text string, since time.Time) (time.Time, error) {
	target, err := wait.Target(r.scope(b), text)
	if err == nil && !target.Before(latest) {
		err = errTooLate
	}
	if err != nil {
		return time.Time{}, err
	}
	if target.Before(since) {
		return since, nil
	}
	return target, nil
}

// watch sets up a wait for a record, an event or a callback, and returns its input.
func (r *Run) watch(b *Branch, wait *workflow.Wait) (map[string]any, error) {
	s, watch := r.scope(b), &Watch{Look: true, IdleSince: r.now}
	timeout := r.env.Workflow.Settings.MaxWait
	var input map[string]any
	var err error
	switch wait.Kind {
	case workflow.WaitEvent:
		watch.Subject.Kind = EventSubject
		if watch.Subject.Name, err = wait.Event.Get(s, ""); err == nil {
			watch.Subject.Key, err = wait.Key.Get(s, "")
		}
		input = map[string]any{"event": watch.Subject.Name, "key": watch.Subject.Key}
	case workflow.WaitCallback:
		watch.Subject = Subject{Kind: CallbackSubject, Name: wait.Callback}
		input = map[string]any{"callback": wait.Callback}
	default:
		var key workflow.RecordKey
		if key, err = wait.Record.Get(s, key); err == nil && wait.Kind == workflow.WaitDate {
			err = r.checkDateWait(b, wait)
		}
		watch.Subject = Subject{Kind: RecordSubject, Name: key.Type, Key: key.ID}
		input = map[string]any{"record": key.String()}
	}
	if err != nil {
		return nil, err
	}
	if wait.Timeout != nil || watch.Subject.Kind != RecordSubject {
		if timeout, err = wait.Timeout.Get(s, timeout); err != nil {
			return nil, err
		}
		watch.Deadline, input["timeout"] = r.now.Add(timeout), times.FormatDuration(timeout)
	}
	b.Open.Watch = watch
	return input, nil
}

// checkDateWait fails a wait whose own fields are wrong, which no change to the record could mend.
func (r *Run) checkDateWait(b *Branch, wait *workflow.Wait) error {
	if _, err := wait.Date.Get(r.scope(b), ""); err != nil {
		return err
	}
	_, err := wait.Target(r.scope(b), r.now.Format(time.RFC3339))
	return err
}

// endWait ends a wait that got what it waited for, or whose timeout lets the run go on.
func (r *Run) endWait(b *Branch, timedOut bool, output map[string]any) {
	if output == nil {
		output = map[string]any{}
	}
	output["timed_out"] = timedOut
	r.resetDepth(b)
	heard := !timedOut && b.Open.Watch != nil && b.Open.Watch.Subject.Kind == CallbackSubject
	r.settle(b, verdict{status: Succeeded, output: output, heard: heard})
}

func (r *Run) resetDepth(b *Branch) {
	if r.now.Sub(b.Open.StartedAt) >= depthReset {
		r.state.Totals.Depth = 0
	}
}

func (r *Run) timeOut(b *Branch, wait *workflow.Wait) {
	if wait.ContinueOnTimeout {
		r.endWait(b, true, nil)
		return
	}
	r.resetDepth(b)
	length := times.FormatDuration(b.Open.Watch.Deadline.Sub(b.Open.StartedAt))
	failure := &Failure{Code: "wait_timeout", Message: "timed out after waiting " + length + " for " + r.describe(b)}
	if b.step().Optional || b.insideOptional() {
		r.fail(b, nil, failure)
		return
	}
	fault := &Fault{Step: b.step().ID, Code: failure.Code, Reason: r.sentence("Step " + b.step().ID + " " + failure.Message)}
	r.settle(b, verdict{status: Failed, failure: failure})
	r.finish(TimedOut, fault, b)
}

func (b *Branch) insideOptional() bool {
	return b.parent != nil && (b.parent.step().Optional || b.parent.insideOptional())
}
