// Package ical reads the events of an iCalendar file (RFC 5545) as periods of time.
package ical

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bide/internal/base/times"
)

const (
	day = 24 * time.Hour
	// maxProblems keeps a flaw that every event has from filling the screen.
	maxProblems = 10
)

// Events is the events of one or more files. Once read it is never changed.
type Events struct {
	single    []times.Period
	repeating []*event
}

// Join adds the events of another file.
func (e *Events) Join(other Events) {
	e.single = append(e.single, other.single...)
	e.repeating = append(e.repeating, other.repeating...)
}

// Parse reads text as Text returns it. Dates, and times that name no zone, are
// read in home. Unless every problem is a warning, the events are incomplete.
func Parse(text string, home *time.Location) (Events, []Problem) {
	r := reader{home: home, replaced: map[string]*exclusions{}}
	components, err := parseComponents(text)
	if err != nil {
		r.fail(err)
		return Events{}, r.problems
	}
	r.zones = newZones(components)
	r.midnights = []*time.Location{home, time.UTC}
	if zone, ok := r.zones.ofOwner(); ok {
		r.midnights = append(r.midnights, zone)
	}

	var read []*event
	if i := slices.IndexFunc(components, isDatedNonEvent); i >= 0 {
		r.warn(components[i].line, fmt.Sprintf("%.40q is not an event (VEVENT), so it closes nothing", components[i].name))
	}
	components = slices.DeleteFunc(components, func(c *component) bool { return c.name != "VEVENT" })
	for _, c := range components {
		e, err := r.event(c)
		if err != nil {
			r.fail(err)
			if len(r.problems) == maxProblems {
				break
			}
			continue
		}
		if e != nil {
			read = append(read, e)
		}
	}
	if len(components) == 0 {
		r.warn(1, "the file has no events (VEVENT), so it closes nothing")
	}
	if i := slices.IndexFunc(components, isObservance); i >= 0 {
		r.warn(components[i].line, "this event is an observance and no public holiday, but every event closes the calendar; export the public holidays alone")
	}

	// Only now is it known which occurrences later events replace.
	var events Events
	for _, e := range read {
		events.single = append(events.single, e.listedPeriods()...)
		if len(e.rules) > 0 {
			events.repeating = append(events.repeating, e)
		}
	}
	return events, append(r.problems, r.warnings...)
}

func isDatedNonEvent(c *component) bool {
	return c.name != "VEVENT" && c.name != "STANDARD" && c.name != "DAYLIGHT" && c.value("DTSTART") != ""
}

// isObservance knows how Google's holiday calendars mark such days as Halloween.
func isObservance(c *component) bool {
	return strings.HasPrefix(c.value("DESCRIPTION"), `Observance\n`)
}

// A reader holds what the events of one file share.
type reader struct {
	home  *time.Location
	zones *zones
	// midnights are the zones whose midnight a time in UTC may stand for.
	midnights          []*time.Location
	replaced           map[string]*exclusions
	problems, warnings []Problem
}

func (r *reader) fail(err error) {
	line, _ := errors.AsType[lineError](err)
	if !slices.Contains(r.problems, line.Problem) { // a flawed zone fails each event in it
		r.problems = append(r.problems, line.Problem)
	}
}

// warn reports only the first place that a message applies to.
func (r *reader) warn(line int, message string) {
	if !slices.ContainsFunc(r.warnings, func(p Problem) bool { return p.Message == message }) {
		r.warnings = append(r.warnings, Problem{Line: line, Message: message, Warning: true})
	}
}

// MaxOccurrences bounds the occurrences in any span that is asked for.
const MaxOccurrences = 100_000

// ErrTooMany says that a span holds more than MaxOccurrences.
var ErrTooMany = errors.New("its iCalendar events occur more often than the limit of 100,000 times")

// Between returns, in no order, the whole occurrences that overlap [from, to).
func (e Events) Between(from, to time.Time) ([]times.Period, error) {
	var periods []times.Period
	keep := func(p times.Period) bool {
		if p.End.After(from) && p.Start.Before(to) && p.End.After(p.Start) {
			periods = append(periods, p)
		}
		return len(periods) <= MaxOccurrences
	}
	for _, p := range e.single {
		if !keep(p) {
			return nil, ErrTooMany
		}
	}
	work := fullBudget
	for _, event := range e.repeating {
		for p := range event.repeats(from, to, &work) {
			if !keep(p) {
				return nil, ErrTooMany
			}
		}
		if work.spent() {
			return nil, fmt.Errorf("its iCalendar repeat rules take too long to work out, at the event on line %d; remove or simplify some", event.line)
		}
	}
	return periods, nil
}
