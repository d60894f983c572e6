package workflow

import (
	"cmp"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
	"bide/internal/core/workflow/syntax"
)

// MaxWindow is the longest window, by the wall clock.
const MaxWindow = 5 * day

// delayForms are the keys of which a delayed start has one.
var delayForms = []string{"always", "window", "calendar"}

var windowKeys = syntax.Keys{
	{Name: "start", Type: syntax.String{}, Required: true, Help: "A time, such as 2027-12-24T12:00."},
	{Name: "end", Type: syntax.String{}, Required: true, Help: "The first time that is not held."},
	{Name: "timezone", Type: syntax.Zone, Help: "In place of the workflow's zone.", Label: "Time zone"},
	{
		Name: "repeat", Default: "none",
		Type: syntax.Choice{
			{Word: "none", Label: "Does not repeat"},
			{Word: string(times.Weekly), Label: "Weekly"},
			{Word: string(times.Monthly), Label: "Monthly"},
			{Word: string(times.Yearly), Label: "Yearly"},
		},
		Help: "How the window comes round.",
	},
}

var delayedStartKeys = syntax.Keys{
	{Name: "name", Type: syntax.Text{}, Required: true, Help: "What a held run's reason calls it.", Hint: "Shown as the reason of each held run."},
	DescriptionKey,
	{
		Name: "always", Type: syntax.Duration{Span: document.Span{Shortest: "15m", Longest: "5d"}},
		Help:  "Holds every run for that long.",
		Label: "Hold each run for", Starter: "2h",
	},
	{Name: "window", Type: syntax.Mapping{Keys: windowKeys}, Help: "Holds the runs that are triggered in a period of at most 5 days."},
	{Name: "calendar", Type: NameType, Help: "Holds runs while this calendar is closed."},
	{
		Name: "buffer", Default: "random",
		Type: syntax.AnyOf{
			syntax.Choice{
				{Word: "random", Label: "Spread over the hour after the end", Hint: "So that a backlog does not arrive all at once."},
				{Word: "none", Label: "All at the end itself"},
			},
			syntax.Flag{},
		},
		Help:  "random spreads held runs over the hour after the end. none starts them all at once.",
		Label: "Start the held runs",
	},
}

var delayedStartSetting = &Setting{
	Key: syntax.Key{
		Name: "delayed_start", Type: syntax.OrNone{Of: syntax.Mapping{Keys: delayedStartKeys}},
		Help: "Holds triggered runs back. It takes one of " + document.Join(delayForms, "and") + ".",
	},
	Section: delaySection,
	OneOf:   delayForms,
	binding: binding{read: readDelayedStart, show: showDelayedStart},
}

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

func readDelayedStart(in reading, s *Settings) {
	if !in.node.Present() {
		return
	}
	f := delayedStartKeys.Read(in.node)
	d := &DelayedStart{Name: delayName(f.Get("name")), Description: optionalText(f.Get("description"))}
	if f.Get("buffer").IsBool() {
		d.Buffer = f.Flag("buffer")
	} else {
		d.Buffer = f.Word("buffer") == "random"
	}
	switch f.ExactlyOne(delayForms...) {
	case "always":
		d.Always = f.Duration("always")
		d.Buffer = false
	case "window":
		d.Window = in.window(f.Get("window"))
	case "calendar":
		d.Calendar = in.calendar(f.Get("calendar"))
	}
	if in.workflow.Trigger.Kind() == "manual" {
		in.node.Warnf("%s holds nothing, since runs by hand and calls are not delayed; give the workflow a trigger", in.node.Name)
	}
	s.DelayedStart = d
}

func delayName(n document.Node) string {
	name, ok := n.Text()
	if ok && (name == "" || len(name) > 200) {
		n.Errorf("%s must be between 1 and 200 characters long", n.Name)
	}
	return name
}

func showDelayedStart(s *Settings, written spelling) any {
	d := s.DelayedStart
	if d == nil {
		return nil
	}
	shown := map[string]any{"name": d.Name}
	if d.Description != "" {
		shown["description"] = d.Description
	}
	if d.Always > 0 {
		shown["always"] = written.at("always").duration(d.Always)
		return shown
	}
	shown["buffer"] = "none"
	if d.Buffer {
		shown["buffer"] = "random"
	}
	if d.Window == nil {
		shown["calendar"] = d.Calendar
		return shown
	}
	window := written.at("window")
	shown["window"] = map[string]any{
		"start":    window.at("start").text(d.Window.Start.String()),
		"end":      window.at("end").text(d.Window.End.String()),
		"timezone": d.Window.Zone.String(),
		"repeat":   cmp.Or(string(d.Window.Repeat), "none"),
	}
	return shown
}

func (c *compiler) window(n document.Node) *times.Window {
	f := windowKeys.Read(n)
	w := &times.Window{Zone: f.Get("timezone").Zone(c.workflow.Zone)}
	if repeat := f.Word("repeat"); repeat != "none" {
		w.Repeat = times.Repeat(repeat)
	}
	parse := func(text string) (times.Wall, error) { return times.ParseWall(text, w.Zone) }
	var hasStart, hasEnd bool
	w.Start, hasStart = document.Parsed(f.Get("start"), parse)
	w.End, hasEnd = document.Parsed(f.Get("end"), parse)
	if !hasStart || !hasEnd {
		return w
	}
	end := f.Get("end")
	if length := w.Length(); length <= 0 {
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
