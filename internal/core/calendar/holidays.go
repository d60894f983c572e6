package calendar

import (
	"errors"
	"fmt"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
	"bide/internal/core/calendar/holiday"
)

const maxRegions = 100

var errHolidaysUnknown = errors.New("its public holidays are not known")

// A region is an item of a calendar's "holidays".
type region struct {
	holiday.Region
	// known is its years in the calendar's zone.
	known times.Period
}

func (c *compiler) addRegions(n document.Node) {
	codes := n.OneOrMany()
	if len(codes) > maxRegions {
		n.Errorf("%s has %d regions, but the limit is %d", n.Name, len(codes), maxRegions)
		return
	}
	for _, code := range codes {
		found, ok := document.Parsed(code, holiday.Find)
		if !ok {
			continue
		}
		for _, warning := range found.Warnings() {
			code.Warnf("%s", warning)
		}
		c.regions = append(c.regions, region{Region: found, known: times.Period{
			Start: times.Resolve(startOfYear(found.FirstYear), c.Zone).UTC(),
			End:   times.Resolve(startOfYear(found.LastYear+1), c.Zone).UTC(),
		}})
	}
}

// nextClosed is nextListed, but never passes time off as open that could be a
// holiday. If t is open, it stops with an empty period where the known holidays
// end, and fails if t is outside them. What is listed as closed is closed in any year.
func (c *Calendar) nextClosed(t time.Time) (times.Period, error) {
	closed, err := c.nextListed(t)
	if err != nil || !closed.Start.After(t) {
		return closed, err
	}
	for _, r := range c.regions {
		if t.Before(r.known.Start) || !t.Before(r.known.End) {
			return times.Period{}, fmt.Errorf("calendar %s cannot tell whether %s is open: %w; %s has them for %d to %d",
				c.Name, c.date(t), errHolidaysUnknown, r.Code, r.FirstYear, r.LastYear)
		}
		if closed.Start.After(r.known.End) {
			closed = times.Period{Start: r.known.End, End: r.known.End}
		}
	}
	return closed, nil
}
