package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// A buffer lies between these two, so that a backlog arrives spread out.
const (
	shortestBuffer = time.Minute
	longestBuffer  = time.Hour
)

// lateWake is how late the end of a hold can be acted on, on AWS. A buffer ends so long before its calendar closes again.
const lateWake = 2 * time.Minute

// askAgainAfter is how long a run is held before a calendar that could not answer is asked again.
const askAgainAfter = 5 * time.Minute

// closure is the time for which a delayed start holds runs. Until is zero if it holds none now.
type closure struct {
	until time.Time
	// closesAgain, unless zero, ends the opening that follows, so soon that a buffer could miss it.
	closesAgain time.Time
	// trouble says why its calendar gives no answer. To run in a holiday would be worse than to wait.
	trouble string
}

func (s *Service) closure(ctx context.Context, delay *workflow.DelayedStart, at time.Time) (closure, error) {
	if delay == nil || delay.Calendar == "" {
		if until, active := delay.HoldsUntil(at); active {
			return closure{until: until.UTC()}, nil
		}
		return closure{}, nil
	}
	days, err := s.CompiledCalendar(ctx, delay.Calendar)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return closure{}, err
	}
	opens := at
	if err == nil {
		opens, err = days.OpensAt(at)
	}
	var next []times.Period
	if err == nil && delay.Buffer && opens.After(at) {
		next, err = days.Closed(opens, opens.Add(longestBuffer+lateWake))
	}
	if err != nil {
		return closure{until: at.Add(askAgainAfter), trouble: err.Error()}, nil //nolint:nilerr // it becomes the run's reason
	}
	var closed closure
	if opens.After(at) {
		closed.until = opens.UTC()
	}
	if len(next) > 0 {
		closed.closesAgain = next[0].Start
	}
	return closed, nil
}

// buffer draws the time from the closure's end to a run's start. An opening that is too short for one has none.
func (c closure) buffer(chance *chance) time.Duration {
	longest := longestBuffer
	if !c.closesAgain.IsZero() {
		longest = c.closesAgain.Sub(c.until) - lateWake
	}
	if longest < shortestBuffer {
		return 0
	}
	return shortestBuffer + time.Duration(chance.fraction()*float64(longest-shortestBuffer)).Round(time.Second)
}

// delay applies a delayed start, which may be nil.
func (g gate) delay(ctx context.Context, delay *workflow.DelayedStart) (bool, error) {
	closed, err := g.service.closure(ctx, delay, g.now)
	if err != nil || closed.until.IsZero() {
		return err == nil, err
	}
	return g.holdFor(delay, closed), nil
}

func (g gate) holdFor(delay *workflow.DelayedStart, closed closure) bool {
	hold := ledger.Hold{Until: closed.until, ByCalendar: delay.Calendar != ""}
	if closed.trouble != "" {
		return g.hold(hold, fmt.Sprintf("Held by %s, since %s", delay.Name, closed.trouble))
	}
	if delay.Buffer {
		hold.Until = hold.Until.Add(closed.buffer(g.service.chance))
	}
	return g.hold(hold, fmt.Sprintf("Held by %s until %s", delay.Name, g.format(hold.Until)))
}

func (g gate) hold(hold ledger.Hold, reason string) bool {
	hold.Decisions, g.run.Hold = g.definition.Forgotten+len(g.definition.Decisions), &hold
	g.batch.set(ledger.Put(ledger.HeldKey(g.run.Workflow, g.run.ID), &ledger.Nothing{}))
	g.batch.held = append(g.batch.held, g.run)
	return g.park(engine.Held, reason, hold.Until, wake.Held)
}

func (b *batch) unhold(run *ledger.Run) {
	if run.Hold != nil {
		run.Hold = nil
		b.set(store.Delete(ledger.HeldKey(run.Workflow, run.ID)))
	}
}

// checkHold says whether a held run's time has come, or a choice has released it.
func (g gate) checkHold(ctx context.Context) (bool, error) {
	run, hold := g.run, g.run.Hold
	switch decision := g.definition.decisionFor(hold); {
	case decision.Choice == ledger.Never:
		run.Cancel = "Cancelled while it was held: " + occasions[decision.On] + ", with the choice never"
		return false, nil
	case decision.Choice == ledger.RunNow:
		// The end of a pause is not that of a holiday.
		if decision.On != ledger.Unpaused {
			run.Stage = max(run.Stage, ledger.AtPace)
		}
	case hold.Until.IsZero() || hold.Until.After(g.now):
		return g.park(engine.Held, run.Reason, hold.Until, wake.Held), nil
	case hold.ByCalendar:
		if delay := g.definition.current.Settings.DelayedStart; delay != nil && delay.Calendar != "" {
			if open, err := g.delay(ctx, delay); !open {
				return false, err
			}
		}
	}
	g.batch.unhold(run)
	return true, nil
}

// recheckHold covers a choice that was made while the run was being held, and whose job has passed its place.
func (s *Service) recheckHold(ctx context.Context, run *ledger.Run) {
	d, err := s.lookUp(ctx, run.Workflow)
	if err == nil && run.Hold != nil && d.decisionFor(run.Hold).Choice != "" {
		err = s.wakeRuns(ctx, []poke{{run: run.ID}}, nil)
	}
	if err != nil {
		s.log.WarnContext(ctx, "a held run could not be checked again; it will be at its release", "run", run.ID, "error", err)
	}
}

// Release lets a held run go on now.
func (s *Service) Release(ctx context.Context, id string) error { return s.release(ctx, id, "") }

func (s *Service) release(ctx context.Context, id, job string) error {
	return s.update(ctx, func(b *batch) error {
		run, err := s.findRun(ctx, id)
		if err != nil {
			return err
		}
		if run.Hold == nil {
			return errorf(ErrRefused, "run %s is %s; only a held run can be released", run.ID, run.Status)
		}
		b.unhold(run)
		run.Status, run.Reason, run.WakeAt, run.Stage = engine.Queued, "", time.Time{}, ledger.AtPace
		run.ReleasedBy = job
		b.wakeRun(run, s.now())
		s.audit(ctx, b, "run.release", run.ID, "")
		return nil
	})
}
