package calendar

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// A week holds the shifts that start on each weekday.
type week [7][]shift

// closed returns the periods between the shifts, for at least all of [from, to).
func (w *week) closed(from, to time.Time, zone *time.Location) []times.Period {
	var open, closed []times.Period
	// A shift ends up to two days after its day starts, and a zone is up to a day off.
	for date := from.Add(-3 * day); date.Before(to.Add(day)); date = date.Add(day) {
		for _, s := range w[date.Weekday()] {
			open = append(open, times.Period{Start: times.Resolve(date.Add(s.start), zone), End: times.Resolve(date.Add(s.end), zone)})
		}
	}
	for _, p := range merge(open) {
		closed = append(closed, times.Period{Start: from, End: p.Start})
		from = p.End
	}
	return append(closed, times.Period{Start: from, End: to})
}

// compileWeek reads "open". Without it a calendar is always open, which is nil.
func compileWeek(n document.Node) *week {
	if !n.Present() {
		return nil
	}
	pairs := n.Pairs()
	if len(pairs) == 0 && (n.IsMapping() || n.IsNull()) {
		n.Errorf("%s names no days; write it like {mon-fri: 09:00-17:00}, or remove it to be always open", n.Name)
	}
	var w week
	var keys [7]string
	for _, pair := range pairs {
		days, _ := document.Parsed(pair.Key, parseDays)
		shifts := compileShifts(pair.Value)
		for _, weekday := range days {
			if earlier := keys[weekday]; earlier != "" && earlier != pair.Name() {
				pair.Key.Errorf("%s is in both %q and %q; name each day once, with a list of hours for a split day", weekday, earlier, pair.Name())
				break
			}
			keys[weekday], w[weekday] = pair.Name(), shifts
		}
	}
	return &w
}

var (
	dashes    = regexp.MustCompile(`\s*[-‐‑–—−]\s*|\s+to\s+`)
	commas    = regexp.MustCompile(`\s*[,&]\s*|\s+and\s+`)
	dayGroups = map[string]string{"daily": "mon-sun", "weekdays": "mon-fri", "weekend": "sat-sun", "weekends": "sat-sun"}
)

// items splits a list as people type it, and gives each range in it a plain hyphen.
func items(text string) []string {
	return commas.Split(dashes.ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), "-"), -1)
}

// parseDays reads "Monday", "mon-thu", "fri-mon" or "sat,sun".
func parseDays(text string) ([]time.Weekday, error) {
	var days []time.Weekday
	for _, item := range items(text) {
		if group, ok := dayGroups[item]; ok {
			item = group
		}
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstKnown := weekdayNamed(from)
		last, lastKnown := weekdayNamed(to)
		if !firstKnown || !lastKnown {
			return nil, fmt.Errorf(`%.40q is not a day or a range of days; write it like mon, mon-thu or "sat,sun"`, item)
		}
		for ; first != last; first = (first + 1) % 7 {
			days = append(days, first)
		}
		days = append(days, last)
	}
	return days, nil
}

func weekdayNamed(text string) (time.Weekday, bool) {
	text = strings.TrimSuffix(strings.TrimSuffix(text, "."), "days")
	for weekday := range time.Weekday(7) {
		if len(text) >= 2 && strings.HasPrefix(strings.ToLower(weekday.String()), text) {
			return weekday, true
		}
	}
	return 0, false
}
