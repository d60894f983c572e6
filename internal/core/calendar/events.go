package calendar

import (
	"strconv"
	"strings"

	"bide/internal/base/document"
	"bide/internal/core/calendar/ical"
)

const maxFiles = 100

// addEvents reads an item with "ics". That is the file's path, or only its name
// where "text" holds the file, or the text itself.
func (c *compiler) addEvents(f document.Fields) {
	n := f.Get("ics")
	c.files++
	if c.files == maxFiles+1 {
		n.Errorf("the calendar has more iCalendar files than the limit of %d; join some into one", maxFiles)
	}
	path, ok := n.Text()
	if !ok || c.files > maxFiles || c.textSize > MaxICalendarSize {
		return
	}
	var data []byte
	subject := strconv.Quote(path)
	isRead := false
	switch {
	case f.Has("text"):
		var text string
		text, ok = f.Get("text").Text()
		data = []byte(text)
		c.inlineSize += len(text)
	case strings.Contains(path, "\n"):
		data = []byte(path)
		c.inlineSize += len(path)
		subject = n.Name
	default:
		data, ok = c.load(n, path)
		isRead = true
	}
	if !ok {
		return
	}
	if len(data) > MaxICalendarSize {
		n.Errorf("%s is larger than the limit of %d MB for an iCalendar file", subject, MaxICalendarSize>>20)
		return
	}
	text := ical.Text(data)
	c.textSize += len(text)
	if c.textSize > MaxICalendarSize {
		n.Errorf("with %s, the calendar's iCalendar files together are larger than the limit of %d MB", subject, MaxICalendarSize>>20)
		return
	}
	if isRead {
		c.read = append(c.read, document.Addition{Mapping: f.Node, Key: "text", Text: text})
	}
	events, problems := ical.Parse(text, c.Zone)
	c.events.Join(events)
	for _, problem := range problems {
		if problem.Warning {
			n.Warnf("%s, %s", subject, problem)
		} else {
			n.Errorf("%s, %s", subject, problem)
		}
	}
}

func (c *compiler) load(n document.Node, path string) ([]byte, bool) {
	switch {
	case strings.Contains(path, "://"):
		n.Errorf("%s is a URL, but nothing is fetched; download the file and give its path", n.Name)
	case c.readFile == nil:
		n.Errorf(`%s is the path %q, but no file is read here; apply the calendar with the CLI, which sends the file's text, or put that under "text" beside it`, n.Name, path)
	default:
		data, err := c.readFile(path)
		if err != nil {
			n.Errorf("%s: cannot read %q: %v", n.Name, path, err)
		}
		return data, err == nil
	}
	return nil, false
}
