package trigger

import (
	"cmp"
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/admission"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// Schedules starts runs at set times. A tick's run is admitted in the commit that moves the schedule on, so there is exactly one.
type Schedules struct {
	Parts
	// TickGrace is how late a wake can be without that counting as downtime, after which only the latest tick runs.
	TickGrace time.Duration
}

// scheduleOf returns the workflow's schedule if it is to tick, or nil.
func scheduleOf(d *catalog.Definition) *workflow.Schedule {
	if !d.Active() {
		return nil
	}
	return d.Current.Trigger.Schedule
}

// storedSchedule is where a schedule stands, as it was read.
type storedSchedule struct {
	*ledger.Schedule
	workflow string
	version  store.Version
}

func (ss Schedules) read(ctx context.Context, workflow string) (storedSchedule, error) {
	state, version, err := ledger.Get[ledger.Schedule](ctx, ss.DB.Store, ledger.ScheduleKey(workflow))
	return storedSchedule{Schedule: state, workflow: workflow, version: version}, err
}

func (s storedSchedule) wake() wake.Wake {
	return wake.Wake{Key: ledger.ScheduleKey(s.workflow), At: s.Timer.At, Cause: s.Timer.Cause, Generation: s.Timer.Generation, Workflow: s.workflow}
}

func (s storedSchedule) armAt(b *txn.Batch, at time.Time) {
	s.Timer = s.Timer.Next(at, wake.Tick)
	b.AddTimed(ledger.Put(ledger.ScheduleKey(s.workflow), s.Schedule).If(s.version), s.Timer)
	b.Arm(s.wake())
}

// armNext arms the next time whatever the calendar says of it, since that may change before then.
func (s storedSchedule) armNext(b *txn.Batch, schedule *workflow.Schedule) {
	s.armAt(b, schedule.Next(s.After, s.Anchor))
}

func (s storedSchedule) remove(b *txn.Batch) {
	b.Add(store.Delete(ledger.ScheduleKey(s.workflow)).If(s.version))
}

// Follow implements Kind. A new schedule's times before the change do not count as missed.
func (ss Schedules) Follow(ctx context.Context, b *txn.Batch, change Change) error {
	old, current := scheduleOf(change.Before), scheduleOf(change.After)
	if current.SameTimes(old) {
		return nil
	}
	state, err := ss.read(ctx, change.After.Name)
	if err != nil {
		return err
	}
	now := ss.DB.Now()
	if state.Timer.At.After(now) {
		b.Disarm(state.wake())
	} else if old != nil && current != nil {
		// The old schedule owes a tick whose wake is late. It runs first, and the change starts over.
		return cmp.Or(ss.Tick(ctx, txn.ReadyWake(ledger.ScheduleKey(state.workflow), now)), store.ErrConflict)
	}
	if current == nil {
		state.remove(b)
		return nil
	}
	state.After = now
	state.Anchor = now.Truncate(time.Minute)
	state.armNext(b, current)
	return nil
}

// Describe implements Kind. It shows no next tick if the schedule's calendar cannot tell.
func (ss Schedules) Describe(ctx context.Context, d *catalog.Definition, shown *apitypes.Workflow) error {
	schedule := scheduleOf(d)
	if schedule == nil {
		return nil
	}
	state, err := ss.read(ctx, d.Name)
	if err != nil || state.version == store.Absent {
		return err
	}
	days, err := ss.calendarOf(ctx, schedule)
	if refuse.IgnoreNotFound(err) != nil {
		return err
	}
	if ticks, _ := schedule.Ticks(ss.DB.Now(), state.Anchor, 1, days); len(ticks) > 0 {
		shown.NextTick = ticks[0]
	}
	return nil
}

func (ss Schedules) calendarOf(ctx context.Context, schedule *workflow.Schedule) (*calendar.Calendar, error) {
	if schedule.Calendar == "" {
		return nil, nil
	}
	return ss.Catalog.Calendars.Compiled(ctx, schedule.Calendar)
}

// Tick handles the wake of a schedule.
func (ss Schedules) Tick(ctx context.Context, w wake.Wake) error {
	_, name := ledger.Kind(w.Key)
	return ss.DB.Update(ctx, func(b *txn.Batch) error {
		state, err := ss.read(ctx, name)
		if err != nil || state.version == store.Absent {
			return err
		}
		now := ss.DB.Now()
		timing := txn.TimingOf(w, state.Timer, now)
		if timing == txn.Stray {
			return nil
		}
		d, err := ss.Catalog.Workflows.LookUp(ctx, name)
		if err != nil {
			return err
		}
		schedule := scheduleOf(d)
		if schedule == nil {
			idle(b, d, state, now)
			return nil
		}
		if timing == txn.OnTime {
			if err := ss.admitTick(ctx, b, d, state, now); err != nil {
				return err
			}
		}
		state.armNext(b, schedule)
		return nil
	})
}

// idle deals with a schedule that is due while its workflow has none.
func idle(b *txn.Batch, d *catalog.Definition, state storedSchedule, now time.Time) {
	if d.Active() && d.Current.Flaw != "" {
		// After stays, so that the latest tick that was missed runs once the trigger can be read.
		state.armAt(b, now.Add(catalog.StandByFor))
		return
	}
	// It was left behind by a version whose trigger could not be read. If the workflow
	// has only changed between the two reads, the commit fails.
	state.remove(b)
	b.Add(d.Unchanged())
}

func (ss Schedules) admitTick(ctx context.Context, b *txn.Batch, d *catalog.Definition, state storedSchedule, now time.Time) error {
	// A tick that is merely late is its own run. After downtime only the latest is.
	until := now
	if now.Sub(state.Timer.At) <= ss.TickGrace {
		until = state.Timer.At
	}
	schedule := scheduleOf(d)
	days, missing := ss.calendarOf(ctx, schedule)
	if refuse.IgnoreNotFound(missing) != nil {
		return missing
	}
	tick, due, trouble := schedule.Latest(state.After, until, state.Anchor, days)
	trouble = cmp.Or(missing, trouble)
	state.After = until
	ss.DB.ReportWoken(b, state.Timer, now)
	if !due && trouble == nil {
		return nil
	}

	request := admission.Request{Definition: d, Source: apitypes.FromSchedule, Trigger: map[string]any{"scheduled_at": tick.Format(time.RFC3339)}}
	// A tick that could not be judged makes a failed run, since it must not vanish in silence.
	if trouble != nil {
		request.Fault = &engine.Fault{Code: "calendar", Reason: "The schedule cannot tell whether the day is open: " + trouble.Error()}
	}
	_, err := ss.Admitter.Admit(ctx, b, request)
	return err
}
