package chaos

import (
	"encoding/json"
	"time"

	"bide/internal/ledger"
)

// schedule is the trigger of the ticker. Its times are an interval apart, and with cron also multiples of it.
type schedule struct {
	interval time.Duration
	cron     bool
	// spells is how often the workflow is enabled. It is 0 if there is no ticker.
	spells int
}

// ticksPerSpell is after how many ticks the ticker is disabled. Counting them, and not the time, shows a schedule that has stopped.
const ticksPerSpell = 4

// tickAccount follows the ticker's runs.
type tickAccount struct {
	// spells counts the times that it was enabled, and count the ticks since the last, at enabledAt.
	spells, count int
	enabled       bool
	enabledAt     time.Time
	// owed is the first time that has neither run nor been passed over.
	owed time.Time
}

func (x *witness) tickerHead(head *ledger.Workflow) {
	if !head.Disabled && !x.ticks.enabled {
		x.ticks = tickAccount{spells: x.ticks.spells + 1, enabledAt: x.w.now}
	}
	x.ticks.enabled = !head.Disabled
}

// scheduleStored learns the first time of a spell. That depends on when the service read its clock, which is a little before the commit.
func (x *witness) scheduleStored(stored *ledger.Schedule) {
	if !x.ticks.owed.IsZero() {
		return
	}
	if since := x.ticks.enabledAt.Sub(stored.After); since < 0 || since > readingTime {
		x.w.fail("the schedule was enabled at %s, but counts from %s", x.ticks.enabledAt, stored.After)
	}
	unit := time.Minute
	if x.schedule.cron {
		unit = x.schedule.interval
	}
	x.ticks.owed = stored.After.Truncate(unit).Add(x.schedule.interval)
}

// ticked checks the run of a tick: each time runs once and in order, except that after downtime only the latest does.
func (x *witness) ticked(id string, header *ledger.Run) {
	var trigger struct {
		At time.Time `json:"scheduled_at"`
	}
	if err := json.Unmarshal(x.triggers[id], &trigger); err != nil {
		x.w.fail("the trigger of run %s: %v", id, err)
	}
	w, owed, interval := x.w, x.ticks.owed, x.schedule.interval
	late := header.TriggeredAt.Sub(owed)
	switch {
	case !x.ticks.enabled:
		w.fail("run %s is a tick of a disabled workflow", id)
	case trigger.At.After(header.TriggeredAt):
		w.fail("the tick of %s ran early, at %s", trigger.At, header.TriggeredAt)
	case trigger.At.Before(owed):
		w.fail("the tick of %s ran twice, or was made up for; the next was that of %s", trigger.At, owed)
	case trigger.At.Sub(owed)%interval != 0:
		w.fail("%s is no time of the schedule, whose next was %s", trigger.At, owed)
	case trigger.At.After(owed) && late <= x.tickGrace:
		w.fail("the tick of %s was lost, though it was only %s late", owed, late)
	case late > x.tickGrace+readingTime && header.TriggeredAt.Sub(trigger.At) > interval+readingTime:
		w.fail("after downtime the tick of %s ran at %s, and not the latest", trigger.At, header.TriggeredAt)
	case trigger.At.After(owed):
		w.saw("ticks missed")
	}
	x.ticks.owed = trigger.At.Add(interval)
	x.ticks.count++
	if x.ticks.count == 1 && w.fault(20) {
		w.after(w.within(interval), "pause", func() { w.pause(tickerName) })
	}
	if x.ticks.count == ticksPerSpell {
		// Often just as the next tick is due.
		w.at(pick(w.Rand, w.now, x.ticks.owed).Add(w.within(20*time.Millisecond)), "disable", w.stopTicks)
	}
}

func (x *witness) ticksVerdict() {
	if x.ticks.enabled {
		x.w.fail("the schedule has stopped before its tick of %s", x.ticks.owed)
	}
}
