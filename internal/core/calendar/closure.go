package calendar

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// addClosure reads one item of "closed": a date, a start and end, or an iCalendar file.
func (c *compiler) addClosure(n document.Node) {
	if !n.IsMapping() {
		c.addDay(n)
		return
	}
	f := n.Fields("name", "start", "end", "ics", "text")
	f.Get("name").Text() // the name is for whoever reads the document
	switch f.ExactlyOne("start", "ics") {
	case "ics":
		f.Forbid("to an iCalendar file", "end")
		c.addEvents(f)
	case "start":
		f.Forbid(`without "ics"`, "text")
		if f.Has("end") {
			c.addPeriod(f.Get("start"), f.Get("end"))
		} else {
			c.addDay(f.Get("start"))
		}
	}
}

func (c *compiler) addDay(n document.Node) {
	date, ok := parseTime(n, time.UTC)
	if !ok {
		return
	}
	if text, _ := n.Text(); !times.IsDateAlone(text) {
		n.Errorf("%s has a time of day, so it needs an end; write {start: …, end: …}, or the date alone for that whole day", n.Name)
		return
	}
	c.closures = append(c.closures, wholeDay(date, c.Zone))
}

func (c *compiler) addPeriod(from, to document.Node) {
	start, hasStart := parseTime(from, c.Zone)
	end, hasEnd := parseTime(to, c.Zone)
	if hasStart && hasEnd && !end.After(start) {
		to.Errorf("%s must be after the start; the end is not included, so for one whole day leave it out", to.Name)
	}
	c.closures = append(c.closures, times.Period{Start: start, End: end})
}

func parseTime(n document.Node, zone *time.Location) (time.Time, bool) {
	return document.Parsed(n, func(text string) (time.Time, error) { return times.ParseTime(text, zone) })
}
