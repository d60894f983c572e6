package settings

import (
	"errors"
	"maps"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
	"bide/internal/entry/console/year"
)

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
		c, err := r.Service.Directory.CompiledCalendar(r.Context(), f.text("delayed_start.calendar"))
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
