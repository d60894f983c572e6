package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/base/times/cron"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// Days says on which of a calendar's days a schedule ticks.
type Days string

// The values of days.
const (
	OpenDays  Days = "open"
	FirstOpen Days = "first_open"
	LastOpen  Days = "last_open"
)

var scheduleKeys = syntax.Keys{
	{
		Name: "cron", Type: syntax.String{Examples: []string{"30 8 * * mon-fri"}},
		Help:    "Minute, hour, day of month, month and day of week, in the workflow's zone.",
		Example: "0 9 * * 1-5", Hint: "Minute, hour, day, month, weekday.", Control: syntax.Code,
	},
	{
		Name: "every", Type: syntax.Duration{Span: document.Span{Shortest: "1m", Longest: "366d"}},
		Help:  "An interval, counted from when the schedule was applied or enabled.",
		Label: "Or every", Example: "15m",
	},
	{Name: "calendar", Type: NameType, Help: "Keeps only the times on this calendar's days."},
	{
		Name: "days", Type: syntax.Words(OpenDays, FirstOpen, LastOpen), Default: string(OpenDays),
		Help:  "With calendar: every open day, or the month's first or last.",
		Label: "On the calendar's days",
	},
}

var scheduleTrigger = &TriggerKind{
	Key: syntax.Key{
		Name: "schedule", Type: syntax.Mapping{Keys: scheduleKeys},
		Help:    "Set times, by cron or every. trigger has scheduled_at.",
		Starter: "cron: 0 9 * * 1-5",
	},
	Card: Card{
		Title: "Schedule", Purpose: "On a schedule", Family: TriggerFamily,
		Icon: circleIcon + "M12 7v5l3 2", Summary: summarizeSchedule,
	},
	data:    []triggerField{{"scheduled_at", expression.TextShape}},
	compile: compileSchedule,
	is:      func(t Trigger) bool { return t.Schedule != nil },
}

func summarizeSchedule(n document.Node) string {
	if n.At("every").Present() {
		return "Every " + summary.Brief(n.At("every"))
	}
	return "At " + summary.Brief(n.At("cron"))
}

// Schedule starts a run at the times of Cron, or Every so long.
type Schedule struct {
	Cron *cron.Cron
	// CronText is the expression as it was written.
	CronText string
	Every    time.Duration
	Zone     *time.Location
	// Calendar, unless empty, names the calendar whose Days are kept.
	Calendar string
	Days     Days
}

func compileSchedule(c *compiler, n document.Node) Trigger {
	f := scheduleKeys.Read(n)
	s := &Schedule{Zone: c.workflow.Zone, Calendar: c.calendar(f.Get("calendar")), Days: Days(f.Word("days"))}
	switch f.ExactlyOne("cron", "every") {
	case "cron":
		s.Cron, _ = document.Parsed(f.Get("cron"), cron.Parse)
		s.CronText = f.Get("cron").Written()
	case "every":
		s.Every = f.Duration("every")
	}
	if !f.Has("calendar") {
		f.Forbid("without a calendar", "days")
	}
	return Trigger{Schedule: s}
}

// SameTimes says whether two schedules, either of which may be nil, have the same times before any calendar.
func (s *Schedule) SameTimes(other *Schedule) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.CronText == other.CronText && s.Every == other.Every && s.Zone.String() == other.Zone.String()
}

// Next returns the first time after another, whatever the calendar says. Every counts from the anchor.
func (s *Schedule) Next(after, anchor time.Time) time.Time {
	if s.Cron != nil {
		return s.Cron.Next(after, s.Zone).UTC()
	}
	return s.previous(after, anchor).Add(s.Every)
}

func (s *Schedule) previous(atOrBefore, anchor time.Time) time.Time {
	if s.Cron != nil {
		return s.Cron.Previous(atOrBefore, s.Zone).UTC()
	}
	return anchor.Add(max(atOrBefore.Sub(anchor), 0).Truncate(s.Every)).UTC()
}

// Latest returns the last tick after one time and up to another that the calendar, which may be nil, keeps.
func (s *Schedule) Latest(after, until, anchor time.Time, days *calendar.Calendar) (time.Time, bool, error) {
	for tick := s.previous(until, anchor); tick.After(after); {
		if kept, err := s.keeps(tick, days); kept || err != nil {
			return tick, kept, err
		}
		tick = s.previous(s.midnight(tick, 0).Add(-time.Nanosecond), anchor)
	}
	return time.Time{}, false, nil
}

// Ticks returns up to count ticks after a time that the calendar, which may be nil, keeps.
// It gives up after ten years without one.
func (s *Schedule) Ticks(after, anchor time.Time, count int, days *calendar.Calendar) ([]time.Time, error) {
	ticks := []time.Time{}
	for last := after; len(ticks) < count && after.Before(last.AddDate(10, 0, 0)); {
		tick := s.Next(after, anchor)
		kept, err := s.keeps(tick, days)
		if err != nil {
			return nil, err
		}
		if kept {
			ticks = append(ticks, tick)
			after = tick
			last = tick
		} else {
			after = s.midnight(tick, 1).Add(-time.Nanosecond)
		}
	}
	return ticks, nil
}

func (s *Schedule) midnight(t time.Time, daysLater int) time.Time {
	year, month, day := t.In(s.Zone).Date()
	return times.Resolve(time.Date(year, month, day+daysLater, 0, 0, 0, 0, time.UTC), s.Zone)
}

// keeps goes by the tick's date in the workflow's zone.
func (s *Schedule) keeps(tick time.Time, days *calendar.Calendar) (bool, error) {
	if days == nil {
		return true, nil
	}
	year, month, day := tick.In(s.Zone).Date()
	open, err := days.OpenOn(year, month, day)
	if !open || err != nil || s.Days == OpenDays {
		return open, err
	}
	first, last := 1, day-1
	if s.Days == LastOpen {
		first, last = day+1, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	}
	for other := first; other <= last; other++ {
		if open, err := days.OpenOn(year, month, other); open || err != nil {
			return false, err
		}
	}
	return true, nil
}
