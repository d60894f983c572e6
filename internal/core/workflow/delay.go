package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// MaxWindow is the longest window, by the wall clock.
const MaxWindow = 5 * day

// DelayForms are the keys of which a delayed start has one.
var DelayForms = []string{"always", "window", "calendar"}

// DelayedStart holds triggered runs back: for Always, until the end of Window, or while Calendar is closed.
type DelayedStart struct {
	Name, Description string
	// Buffer spreads the runs that a window or calendar held over the hour after its end.
	Buffer   bool
	Always   time.Duration
	Window   *times.Window
	Calendar string
}

// HoldsUntil returns the time to which a run triggered at t is held, before any buffer. It knows no calendar.
func (d *DelayedStart) HoldsUntil(t time.Time) (time.Time, bool) {
	switch {
	case d == nil || d.Calendar != "":
		return time.Time{}, false
	case d.Window != nil:
		period, active := d.Window.At(t)
		return period.End, active
	}
	return t.Add(d.Always), true
}

func (c *compiler) delayedStart(n document.Node) *DelayedStart {
	if !n.Present() {
		return nil
	}
	f := n.Fields(append([]string{"name", "description", "buffer"}, DelayForms...)...)
	d := &DelayedStart{Description: optionalText(f.Get("description"))}
	var named bool
	if d.Name, named = f.Require("name").Text(); named && (d.Name == "" || len(d.Name) > 200) {
		f.Get("name").Errorf("%s must be between 1 and 200 characters long", f.Get("name").Name)
	}
	if buffer := f.Get("buffer"); buffer.IsBool() {
		d.Buffer = buffer.Bool(true)
	} else {
		d.Buffer = document.Choice(buffer, "random", "none") == "random"
	}
	switch f.ExactlyOne(DelayForms...) {
	case "always":
		d.Always, d.Buffer = f.Get("always").Duration(document.Span{Shortest: "15m", Longest: "5d"}, 0), false
	case "window":
		d.Window = c.window(f.Get("window"))
	case "calendar":
		d.Calendar = c.calendar(f.Get("calendar"))
	}
	if c.workflow.Trigger.Kind() == "manual" {
		n.Warnf("%s holds nothing, since runs by hand and calls are not delayed; give the workflow a trigger", n.Name)
	}
	return d
}

func (c *compiler) window(n document.Node) *times.Window {
	f := n.Fields("start", "end", "timezone", "repeat")
	w := &times.Window{Zone: f.Get("timezone").Zone(c.workflow.Zone)}
	if repeat := document.Choice(f.Get("repeat"), "none", times.Weekly, times.Monthly, times.Yearly); repeat != "none" {
		w.Repeat = repeat
	}
	parse := func(text string) (times.Wall, error) { return times.ParseWall(text, w.Zone) }
	var hasStart, hasEnd bool
	w.Start, hasStart = document.Parsed(f.Require("start"), parse)
	w.End, hasEnd = document.Parsed(f.Require("end"), parse)
	if !hasStart || !hasEnd {
		return w
	}
	if end, length := f.Get("end"), w.Length(); length <= 0 {
		end.Errorf("%s must be after its start, by at most 5d; a date alone means 00:00, and the end is not included", end.Name)
	} else if length > MaxWindow {
		end.Errorf("%s is %s after its start, but a window must last between 1s and 5d; use a calendar for longer closures", end.Name, times.FormatDuration(length))
	}
	return w
}

// ChangeBesidesEnd names what differs in another delayed start from this one, which has a window, apart from the window's end.
func (d *DelayedStart) ChangeBesidesEnd(other *DelayedStart) string {
	switch {
	case other.Window == nil:
		return "form"
	case other.Window.Zone.String() != d.Window.Zone.String():
		return "time zone"
	case other.Window.Start != d.Window.Start:
		return "start"
	case other.Window.Repeat != d.Window.Repeat:
		return "repeat"
	case other.Buffer != d.Buffer:
		return "buffer"
	case other.Name != d.Name:
		return "name"
	case other.Description != d.Description:
		return "description"
	}
	return ""
}
