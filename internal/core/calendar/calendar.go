// Package calendar compiles calendar documents, and answers when a calendar is open.
package calendar

import (
	"errors"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/base/times"
	"bide/internal/core/calendar/ical"
)

const (
	day = 24 * time.Hour
	// checkedYears is how far ahead a calendar must open, and keep within its limits.
	checkedYears = 5
	// searchedYears bounds every search.
	searchedYears = 100
)

// Calendar is a compiled calendar document. Callers do not change it, and it is
// safe for concurrent use. Every time that it returns is in UTC.
type Calendar struct {
	Name, Description string
	Zone              *time.Location
	// Source is the document with the text of each iCalendar file in it, so
	// that it compiles to the same calendar with no file to read.
	Source string

	week     *week // nil if always open
	regions  []region
	closures []times.Period
	events   ical.Events
	years    *lru.Cache[int, func() (*year, error)]
}

// Check makes the checks that depend on the time: that the calendar opens in the
// next 5 years, and that its iCalendar events keep within their limit in them.
func (c *Calendar) Check(now time.Time) error {
	end := now.AddDate(checkedYears, 0, 0)
	if err := c.checkOccurrences(now, end); err != nil {
		return err
	}
	opens, err := c.opensBefore(now, end)
	if errors.Is(err, errHolidaysUnknown) {
		return nil // Compile has warned of it
	}
	if err == nil && !opens.Before(end) {
		return fmt.Errorf(`calendar %s is closed for the next %d years, so it would hold runs for ever; check "open" and "closed"`, c.Name, checkedYears)
	}
	return err
}

// OpensAt returns t if the calendar is open then, and else the end of the closed
// period. Periods that touch are one.
func (c *Calendar) OpensAt(t time.Time) (time.Time, error) {
	limit := t.AddDate(searchedYears, 0, 0)
	opens, err := c.opensBefore(t, limit)
	if err == nil && !opens.Before(limit) {
		return time.Time{}, fmt.Errorf("calendar %s does not open within %d years of %s", c.Name, searchedYears, c.date(t))
	}
	return opens, err
}

// OpenOn says whether any of that day, in the calendar's zone, is open.
func (c *Calendar) OpenOn(year int, month time.Month, day int) (bool, error) {
	whole := wholeDay(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), c.Zone)
	opens, err := c.opensBefore(whole.Start, whole.End)
	return err == nil && opens.Before(whole.End), err
}

// Add returns the first time at which so much open time has passed since t. That
// may be the moment of closing.
func (c *Calendar) Add(t time.Time, open time.Duration) (time.Time, error) {
	if open < 0 {
		return time.Time{}, errors.New("open time cannot be counted backwards")
	}
	left := open
	limit := t.AddDate(searchedYears, 0, 0)
	for at := t.UTC(); at.Before(limit); {
		closed, err := c.nextClosed(at)
		if err != nil {
			return time.Time{}, err
		}
		untilClosed := max(closed.Start.Sub(at), 0)
		if left <= untilClosed {
			return at.Add(left), nil
		}
		left -= untilClosed
		at = closed.End
	}
	return time.Time{}, fmt.Errorf("calendar %s is not open for %s within %d years of %s", c.Name, times.FormatDuration(open), searchedYears, c.date(t))
}

// opensBefore returns the first open time from t on or, if there is none before
// limit, a time that is not before limit. With an error, it returns how far it came.
func (c *Calendar) opensBefore(t, limit time.Time) (time.Time, error) {
	for t = t.UTC(); t.Before(limit); {
		closed, err := c.nextClosed(t)
		if err != nil {
			return t, err
		}
		if closed.Start.After(t) {
			break
		}
		t = closed.End
	}
	return t, nil
}

func (c *Calendar) date(t time.Time) string { return t.In(c.Zone).Format(time.DateOnly) }
