// Package year draws the next twelve months, a row a month, with the periods in which runs are held.
package year

import (
	"embed"
	"fmt"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/calendar"
	"bide/internal/entry/console/page"
)

//go:embed year.css
var files embed.FS

// Styles must be among the assets of a page with a Picture.
var Styles = page.NewAsset(files, "year.css")

// The measures of the drawing. A day's cell is its step less the gap.
const (
	left, top        = 76, 20
	dayStep, rowStep = 20, 20
	gap              = 2
	// thinnest keeps a short period from vanishing.
	thinnest = 1.5
	// periodsListed is how many are also given in words.
	periodsListed = 3
)

// Year is twelve months from a moment on.
type Year struct {
	From, To time.Time
	Zone     *time.Location
	// Periods are in order, and do not overlap.
	Periods []times.Period
}

// From returns a year with no periods.
func From(now time.Time, zone *time.Location) Year {
	return Year{From: now, To: now.AddDate(1, 0, 0), Zone: zone}
}

// Closed returns a year with the periods in which a calendar is closed.
func Closed(c *calendar.Calendar, now time.Time) (y Year, err error) {
	y = From(now, c.Zone)
	y.Periods, err = c.Closed(y.From, y.To)
	return y, err
}

// drawing holds SVG paths.
type drawing struct {
	months                    []string
	weekdays, weekends, today string
	// wholeDays and parts are what the periods cover. They are drawn apart, so that a holiday stands out from the nights around it.
	wholeDays, parts string
}

// wall returns what the zone's clocks show, as a time in UTC, where every day is as wide as the next.
func (y Year) wall(t time.Time) time.Time { return times.Reading(t, y.Zone) }

func (y Year) draw() drawing {
	const day = 24 * time.Hour
	var d drawing
	var weekdays, weekends, wholeDays, parts strings.Builder
	first := y.wall(y.From).Truncate(day)
	last := y.wall(y.To)
	periods := y.Periods
	for date := first; date.Before(last); date = date.Add(day) {
		if date.Day() == 1 || len(d.months) == 0 {
			d.months = append(d.months, date.Format("Jan 2006"))
		}
		box := func(from, to float64) string {
			const width, height = dayStep - gap, rowStep - gap
			drawn := max((to-from)*width, thinnest)
			x := float64(left+(date.Day()-1)*dayStep) + min(from*width, width-drawn)
			return fmt.Sprintf("M%.4g %dh%.3gv%dh-%.3gz", x, top+(len(d.months)-1)*rowStep, drawn, height, drawn)
		}
		if date.Equal(first) {
			d.today = box(0, 1)
		}
		if date.Weekday() == time.Saturday || date.Weekday() == time.Sunday {
			weekends.WriteString(box(0, 1))
		} else {
			weekdays.WriteString(box(0, 1))
		}
		share := func(t time.Time) float64 { return min(max(y.wall(t).Sub(date).Hours()/24, 0), 1) }
		for len(periods) > 0 && share(periods[0].End) == 0 {
			periods = periods[1:]
		}
		for i := 0; i < len(periods) && share(periods[i].Start) < 1; i++ {
			from, to := share(periods[i].Start), share(periods[i].End)
			if to-from == 1 {
				wholeDays.WriteString(box(from, to))
			} else {
				parts.WriteString(box(from, to))
			}
		}
	}
	d.weekdays = weekdays.String()
	d.weekends = weekends.String()
	d.wholeDays = wholeDays.String()
	d.parts = parts.String()
	return d
}
