// Package settings is the console's Settings tab: a workflow's state, and its settings in sections.
package settings

import (
	"embed"
	"errors"
	"maps"
	"net/http"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

//go:embed settings.css settings.js
var files embed.FS

var (
	styles = page.NewAsset(files, "settings.css")
	script = page.NewAsset(files, "settings.js")
)

// Register adds the routes. The site must serve year.Styles.
func Register(site *page.Site) {
	site.Serve(styles, script)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/settings", show)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/settings/preview", showPreview)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/settings/{section}", apply)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/settings/{section}/revert", revert)
	site.Handle(apitypes.Admin, "GET /workflows/{name}/held/{change}", askAboutHeld)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/enable", enable)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/disable", disable)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/pause", pause)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/unpause", unpause)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/rotate-token", rotateToken)
	site.Handle(apitypes.Admin, "POST /workflows/{name}/delete", remove)
}

// tab is what the page is drawn from.
type tab struct {
	apitypes.Workflow
	form      form
	held      int
	calendars []apitypes.Calendar
	preview   preview
	// outcome is what has just happened in the section with the id at, unless that has a problem.
	at, outcome string
	problem     *problem.Error
}

var outcomes = map[string]string{"applied": "Applied.", "unchanged": "Nothing was different.", "reverted": "Back at the defaults."}

func load(r *page.Request) (*tab, error) {
	w, err := r.Workflow()
	if err != nil {
		return nil, err
	}
	return &tab{Workflow: w, form: formOf(w.Compiled)}, nil
}

func (t *tab) render(r *page.Request, status int) (err error) {
	if t.held, err = r.Service.Directory.HeldCount(r.Context(), t.Name); err != nil {
		return err
	}
	calendars, err := r.Service.Directory.Calendars(r.Context(), "", apitypes.MaxCount)
	if err != nil {
		return err
	}
	t.calendars = calendars.Items
	t.preview = previewOf(r, t.form)
	return r.RenderStatus(status, settingsPage(t))
}

func show(r *page.Request) error {
	t, err := load(r)
	if err != nil {
		return err
	}
	t.at = r.Field("in")
	t.outcome = outcomes[r.Field("was")]
	return t.render(r, http.StatusOK)
}

func sectionOf(r *page.Request) (*workflow.Section, error) {
	for _, s := range workflow.Sections {
		if s.ID == r.PathValue("section") {
			return s, nil
		}
	}
	return nil, problem.New(http.StatusNotFound, "the settings have no such section")
}

func apply(r *page.Request) error {
	s, err := sectionOf(r)
	if err != nil {
		return err
	}
	t, err := load(r)
	if err != nil {
		return err
	}
	sent := form(r.PostForm)
	// The version keeps a form that was left open from undoing what someone has changed since.
	version, _ := strconv.Atoi(r.Field("version"))
	changed, err := r.Service.Settings.Change(r.Context(), t.Name, t.patchOf(s, sent), apitypes.ApplyOptions{IfVersion: version})
	if err == nil && changed.Version == t.Version {
		return backTo(r, s, "unchanged")
	}
	if err == nil {
		return backTo(r, s, "applied")
	}
	if errors.Is(err, refuse.ErrStale) {
		err = problem.New(http.StatusConflict, "the workflow has changed since you opened this page, so nothing was applied. Apply again to overwrite this *workflow.Section, or open the tab again to see the change")
	}
	maps.Copy(t.form, sent)
	return t.refuse(r, s, err)
}

func revert(r *page.Request) error {
	s, err := sectionOf(r)
	if err != nil {
		return err
	}
	_, err = r.Service.Settings.Reset(r.Context(), r.PathValue("name"), keysOf(s), apitypes.ApplyOptions{Held: choice(r)})
	if needsChoice(r, err) {
		return ask(r, "remove")
	}
	if err == nil {
		return backTo(r, s, "reverted")
	}
	t, failure := load(r)
	if failure != nil {
		return failure
	}
	return t.refuse(r, s, err)
}

// refuse shows the problem in its *workflow.Section, without the lines of a document that the user has not seen.
func (t *tab) refuse(r *page.Request, s *workflow.Section, err error) error {
	t.at = s.ID
	t.problem = r.Explain(err)
	for i := range t.problem.Errors {
		t.problem.Errors[i].Line = 0
	}
	return t.render(r, t.problem.Status)
}

func settingsURL(r *page.Request) string {
	return page.URL(r.Context(), "workflows", r.PathValue("name"), "settings")
}

func backTo(r *page.Request, s *workflow.Section, outcome string) error {
	return r.Redirect(page.With(settingsURL(r), "in", s.ID, "was", outcome)+"#"+s.ID, "")
}
