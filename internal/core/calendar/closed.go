package calendar

import (
	"errors"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/calendar/ical"
)

// Closed returns, in order, the closed periods that overlap [from, to), which
// may span 100 years. Periods that touch are one. Each has its true start and
// end, unless that is over 100 years away; then it is cut at from or to. One that
// reaches past the years whose holidays are known ends where it is last known to be closed.
func (c *Calendar) Closed(from, to time.Time) ([]times.Period, error) {
	from, to = from.UTC(), to.UTC()
	if to.After(from.AddDate(searchedYears, 0, 0)) {
		return nil, fmt.Errorf("%s to %s is longer than the limit of %d years; ask for less", c.date(from), c.date(to), searchedYears)
	}
	if err := c.checkOccurrences(from, to); err != nil {
		return nil, err
	}
	var periods []times.Period
	for at := from; at.Before(to); {
		closed, err := c.nextClosed(at)
		if err != nil {
			return nil, err
		}
		at = closed.End
		if closed.Start.Before(to) {
			periods = append(periods, closed)
		}
	}
	periods = merge(periods)
	if len(periods) == 0 {
		return nil, nil
	}
	first, last := &periods[0], &periods[len(periods)-1]
	var err error
	first.Start, err = c.trueStart(first.Start, from)
	if err != nil && !errors.Is(err, errHolidaysUnknown) {
		return nil, err
	}
	limit := to.AddDate(searchedYears, 0, 0)
	last.End, err = c.opensBefore(last.End, limit)
	if err != nil && !errors.Is(err, errHolidaysUnknown) {
		return nil, err
	}
	if !last.End.Before(limit) {
		last.End = to
	}
	return periods, nil
}

// trueStart follows a period that starts with its year back into the years before.
func (c *Calendar) trueStart(start, from time.Time) (time.Time, error) {
	for limit := from.AddDate(-searchedYears, 0, 0); start.After(limit); {
		closed, err := c.nextClosed(start.Add(-time.Nanosecond))
		if err != nil || !closed.Start.Before(start) {
			return start, err
		}
		start = closed.Start
	}
	return from, nil
}

func (c *Calendar) checkOccurrences(from, to time.Time) error {
	count := 0
	for number := from.UTC().Year(); startOfYear(number).Before(to); number++ {
		y, err := c.year(number)
		if err != nil {
			return err
		}
		count += y.occurrencesBefore(to) - y.occurrencesBefore(from)
		if count > ical.MaxOccurrences {
			return fmt.Errorf("calendar %s, from %s to %s: %w", c.Name, c.date(from), c.date(to), ical.ErrTooMany)
		}
	}
	return nil
}
