package settings

import (
	"errors"
	"maps"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
	"bide/internal/entry/console/year"
)

const (
	delayForm   = "delayed_start.form"
	windowStart = "delayed_start.window.start"
	windowEnd   = "delayed_start.window.end"
	windowZone  = "delayed_start.window.timezone"
)

func (f form) fillDelay(delay *workflow.DelayedStart) {
	switch {
	case delay == nil:
	case delay.Window != nil:
		f.set(delayForm, "window")
		f.set(windowStart, pickerTime(delay.Window.Start))
		f.set(windowEnd, pickerTime(delay.Window.End))
	case delay.Calendar != "":
		f.set(delayForm, "calendar")
	default:
		f.set(delayForm, "always")
	}
}

// pickerTime leaves out the offset of a time in a repeated hour, which a date picker cannot hold.
func pickerTime(wall times.Wall) string {
	date, clock, _ := strings.Cut(wall.String(), "T")
	if offset := strings.IndexAny(clock, "+-Z"); offset >= 0 {
		clock = clock[:offset]
	}
	return date + "T" + clock
}

// onlyEndMayChange says whether the delayed start is a window that is active.
func (t *tab) onlyEndMayChange() bool {
	return t.DelayedStartStatus == "active" && t.Compiled.Settings.DelayedStart.Window != nil
}

// patchDelay leaves out the fields that were not sent or not touched, and so keeps them as the document has them.
func patchDelay(sent form, t *tab) map[string]any {
	if !sent.has(delayForm) && t.DelayedStartStatus == "none" {
		return nil
	}
	changed := func(prefix string, keys ...string) map[string]any {
		fields := map[string]any{}
		for _, key := range keys {
			if name := prefix + key; sent.has(name) {
				fields[key] = sent.setting(name)
			}
		}
		return fields
	}
	delay := changed("delayed_start.", "name", "description", "buffer")
	if sent.text("delayed_start.description") == oneLine(t.form.text("delayed_start.description")) {
		delete(delay, "description")
	}
	switch sent.text(delayForm) {
	case "always":
		delay["always"], delay["buffer"] = sent.text("delayed_start.always"), nil
	case "calendar":
		delay["calendar"] = sent.text("delayed_start.calendar")
	default:
		window := changed("delayed_start.window.", "start", "end", "timezone", "repeat")
		sameZone := !sent.has(windowZone) || sent.text(windowZone) == t.form.text(windowZone)
		for key, name := range map[string]string{"start": windowStart, "end": windowEnd} {
			if sameZone && sent.text(name) == t.form.text(name) {
				delete(window, key)
			}
		}
		delay["window"] = window
	}
	return map[string]any{"delayed_start": delay}
}

// oneLine is what a text input makes of a text with line breaks.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "") }

// preview is the next twelve months as the form would have them, or why they cannot be drawn.
type preview struct {
	year    year.Year
	trouble string
}

func showPreview(r *page.Request) error {
	t, err := load(r)
	if err != nil {
		return err
	}
	maps.Copy(t.form, form(r.Form))
	return r.Render(previewPicture(previewOf(r, t.form)))
}

func previewOf(r *page.Request, f form) preview {
	var p preview
	var err error
	switch f.text(delayForm) {
	case "window":
		if p.year, err = windowYear(f, r.Service.Now()); err != nil {
			p.trouble = err.Error()
		}
	case "calendar":
		if f.text("delayed_start.calendar") == "" {
			return preview{trouble: "choose a calendar to see the next twelve months"}
		}
		c, err := r.Service.CompiledCalendar(r.Context(), f.text("delayed_start.calendar"))
		if err != nil {
			return preview{trouble: r.Explain(err).Detail}
		}
		if p.year, err = year.Closed(c, r.Service.Now()); err != nil {
			p.trouble = err.Error()
		}
	}
	return p
}

func windowYear(f form, now time.Time) (y year.Year, err error) {
	if f.text(windowStart) == "" || f.text(windowEnd) == "" {
		return y, errors.New("pick a start and an end to see the next twelve months")
	}
	var w times.Window
	switch repeat := times.Repeat(f.text("delayed_start.window.repeat")); repeat {
	case times.Weekly, times.Monthly, times.Yearly:
		w.Repeat = repeat
	}
	if w.Zone, err = times.LoadZone(f.text(windowZone)); err != nil {
		return y, err
	}
	if w.Start, err = times.ParseWall(f.text(windowStart), w.Zone); err != nil {
		return y, err
	}
	if w.End, err = times.ParseWall(f.text(windowEnd), w.Zone); err != nil {
		return y, err
	}
	if length := w.Length(); length <= 0 || length > workflow.MaxWindow {
		return y, errors.New("the end must be after the start, by at most 5 days; use a calendar for longer closures")
	}
	y = year.From(now, w.Zone)
	y.Periods = w.Periods(y.From, y.To)
	return y, nil
}
