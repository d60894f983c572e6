package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// ticking returns the workflow's schedule if it is to tick, or nil.
func (d *definition) ticking() *workflow.Schedule {
	if !d.Exists() || d.Disabled {
		return nil
	}
	return d.current.Trigger.Schedule
}

// reschedule follows a change to a workflow that had been ticking on old, or not at all.
// The new schedule's times before the change are not missed.
func (s *Service) reschedule(ctx context.Context, b *batch, d *definition, old *workflow.Schedule) error {
	current, key, now := d.ticking(), ledger.ScheduleKey(d.name), s.now()
	if current.SameTimes(old) {
		return nil
	}
	state, version, err := ledger.Get[ledger.Schedule](ctx, s.store, key)
	if err != nil {
		return err
	}
	if state.Timer.At.After(now) {
		b.disarms = append(b.disarms, tickWake(d.name, state.Timer))
	} else if old != nil && current != nil {
		// The old schedule owes a tick whose wake is late. It runs first, and the change starts over.
		return cmp.Or(s.tick(ctx, readyWake(key, now)), store.ErrConflict)
	}
	if current == nil {
		b.add(store.Delete(key).If(version))
		return nil
	}
	state.After, state.Anchor = now, now.Truncate(time.Minute)
	b.armTick(d, state, version)
	return nil
}

func tickWake(name string, t ledger.Timer) wake.Wake {
	return wake.Wake{Key: ledger.ScheduleKey(name), At: t.At, Cause: t.Cause, Generation: t.Generation, Workflow: name}
}

// armTick arms the next time whatever the calendar says of it, since that may change before then.
func (b *batch) armTick(d *definition, state *ledger.Schedule, version store.Version) {
	state.Timer = ledger.Timer{At: d.ticking().Next(state.After, state.Anchor), Cause: wake.Tick, Generation: state.Timer.Generation + 1}
	b.addTimed(ledger.Put(ledger.ScheduleKey(d.name), state).If(version), state.Timer)
	b.arms = append(b.arms, tickWake(d.name, state.Timer))
}

// idleSchedule deals with a schedule that is due while its workflow has none. If that is only because of a change between the two reads, the commit fails.
func (b *batch) idleSchedule(d *definition, state *ledger.Schedule, version store.Version, now time.Time) {
	key := ledger.ScheduleKey(d.name)
	if !d.Exists() || d.Disabled || d.current.Flaw == "" {
		// It was left behind by a version whose trigger could not be read.
		b.add(store.Delete(key).If(version), store.Check(ledger.AnyCopy(ledger.WorkflowKey(d.name)), d.stored))
		return
	}
	// After stays, so that the latest tick that was missed runs once the trigger can be read.
	state.Timer = ledger.Timer{At: now.Add(standByFor), Cause: wake.Tick, Generation: state.Timer.Generation + 1}
	b.addTimed(ledger.Put(key, state).If(version), state.Timer)
	b.arms = append(b.arms, tickWake(d.name, state.Timer))
}

// tick admits a schedule's run, in the commit that moves the schedule on.
func (s *Service) tick(ctx context.Context, w wake.Wake) error {
	_, name := ledger.Kind(w.Key)
	return s.update(ctx, func(b *batch) error {
		state, version, err := ledger.Get[ledger.Schedule](ctx, s.store, w.Key)
		now := s.now()
		if err != nil || version == store.Absent || state.Timer.At.After(now) && !spent(w, state.Timer) {
			return err
		}
		d, err := s.lookUp(ctx, name)
		if err != nil {
			return err
		}
		if d.ticking() == nil {
			b.idleSchedule(d, state, version, now)
			return nil
		}
		if !state.Timer.At.After(now) {
			// A tick that is merely late is its own run. After downtime only the latest is.
			until := now
			if now.Sub(state.Timer.At) <= s.config.TickGrace {
				until = state.Timer.At
			}
			if err := s.admitTick(ctx, b, d, state, until); err != nil {
				return err
			}
			state.After, b.woken = until, state.Timer
		}
		b.armTick(d, state, version)
		return nil
	})
}

func (s *Service) admitTick(ctx context.Context, b *batch, d *definition, state *ledger.Schedule, until time.Time) error {
	schedule := d.ticking()
	days, err := s.daysOf(ctx, schedule)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	tick, due, trouble := schedule.Latest(state.After, until, state.Anchor, days)
	a := admission{definition: d, source: ledger.FromSchedule}
	// A failed run, since a tick that could not be judged must not vanish in silence.
	if trouble = cmp.Or(err, trouble); trouble != nil {
		a.fault = &engine.Fault{Code: "calendar", Reason: "The schedule cannot tell whether the day is open: " + trouble.Error()}
	}
	if !due && trouble == nil {
		return nil
	}
	a.trigger = map[string]any{"scheduled_at": tick.Format(time.RFC3339)}
	_, err = s.admit(ctx, b, a)
	return err
}

func (s *Service) daysOf(ctx context.Context, schedule *workflow.Schedule) (*calendar.Calendar, error) {
	if schedule.Calendar == "" {
		return nil, nil
	}
	return s.CompiledCalendar(ctx, schedule.Calendar)
}

// nextTick returns the zero time if there is none, or its calendar cannot tell.
func (s *Service) nextTick(ctx context.Context, d *definition) (time.Time, error) {
	schedule := d.ticking()
	if schedule == nil {
		return time.Time{}, nil
	}
	state, version, err := ledger.Get[ledger.Schedule](ctx, s.store, ledger.ScheduleKey(d.name))
	if err != nil || version == store.Absent {
		return time.Time{}, err
	}
	days, err := s.daysOf(ctx, schedule)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return time.Time{}, err
	}
	if ticks, _ := schedule.Ticks(s.now(), state.Anchor, 1, days); len(ticks) > 0 {
		return ticks[0], nil
	}
	return time.Time{}, nil
}
