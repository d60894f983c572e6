package ical

import (
	"iter"
	"slices"
	"time"

	"github.com/teambition/rrule-go"
)

// The library's iterator is not used, since it cannot be bounded: it always
// starts at DTSTART, searches to the year 9999 for a day that never comes, and
// on some rules hangs or panics.

// A budget is how many more days and times may be looked at.
type budget int

// fullBudget lasts for a fraction of a second.
const fullBudget budget = 5_000_000

func (b *budget) spent() bool { return *b < 0 }

// between yields, in order, the readings after Dtstart that lie in [from, to).
// It stops early once the budget is spent.
func (r *rule) between(from, to time.Time, work *budget) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		if r.Until.Before(from) {
			return
		}
		n := r.periodOf(r.Dtstart)
		if r.Count <= 0 { // with nothing to count, the periods before from can be stepped over
			n += max(0, r.periodOf(from)-n) / r.Interval * r.Interval
		}
		var slots []time.Time
		for count := 1; !work.spent(); n += r.Interval { // Dtstart counts as the first
			start := r.startOf(n)
			if !start.Before(to) || start.After(r.Until) {
				return
			}
			slots = r.appendSlots(slots[:0], start, r.startOf(n+1), work)
			for reading := range r.readings(slots, work) {
				if !reading.After(r.Dtstart) {
					continue
				}
				count++
				pastCount := r.Count > 0 && count > r.Count
				if pastCount || reading.After(r.Until) || !reading.Before(to) {
					return
				}
				if !reading.Before(from) && !yield(reading) {
					return
				}
			}
		}
	}
}

// periodOf numbers the year, month, week, day or hour that holds a reading.
func (r *rule) periodOf(reading time.Time) int {
	switch r.Freq {
	case rrule.YEARLY:
		return reading.Year()
	case rrule.MONTHLY:
		return reading.Year()*12 + int(reading.Month()) - 1
	}
	origin, seconds := r.grid()
	return int((reading.Unix() - origin.Unix()) / seconds)
}

func (r *rule) startOf(period int) time.Time {
	switch r.Freq {
	case rrule.YEARLY:
		return time.Date(period, 1, 1, 0, 0, 0, 0, time.UTC)
	case rrule.MONTHLY:
		return time.Date(0, time.Month(period+1), 1, 0, 0, 0, 0, time.UTC)
	}
	origin, seconds := r.grid()
	return later(origin, int64(period)*seconds)
}

// grid returns where the first week, day or hour starts, and how long each is.
func (r *rule) grid() (origin time.Time, seconds int64) {
	date := r.Dtstart.Truncate(day)
	switch r.Freq {
	case rrule.WEEKLY:
		return r.weekOf(date), 7 * 24 * 3600
	case rrule.DAILY:
		return date, 24 * 3600
	}
	return date, 3600
}

// appendSlots appends the start of each hour in [start, end) that the rule allows.
func (r *rule) appendSlots(slots []time.Time, start, end time.Time, work *budget) []time.Time {
	for date := start; date.Before(end); date = date.Add(day) {
		*work--
		switch {
		case !allows(r.Bymonth, int(date.Month()), 12):
			date = date.Add(time.Duration(daysInMonth(date)-date.Day()) * day)
		case !r.allowsDay(date):
		case r.Freq != rrule.HOURLY:
			*work -= budget(len(r.Byhour) - 1)
			for _, hour := range r.Byhour {
				slots = append(slots, date.Add(time.Duration(hour)*time.Hour))
			}
		case r.Byhour == nil || slices.Contains(r.Byhour, date.Hour()):
			slots = append(slots, date)
		}
	}
	return slots
}

// readings yields the times within the slots of one period, or those that BYSETPOS picks.
func (r *rule) readings(slots []time.Time, work *budget) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		seconds := len(r.Bysecond)
		perSlot := len(r.Byminute) * seconds
		total := len(slots) * perSlot
		for i := 0; i < total && !work.spent(); i++ {
			*work--
			inSlot := r.Byminute[i%perSlot/seconds]*60 + r.Bysecond[i%seconds]
			if allows(r.Bysetpos, i+1, total) && !yield(later(slots[i/perSlot], int64(inSlot))) {
				return
			}
		}
	}
}
