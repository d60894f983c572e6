package ical

import (
	"iter"
	"strings"
	"time"

	"bide/internal/base/times"
)

// An event is one VEVENT.
type event struct {
	line   int
	start  stamp
	length length
	// added holds the RDATEs.
	added    []occurrence
	rules    []*rule
	excluded exclusions
	// replaced is shared by the events with one UID. It holds the occurrences
	// that those with a RECURRENCE-ID move or cancel.
	replaced *exclusions
}

type occurrence struct {
	start  stamp
	length length
}

// event reads a VEVENT. It returns nil for one that is cancelled.
func (r *reader) event(c *component) (*event, error) {
	e := &event{line: c.line, replaced: r.replacedIn(c.value("UID"))}
	id, replaces := c.first("RECURRENCE-ID")
	if replaces {
		if err := r.replace(id, e.replaced); err != nil {
			return nil, err
		}
		e.replaced = &exclusions{} // so that it does not replace itself
	}
	if strings.EqualFold(c.value("STATUS"), "CANCELLED") {
		return nil, nil
	}
	if err := r.readTimes(c, e); err != nil {
		return nil, err
	}
	if replaces {
		return e, nil // some exporters copy the series' rule into it
	}
	return e, r.readRepeats(c, e)
}

func (r *reader) replacedIn(uid string) *exclusions {
	if r.replaced[uid] == nil || uid == "" {
		r.replaced[uid] = &exclusions{}
	}
	return r.replaced[uid]
}

func (r *reader) replace(id property, replaced *exclusions) error {
	value, parameters, err := id.parse()
	if err != nil {
		return err
	}
	if parameters["RANGE"] != "" {
		return id.errorf("RECURRENCE-ID with RANGE is not supported; end the series with UNTIL, and start a new one")
	}
	s, err := r.stamp(id, value, parameters["TZID"])
	if err == nil {
		replaced.add(s, r.dateOf(s))
	}
	return err
}

func (r *reader) readTimes(c *component, e *event) error {
	start, ok := c.first("DTSTART")
	if !ok {
		return errorAt(c.line, "the event has no DTSTART; add one, or remove the event")
	}
	for p := range c.all("DTSTART") {
		if p.text != start.text {
			return p.errorf("the event has a second DTSTART; give each its own BEGIN:VEVENT and END:VEVENT")
		}
	}
	var err error
	if e.start, err = r.onlyStamp(start); err != nil {
		return err
	}
	e.start = e.start.or(r.home)
	e.length, err = r.lengthOf(c, e.start)
	if err != nil || e.length != (length{}) {
		return err
	}
	if e.start.isDate {
		e.length.wall = int64(day.Seconds())
	} else {
		r.warn(start.line, "an event that ends when it starts closes nothing; give it a later DTEND")
	}
	return nil
}

func (r *reader) lengthOf(c *component, start stamp) (length, error) {
	if p, ok := c.first("DTEND"); ok {
		end, err := r.onlyStamp(p)
		if err != nil {
			return length{}, err
		}
		return r.lengthTo(p, start, end)
	}
	if p, ok := c.first("DURATION"); ok {
		return parseLength(p, c.value("DURATION"))
	}
	return length{}, nil
}

func (r *reader) lengthTo(p property, start, end stamp) (length, error) {
	if end.isDate {
		end.zone = r.home
	}
	l := between(start, end.or(start.zone))
	if l.wall < 0 || l.exact < 0 {
		return l, p.errorf("%s is before the event's start", p.name)
	}
	return l, nil
}

// listedPeriods returns the occurrences that need no rule: DTSTART and each RDATE.
func (e *event) listedPeriods() []times.Period {
	var periods []times.Period
	for _, o := range append(e.added, occurrence{e.start, e.length}) {
		if e.keeps(o.start) {
			periods = append(periods, o.length.from(o.start))
		}
	}
	return periods
}

// repeats yields the occurrences after the first that may overlap [from, to).
func (e *event) repeats(from, to time.Time, work *budget) iter.Seq[times.Period] {
	// A day each way covers every zone's offset.
	from = later(from.Add(-day), -e.length.wall-e.length.exact)
	to = to.Add(day)
	return func(yield func(times.Period) bool) {
		start := e.start
		for _, rule := range e.rules {
			for start.reading = range rule.between(from, to, work) {
				if e.keeps(start) && !yield(e.length.from(start)) {
					return
				}
			}
		}
	}
}

func (e *event) keeps(start stamp) bool {
	return !e.excluded.has(start) && !e.replaced.has(start)
}
