package ical

import (
	"strings"
	"time"
)

// readRepeats reads an event's RRULE, RDATE and EXDATE lines.
func (r *reader) readRepeats(c *component, e *event) error {
	for _, p := range c.properties {
		var err error
		switch p.name {
		case "RRULE":
			err = r.addRule(p, e)
		case "RDATE":
			err = eachValue(p, func(text, tzid string) error { return r.addDate(p, e, text, tzid) })
		case "EXDATE":
			err = eachValue(p, func(text, tzid string) error { return r.excludeDate(p, e, text, tzid) })
		case "EXRULE":
			err = p.errorf("EXRULE is not supported; list the dates to leave out with EXDATE")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func eachValue(p property, read func(text, tzid string) error) error {
	value, parameters, err := p.parse()
	if err != nil {
		return err
	}
	for text := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
		if err := read(text, parameters["TZID"]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addRule(p property, e *event) error {
	rule, err := parseRule(p, e.start.reading, func(until stamp) time.Time {
		if e.start.isDate {
			until = stamp{reading: r.dateOf(until), isDate: true}
		}
		return until.lastReadingIn(e.start.zone)
	})
	if rule != nil {
		e.rules = append(e.rules, rule)
	}
	return err
}

// addDate reads a date or time, or a period written START/END or START/DURATION.
func (r *reader) addDate(p property, e *event, text, tzid string) error {
	text, rest, isPeriod := strings.Cut(text, "/")
	start, err := r.stamp(p, text, tzid)
	if err != nil {
		return err
	}
	o := occurrence{start.or(e.start.zone), e.length}
	switch {
	case isPeriod && strings.ContainsAny(rest, "Pp"):
		o.length, err = parseLength(p, rest)
	case isPeriod:
		var end stamp
		end, err = r.stamp(p, rest, tzid)
		if err == nil {
			o.length, err = r.lengthTo(p, o.start, end)
		}
	case start.isDate || e.start.isDate:
		timeOfDay := e.start.reading.Sub(e.start.reading.Truncate(day))
		o.start = e.start
		o.start.reading = r.dateOf(start).Add(timeOfDay)
	}
	e.added = append(e.added, o)
	return err
}

func (r *reader) excludeDate(p property, e *event, text, tzid string) error {
	s, err := r.stamp(p, text, tzid)
	if err != nil {
		return err
	}
	if s.zone == nil && !s.isDate && e.start.zone != r.home {
		r.warn(p.line, "an EXDATE that names no zone is read in the zone of its event's DTSTART; add TZID or Z to be sure that it matches")
	}
	e.excluded.add(s, r.dateOf(s))
	return nil
}

// exclusions is a set of occurrences to leave out. Exporters mix dates and
// times here, so a date leaves out a timed event's occurrences on that day, and
// a time leaves out the day of an all-day event.
type exclusions map[exclusion]bool

type exclusion struct {
	kind    exclusionKind
	seconds int64
}

type exclusionKind int

const (
	allDayOn exclusionKind = iota
	timedOn
	atReading
	atInstant
)

// add takes the stamp, and the date that it means to an all-day event.
func (x *exclusions) add(s stamp, date time.Time) {
	if *x == nil {
		*x = exclusions{}
	}
	timed := exclusion{atReading, s.reading.Unix()}
	if s.isDate {
		timed.kind = timedOn
	} else if s.zone != nil {
		timed = exclusion{atInstant, s.instant().Unix()}
	}
	(*x)[timed] = true
	(*x)[exclusion{allDayOn, date.Unix()}] = true
}

func (x *exclusions) has(start stamp) bool {
	set := *x
	if len(set) == 0 {
		return false
	}
	date := start.reading.Truncate(day).Unix()
	if start.isDate {
		return set[exclusion{allDayOn, date}]
	}
	return set[exclusion{timedOn, date}] || set[exclusion{atReading, start.reading.Unix()}] || set[exclusion{atInstant, start.instant().Unix()}]
}
