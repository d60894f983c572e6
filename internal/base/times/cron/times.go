package cron

import (
	"time"

	"bide/internal/base/times"
)

const day = 24 * time.Hour

// Next returns, in UTC, the first time strictly after the given one. A time that
// a clock change skips fires when the gap ends. In a repeated hour a fixed time
// fires once, and an interval in both passes.
func (c *Cron) Next(after time.Time, zone *time.Location) time.Time {
	least, _ := offsetsNear(after, zone)
	// In a repeated hour, the first pass of a later reading comes before the second pass of an earlier one.
	// So the earliest second pass is kept until a first pass is found to compare it with.
	var repeat time.Time
	for reading := after.UTC().Add(least).Truncate(time.Minute); ; {
		reading = c.seek(reading.Add(time.Minute), forwards)
		first, last := c.passes(reading, zone)
		if repeat.IsZero() && last.After(after) {
			repeat = last
		}
		if first.After(after) {
			if repeat.Before(first) {
				return repeat
			}
			return first
		}
	}
}

// Previous returns, in UTC, the latest time at or before the given one.
func (c *Cron) Previous(atOrBefore time.Time, zone *time.Location) time.Time {
	_, greatest := offsetsNear(atOrBefore, zone)
	// As in Next, but here the second pass of an earlier reading may come after the first pass of a later one.
	var firstPass time.Time
	for reading := atOrBefore.UTC().Add(greatest).Truncate(time.Minute); ; reading = reading.Add(-time.Minute) {
		reading = c.seek(reading, backwards)
		first, last := c.passes(reading, zone)
		if firstPass.IsZero() && !first.After(atOrBefore) {
			firstPass = first
		}
		if !last.After(atOrBefore) {
			if firstPass.After(last) {
				return firstPass
			}
			return last
		}
	}
}

// passes returns when a wall-clock reading fires. The two times differ only if
// it fires in both passes of a repeated hour.
func (c *Cron) passes(reading time.Time, zone *time.Location) (first, last time.Time) {
	first = times.Resolve(reading, zone)
	if !shows(first, reading, zone) {
		gapEnd, _ := first.In(zone).ZoneBounds()
		return gapEnd.UTC(), gapEnd.UTC()
	}
	if again := reading.Add(-times.OffsetAt(first.Add(day), zone)); c.bothPasses && shows(again, reading, zone) {
		return first, again
	}
	return first, first
}

func shows(t, reading time.Time, zone *time.Location) bool {
	return times.Reading(t, zone).Equal(reading)
}

// offsetsNear returns the zone's offsets on both sides of any clock change near t.
func offsetsNear(t time.Time, zone *time.Location) (least, greatest time.Duration) {
	before, after := times.OffsetAt(t.Add(-day), zone), times.OffsetAt(t.Add(day), zone)
	return min(before, after), max(before, after)
}

type direction bool

const forwards, backwards direction = true, false

// seek returns the nearest wall-clock reading that matches, starting with the
// given one. It steps over a whole month, day or hour that cannot.
func (c *Cron) seek(reading time.Time, towards direction) time.Time {
	for {
		var start, end time.Time
		year, month, date := reading.Date()
		switch {
		case !c.months.has(int(month)):
			start = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
			end = start.AddDate(0, 1, 0)
		case !c.firesOn(date, reading.Weekday()):
			start = reading.Truncate(day)
			end = start.Add(day)
		case !c.hours.has(reading.Hour()):
			start = reading.Truncate(time.Hour)
			end = start.Add(time.Hour)
		case !c.minutes.has(reading.Minute()):
			start, end = reading, reading.Add(time.Minute)
		default:
			return reading
		}
		if towards == backwards {
			reading = start.Add(-time.Minute)
		} else {
			reading = end
		}
	}
}

func (c *Cron) firesOn(date int, weekday time.Weekday) bool {
	if c.eitherDay {
		return c.days.has(date) || c.weekdays.has(int(weekday))
	}
	return c.days.has(date) && c.weekdays.has(int(weekday))
}
