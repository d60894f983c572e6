package calendar

import (
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"bide/internal/base/times"
)

// cachedYears holds all that Check looks at, and the years on either side.
const cachedYears = checkedYears + 3

// A year is a calendar worked out for one year of UTC.
type year struct {
	// closed is in order, merged, and cut at the year's ends.
	closed []times.Period
	// occurrences holds, in order, the Unix times at which iCalendar events start.
	occurrences []int64
}

func (y *year) occurrencesBefore(t time.Time) int {
	count, _ := slices.BinarySearch(y.occurrences, t.Unix())
	return count
}

// nextListed returns the first closed period of t's year that ends after t or,
// if there is none, an empty period at the year's end. t must be in UTC.
func (c *Calendar) nextListed(t time.Time) (times.Period, error) {
	y, err := c.year(t.Year())
	if err != nil {
		return times.Period{}, err
	}
	if i := sort.Search(len(y.closed), func(i int) bool { return y.closed[i].End.After(t) }); i < len(y.closed) {
		return y.closed[i], nil
	}
	end := startOfYear(t.Year() + 1)
	return times.Period{Start: end, End: end}, nil
}

// year works a year out once, however many ask for it at the same time.
func (c *Calendar) year(number int) (*year, error) {
	load, ok := c.years.Get(number)
	if !ok {
		load = sync.OnceValues(func() (*year, error) { return c.expand(number) })
		if earlier, ok, _ := c.years.PeekOrAdd(number, load); ok {
			load = earlier
		}
	}
	return load()
}

func (c *Calendar) expand(number int) (*year, error) {
	start, end := startOfYear(number), startOfYear(number+1)
	closed, err := c.events.Between(start, end)
	if err != nil {
		return nil, fmt.Errorf("calendar %s, in %d: %w", c.Name, number, err)
	}
	y := &year{}
	for _, p := range closed {
		if !p.Start.Before(start) {
			y.occurrences = append(y.occurrences, p.Start.Unix())
		}
	}
	slices.Sort(y.occurrences)

	closed = append(closed, c.closures...)
	if c.week != nil {
		closed = append(closed, c.week.closed(start, end, c.Zone)...)
	}
	for _, region := range c.regions {
		// In UTC, a holiday may reach into the year next to its own.
		for _, date := range slices.Concat(region.Days(number-1), region.Days(number), region.Days(number+1)) {
			closed = append(closed, wholeDay(date, c.Zone))
		}
	}
	for i, p := range closed {
		if p.Start.Before(start) {
			closed[i].Start = start
		}
		if p.End.After(end) {
			closed[i].End = end
		}
	}
	y.closed = slices.Clone(merge(closed))
	return y, nil
}

func startOfYear(number int) time.Time { return time.Date(number, 1, 1, 0, 0, 0, 0, time.UTC) }

// wholeDay returns the day in zone that has the date of a midnight in UTC.
func wholeDay(date time.Time, zone *time.Location) times.Period {
	return times.Period{Start: times.Resolve(date, zone), End: times.Resolve(date.Add(day), zone)}
}

// merge sorts periods in place, joins those that touch and drops empty ones.
func merge(periods []times.Period) []times.Period {
	slices.SortFunc(periods, func(a, b times.Period) int { return a.Start.Compare(b.Start) })
	merged := periods[:0]
	for _, p := range periods {
		switch last := len(merged) - 1; {
		case !p.End.After(p.Start):
		case last < 0 || p.Start.After(merged[last].End):
			merged = append(merged, p)
		case p.End.After(merged[last].End):
			merged[last].End = p.End
		}
	}
	return merged
}
