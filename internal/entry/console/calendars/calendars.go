// Package calendars is the console's list of calendars, and the page that shows and edits one.
package calendars

import (
	"io"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
	"bide/internal/entry/console/year"
)

const pageSize = 50

const starter = `calendar: office
timezone: Europe/Berlin
open:
  mon-fri: 09:00-17:00
holidays: [DE-BE]
`

// Register adds the routes. The site must serve year.Styles.
func Register(site *page.Site) {
	site.Handle(apitypes.Viewer, "GET /calendars", list)
	site.Handle(apitypes.Viewer, "GET /calendars/{name}", show)
	site.Handle(apitypes.Admin, "POST /calendars/{name}", save)
	site.Handle(apitypes.Admin, "POST /calendars/{name}/delete", remove)
	site.Handle(apitypes.Admin, "GET /new-calendar", func(r *page.Request) error { return r.Render(calendarPage(editor{text: starter})) })
	site.Handle(apitypes.Admin, "POST /new-calendar", save)
}

func frame(title string) page.Frame {
	return page.Frame{Title: title, Section: "calendars", Assets: []page.Asset{year.Styles}}
}

// editor is a calendar's page. That of a new one has only text.
type editor struct {
	apitypes.Calendar
	// text is the document without the iCalendar files, which are kept by name.
	text  string
	files map[string][]byte
	year  year.Year
	// trouble says why there is no picture.
	trouble error
	problem *problem.Error
}

func list(r *page.Request) error {
	calendars, err := r.Service.Directory.Calendars(r.Context(), r.Field("after"), pageSize)
	if err != nil {
		return err
	}
	return r.Render(listPage(calendars))
}

func load(r *page.Request) (e editor, err error) {
	if r.PathValue("name") == "" {
		return editor{files: map[string][]byte{}}, nil
	}
	if e.Calendar, err = r.Service.Directory.Calendar(r.Context(), r.PathValue("name")); err != nil {
		return e, err
	}
	if e.Problem != "" {
		// It is shown as it is stored, since it may not even be YAML.
		e.text = e.Document
		e.files = map[string][]byte{}
		return e, nil
	}
	e.year, e.trouble = year.Closed(e.Compiled, r.Service.Now())
	e.text, e.files, err = withoutFiles(e.Document)
	return e, err
}

func show(r *page.Request) error {
	e, err := load(r)
	if err != nil {
		return err
	}
	return r.Render(calendarPage(e))
}

func save(r *page.Request) error {
	e, err := load(r)
	if err != nil {
		return err
	}
	e.text = r.Text("document")
	name, warnings, err := e.store(r)
	if err != nil {
		e.problem = r.Explain(err)
		return r.RenderStatus(e.problem.Status, calendarPage(e))
	}
	notice := "The calendar is saved."
	for _, warning := range warnings[:min(len(warnings), 3)] {
		notice += " " + page.Sentence(warning.Message)
	}
	return r.Redirect(page.URL(r.Context(), "calendars", name), notice)
}

// basis identifies the stored document that a form was made from, so that saving it cannot overwrite someone else's change.
func (e editor) basis() string { return page.Fingerprint(e.Document) }

func (e editor) store(r *page.Request) (name string, warnings document.Problems, err error) {
	if basis := r.Field("basis"); basis != "" && basis != e.basis() {
		return "", nil, problem.New(http.StatusConflict, "someone has changed this calendar since you opened it; look at it in another tab, and save again to replace their change")
	}
	text := e.text
	if file, header, missing := r.FormFile("ics"); missing == nil {
		defer file.Close()
		if e.files[header.Filename], err = io.ReadAll(file); err != nil {
			return "", nil, err
		}
		if text, err = withFileNamed(text, header.Filename); err != nil {
			return "", nil, err
		}
	}
	compiled, warnings, err := compile(text, e.files)
	if err == nil {
		err = e.checkName(r, compiled.Name)
	}
	if err != nil {
		return "", nil, err
	}
	_, err = r.Service.Calendars.Apply(r.Context(), compiled, apitypes.ApplyOptions{})
	return compiled.Name, warnings, err
}

// checkName keeps one calendar's page from overwriting another calendar.
func (e editor) checkName(r *page.Request, name string) error {
	if e.Name == name {
		return nil
	}
	if e.Name != "" {
		return problem.BadRequest("a calendar cannot be renamed, since workflows refer to it by name; keep %s, or make a new calendar", e.Name)
	}
	_, err := r.Service.Directory.Calendar(r.Context(), name)
	if err == nil {
		return problem.New(http.StatusConflict, "there is already a calendar %s; choose another name", name)
	}
	return refuse.IgnoreNotFound(err)
}

func remove(r *page.Request) error {
	name := r.PathValue("name")
	if err := r.Service.Calendars.Delete(r.Context(), name); err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "calendars"), "The calendar "+name+" is deleted.")
}
