package settings

import (
	"strings"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

const (
	delayForm   = "delayed_start.form"
	windowStart = "delayed_start.window.start"
	windowEnd   = "delayed_start.window.end"
	windowZone  = "delayed_start.window.timezone"
)

func fillDelay(f form, w *workflow.Workflow) {
	if !f.has(windowZone) {
		f.set(windowZone, w.Zone.String())
	}
	switch delay := w.Settings.DelayedStart; {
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
func patchDelay(sent form, t *tab, f field) (any, bool) {
	if !sent.has(delayForm) && t.DelayedStartStatus == "none" {
		return nil, false
	}
	delay := sentValues(sent, f.at("name"), f.at("description"), f.at("buffer"))
	if description := f.at("description").path; sent.text(description) == oneLine(t.form.text(description)) {
		delete(delay, "description")
	}
	switch sent.text(delayForm) {
	case "always":
		delay["always"] = sent.text(f.at("always").path)
		delay["buffer"] = nil
	case "calendar":
		delay["calendar"] = sent.text(f.at("calendar").path)
	default:
		delay["window"] = patchWindow(sent, t, f.at("window"))
	}
	return delay, true
}

// patchWindow leaves out a time that is untouched, since the document may have it with an offset that the picker has lost.
func patchWindow(sent form, t *tab, f field) map[string]any {
	window := sentValues(sent, f.inner()...)
	if sent.has(windowZone) && sent.text(windowZone) != t.form.text(windowZone) {
		return window
	}
	for _, edge := range []field{f.at("start"), f.at("end")} {
		if sent.text(edge.path) == t.form.text(edge.path) {
			delete(window, edge.Name)
		}
	}
	return window
}

// sentValues returns the values of those of the fields that were sent.
func sentValues(sent form, fields ...field) map[string]any {
	values := map[string]any{}
	for _, f := range fields {
		if sent.has(f.path) {
			values[f.Name] = sent.value(f)
		}
	}
	return values
}

// oneLine is what a text input makes of a text with line breaks.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "") }
