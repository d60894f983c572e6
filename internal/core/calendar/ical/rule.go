package ical

import (
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"bide/internal/base/times"
)

const (
	longestRule = 1000
	maxInterval = 100_000
)

// A rule is an RRULE on the wall clock: Dtstart and Until are readings. What it
// leaves out is filled in from Dtstart, and its lists of numbers are sorted.
type rule struct{ rrule.ROption }

// parseRule reads an RRULE, whose UNTIL lastReading turns into a reading. An
// empty one, which some exporters write for an event that does not repeat, is nil.
func parseRule(p property, start time.Time, lastReading func(until stamp) time.Time) (*rule, error) {
	value, _, err := p.parse()
	if err != nil || value == "" {
		return nil, err
	}
	if len(value) > longestRule {
		return nil, p.errorf("the RRULE is longer than the limit of %d characters", longestRule)
	}
	var parts []string
	until := time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(value, " ", "")), ";") {
		if text, ok := strings.CutPrefix(part, "UNTIL="); ok {
			s, ok := parseStamp(text)
			if !ok {
				return nil, p.errorf("UNTIL is %.40q, which is no date or time; write it like 20271224 or 20271224T090000Z", text)
			}
			until = lastReading(s)
		} else if part != "" && part != "RSCALE=GREGORIAN" && !strings.HasPrefix(part, "X-") {
			parts = append(parts, part)
		}
	}
	options, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil {
		return nil, p.errorf("the RRULE cannot be read (%.100v); write it like FREQ=WEEKLY;BYDAY=MO,TH", err)
	}
	options.Dtstart = start
	options.Until = until
	options.Interval = max(options.Interval, 1)
	r := &rule{*options}
	if err := r.check(p); err != nil {
		return nil, err
	}
	r.fillIn()
	return r, nil
}

// lastReadingIn returns the last wall-clock reading in zone that an UNTIL includes.
func (s stamp) lastReadingIn(zone *time.Location) time.Time {
	switch {
	case s.isDate:
		return s.reading.Add(day - time.Second)
	case s.zone != nil:
		return times.Reading(s.reading, zone)
	}
	return s.reading
}

func (r *rule) check(p property) error {
	if r.Freq > rrule.HOURLY {
		return p.errorf("FREQ=%s repeats too often for a calendar; use HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY", r.Freq)
	}
	if r.Byeaster != nil {
		return p.errorf("BYEASTER is no part of iCalendar; list the dates with RDATE")
	}
	var ordinals []int
	for _, weekday := range r.Byweekday {
		ordinals = append(ordinals, weekday.N())
	}
	for _, part := range []struct {
		name            string
		values          []int
		lowest, highest int
	}{
		{"INTERVAL", []int{r.Interval}, 1, maxInterval},
		{"BYSECOND", r.Bysecond, 0, 59}, {"BYMINUTE", r.Byminute, 0, 59}, {"BYHOUR", r.Byhour, 0, 23},
		{"BYDAY", ordinals, -53, 53}, {"BYMONTHDAY", r.Bymonthday, -31, 31}, {"BYYEARDAY", r.Byyearday, -366, 366},
		{"BYWEEKNO", r.Byweekno, -53, 53}, {"BYMONTH", r.Bymonth, 1, 12}, {"BYSETPOS", r.Bysetpos, -366, 366},
	} {
		for _, value := range part.values {
			if value < part.lowest || value > part.highest {
				return p.errorf("%s has %d, but it must be between %d and %d", part.name, value, part.lowest, part.highest)
			}
			if value == 0 && part.lowest < 0 && part.name != "BYDAY" {
				return p.errorf("%s has 0, but it counts from 1, or back from -1", part.name)
			}
		}
	}
	return nil
}

var weekdays = [...]rrule.Weekday{rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA}

func (r *rule) fillIn() {
	start := r.Dtstart
	if r.Byyearday == nil && r.Bymonthday == nil && r.Byweekday == nil {
		switch {
		case r.Freq == rrule.WEEKLY || r.Byweekno != nil:
			r.Byweekday = []rrule.Weekday{weekdays[start.Weekday()]}
		case r.Freq == rrule.YEARLY:
			r.Bymonth = sortedOr(r.Bymonth, int(start.Month()))
			r.Bymonthday = []int{start.Day()}
		case r.Freq == rrule.MONTHLY:
			r.Bymonthday = []int{start.Day()}
		}
	}
	if r.Freq != rrule.HOURLY {
		r.Byhour = sortedOr(r.Byhour, start.Hour())
	}
	r.Byminute = sortedOr(r.Byminute, start.Minute())
	r.Bysecond = sortedOr(r.Bysecond, start.Second())
}

func sortedOr(values []int, fallback int) []int {
	if values == nil {
		return []int{fallback}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
