package engine

import (
	"errors"
	"fmt"
	"time"

	"bide/internal/core/workflow"
)

// latest keeps times within what RFC 3339 can write.
var latest = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

var (
	errTooLate    = errors.New("the time is after the year 9998")
	errNoCalendar = errors.New("does not exist")
)

// timeWaits runs the waits that only time can end: for, until and open.
type timeWaits struct {
	clock     *clock
	draft     *draft
	reader    *reader
	evaluator *evaluator
	settler   *settler
}

func waitsForTime(wait *workflow.Wait) bool {
	return wait.Kind == workflow.WaitFor || wait.Kind == workflow.WaitUntil || wait.Kind == workflow.WaitOpen
}

func (w *timeWaits) begin(b *Branch, wait *workflow.Wait) {
	end, err := w.firstEnd(b, wait)
	if err != nil {
		w.settler.failOnExpression(b, err)
		return
	}
	b.Open.WakeAt = end
	w.settler.park(b, verdict{input: map[string]any{"until": end.Format(time.RFC3339Nano)}})
}

// firstEnd returns when a wait that begins now ends. A change to its calendar can still move that.
func (w *timeWaits) firstEnd(b *Branch, wait *workflow.Wait) (time.Time, error) {
	if wait.Kind == workflow.WaitUntil {
		text, err := wait.Until.Get(w.evaluator.scope(b), "")
		if err != nil {
			return time.Time{}, err
		}
		return waitTarget(w.evaluator.scope(b), wait, text, w.clock.now)
	}
	length, err := wait.For.Get(w.evaluator.scope(b), 0)
	if err != nil {
		return time.Time{}, err
	}
	if wait.Calendar == "" {
		return w.clock.now.Add(length), nil
	}
	b.Open.OpenTime = length
	return w.endByCalendar(b, wait)
}

// endByCalendar returns when the wait ends by its calendar as that is now.
func (w *timeWaits) endByCalendar(b *Branch, wait *workflow.Wait) (time.Time, error) {
	days, err := w.reader.calendar(wait.Calendar)
	if err != nil {
		return time.Time{}, err
	}
	if days == nil {
		return time.Time{}, fmt.Errorf("calendar %s %w", wait.Calendar, errNoCalendar)
	}
	var end time.Time
	if wait.Kind == workflow.WaitOpen {
		end, err = days.OpensAt(w.clock.now)
	} else {
		end, err = days.Add(b.Open.StartedAt, b.Open.OpenTime)
	}
	return end.UTC(), err
}

// followCalendar brings the branch's wait forward, if it has one whose calendar has been opened meanwhile.
func (w *timeWaits) followCalendar(b *Branch) {
	if b.Open == nil || !b.Open.WakeAt.After(w.clock.now) {
		return
	}
	wait, isWait := b.step().Action.(*workflow.Wait)
	if !isWait || wait.Calendar == "" {
		return
	}
	end, err := w.endByCalendar(b, wait)
	if err == nil && end.Before(b.Open.WakeAt) {
		w.moveEnd(b, end)
	}
}

// timeCame ends the wait, unless a closure that was added to its calendar meanwhile puts that off.
func (w *timeWaits) timeCame(b *Branch, wait *workflow.Wait) {
	if wait.Calendar == "" {
		w.settler.endWait(b, nil)
		return
	}
	end, err := w.endByCalendar(b, wait)
	switch {
	case errors.Is(err, errNoCalendar):
		// A calendar can be deleted once only old versions use it, and then the time stands.
		w.settler.endWait(b, nil)
	case err != nil:
		w.settler.failOnExpression(b, err)
	case end.After(w.clock.now):
		w.moveEnd(b, end)
	default:
		w.settler.endWait(b, nil)
	}
}

func (w *timeWaits) moveEnd(b *Branch, end time.Time) {
	b.Open.WakeAt = end
	w.draft.touch(b)
}

// waitTarget returns the time that the text stands for in a wait, or notBefore if that is later.
func waitTarget(s *scope, wait *workflow.Wait, text string, notBefore time.Time) (time.Time, error) {
	target, err := wait.Target(s, text)
	switch {
	case err != nil:
		return time.Time{}, err
	case !target.Before(latest):
		return time.Time{}, errTooLate
	case target.Before(notBefore):
		return notBefore, nil
	}
	return target, nil
}
