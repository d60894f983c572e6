package times

import (
	"errors"
	"fmt"
	"time"

	"bide/internal/base/mask"
)

var errPartOfDay = errors.New("has a fraction of a day or more; write whole units, as in 1d12h")

// Offset moves a time by calendar months and days, and then by an exact duration.
// The zero Offset moves nothing.
type Offset struct {
	months, days int
	exact        time.Duration
	hasDays      bool
}

// DateOffset returns the Offset of so many months and days.
func DateOffset(months, days int) Offset {
	return Offset{months: months, days: days, hasDays: true}
}

// ParseOffset reads an offset such as -2h, 3d, 2d9h, 1mo or "1 year". Its sign
// counts for the whole.
func ParseOffset(s string) (Offset, error) {
	o, err := parseOffset(s)
	if err != nil {
		return Offset{}, fmt.Errorf("%s %w", mask.Quote(s), err)
	}
	return o, nil
}

func parseOffset(s string) (o Offset, err error) {
	written, err := parseSpan(s)
	if err != nil {
		return o, err
	}
	if _, err := total(written.terms); err != nil {
		return o, err
	}
	var exact []term
	for _, t := range written.terms {
		if t.months == 0 && t.length < day {
			exact = append(exact, t)
			continue
		}
		if !t.amount.IsInt() {
			return o, errPartOfDay
		}
		amount := int(t.amount.Num().Int64())
		o.months += amount * t.months
		o.days += amount * int(t.length/day)
		o.hasDays = true
	}
	o.exact, err = total(exact)
	if written.negative {
		o.months = -o.months
		o.days = -o.days
		o.exact = -o.exact
	}
	return o, err
}

// HasDays reports whether o was written with days or a longer unit, even as 0d.
func (o Offset) HasDays() bool {
	return o.hasDays
}

// Target returns, in UTC, when a wait for t with this offset ends. If the offset
// has days or at is given, it counts from at, or else 00:00, on t's day in zone.
func (o Offset) Target(t time.Time, at *Clock, zone *time.Location) time.Time {
	if !o.hasDays && at == nil {
		return t.UTC().Add(o.exact)
	}
	reading := o.moveDate(Reading(t, zone)).Truncate(day)
	if at != nil {
		reading = reading.Add(at.sinceMidnight)
	}
	return Resolve(reading, zone).Add(o.exact)
}

// Add returns t moved by o, in UTC. Months and days keep the time that the wall
// clock in zone shows, months stop at the month's end, and hours are exact.
func (o Offset) Add(t time.Time, zone *time.Location) time.Time {
	if o.months != 0 || o.days != 0 {
		t = Resolve(o.moveDate(Reading(t, zone)), zone)
	}
	return t.UTC().Add(o.exact)
}

func (o Offset) moveDate(reading time.Time) time.Time {
	return addMonths(reading, o.months).AddDate(0, 0, o.days)
}
