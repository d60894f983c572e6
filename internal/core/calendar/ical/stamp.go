package ical

import (
	"strings"
	"time"

	"bide/internal/base/times"
)

// A stamp is a date or time as the file has it.
type stamp struct {
	// reading is what the wall clock shows, held as a time in UTC.
	reading time.Time
	// zone is nil for a date, and for a floating time.
	zone   *time.Location
	isDate bool
}

// parseStamp goes by the value's form, since exporters leave out or misstate VALUE=DATE.
func parseStamp(text string) (stamp, bool) {
	var s stamp
	text, inUTC := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(text)), "Z")
	layout := "20060102T150405"
	s.isDate = !strings.Contains(text, "T")
	if s.isDate {
		layout = "20060102"
	} else if inUTC {
		s.zone = time.UTC
	}
	var err error
	s.reading, err = time.Parse(layout, text)
	return s, err == nil
}

// or gives a date or floating time the zone to be read in.
func (s stamp) or(zone *time.Location) stamp {
	if s.zone == nil {
		s.zone = zone
	}
	return s
}

// instant is for a stamp that has its zone.
func (s stamp) instant() time.Time { return times.Resolve(s.reading, s.zone) }

// later counts in seconds, since an event may outlast what a time.Duration holds.
func later(t time.Time, seconds int64) time.Time { return time.Unix(t.Unix()+seconds, 0).UTC() }

// stamp reads one of a property's values, in the zone that its TZID names.
func (r *reader) stamp(p property, text, tzid string) (stamp, error) {
	s, ok := parseStamp(text)
	if !ok {
		return s, p.errorf("%s has %.40q, which is no date or time; write it like 20271224, 20271224T090000 or 20271224T090000Z", p.name, text)
	}
	if s.isDate || s.zone != nil || tzid == "" {
		return s, nil
	}
	var err error
	s.zone, err = r.zones.find(tzid, p.line)
	return s, err
}

// onlyStamp reads a property that has one value.
func (r *reader) onlyStamp(p property) (stamp, error) {
	value, parameters, err := p.parse()
	if err != nil {
		return stamp{}, err
	}
	return r.stamp(p, value, parameters["TZID"])
}

// dateOf returns the day that a stamp means to an all-day event. Exporters write
// such a day as its first or last second in their own zone, converted to UTC.
func (r *reader) dateOf(s stamp) time.Time {
	if s.zone != time.UTC {
		return s.reading.Truncate(day)
	}
	for _, zone := range r.midnights {
		reading := times.Reading(s.reading, zone)
		if date := reading.Truncate(day); reading.Equal(date) || reading.Sub(date) == day-time.Second {
			return date
		}
	}
	return times.Reading(s.reading, r.home).Truncate(day)
}

// A length is wall-clock seconds followed by exact ones.
type length struct{ wall, exact int64 }

func (l length) from(start stamp) times.Period {
	end := times.Resolve(later(start.reading, l.wall), start.zone)
	return times.Period{Start: start.instant(), End: later(end, l.exact)}
}

// between keeps to the wall clock where both ends are on the same one, so that
// a repeat ends at the same time of day across a clock change.
func between(start, end stamp) length {
	if start.zone == end.zone {
		return length{wall: end.reading.Unix() - start.reading.Unix()}
	}
	return length{exact: end.instant().Unix() - start.instant().Unix()}
}

// parseLength reads a DURATION, whose days are on the wall clock and whose hours are exact.
func parseLength(p property, text string) (length, error) {
	text = strings.ToUpper(text)
	whole, err := times.ParseDuration(text)
	if err != nil || !strings.HasPrefix(strings.TrimPrefix(text, "+"), "P") {
		return length{}, p.errorf("%s has %.40q, which is no length of time; write it like P1D or PT1H30M", p.name, text)
	}
	var exact time.Duration
	if _, hours, ok := strings.Cut(text, "T"); ok {
		exact, _ = times.ParseDuration("PT" + hours) // a part of what was just read
	}
	return length{wall: int64((whole - exact).Seconds()), exact: int64(exact.Seconds())}, nil
}
