// Package canvas is the part of the console that draws a workflow as a graph, edits it, and follows its runs.
// The server keeps no draft: it travels with each request.
package canvas

import (
	"embed"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/outline"
	"bide/internal/entry/console/page"
)

//go:embed static
var static embed.FS

var (
	styles = page.NewAsset(static, "static/canvas.css", "static/graph.css")
	script = page.NewAsset(static, "static/editor.js", "static/yaml.js", "static/stage.js", "static/live.js")
)

const newSource = "name: my-workflow\ntrigger:\n  manual: {}\nsteps: []\n"

// Register adds the canvas, the live view and the versions to a site.
func Register(site *page.Site) {
	site.Serve(styles, script)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}", show)
	site.Handle(apitypes.Admin, "GET /new-workflow", showNew)
	site.Handle(apitypes.Viewer, "POST /canvas", edit)
	site.Handle(apitypes.Admin, "POST /canvas/save", save)
	site.Handle(apitypes.Operator, "POST /workflows/{name}/start", start)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/live", live)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/versions", versions)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/versions/{version}", difference)
}

// show draws the current version, or with "version" an earlier one, which with "restore" becomes the draft.
func show(r *page.Request) error {
	w, err := r.Workflow()
	if err != nil {
		return err
	}
	e := &editor{
		Workflow: w.Name, Base: w.Version, Saved: digest(w.Document, ""), Source: w.Document,
		Selected: draft.ParsePath(r.Field("selected")), ReadOnly: !r.Token.May(apitypes.Admin),
	}
	shown, err := versionNumber(r.Field("version"), w.Version)
	if err != nil {
		return err
	}
	if shown != w.Version {
		old, err := r.Service.Directory.Version(r.Context(), w.Name, shown)
		if err != nil {
			return err
		}
		e.Source = old.Document
		if e.ReadOnly || r.Field("restore") == "" {
			e.ReadOnly = true
			e.Saved = digest(e.Source, "")
			e.open()
			e.check()
			return r.Render(oldVersionPage(w, shown, e))
		}
	}
	watch, err := firstWatch(r, w)
	if err != nil {
		return err
	}
	e.open()
	e.check()
	return r.Render(canvasPage(w, e, watch))
}

func showNew(r *page.Request) error {
	e := &editor{Source: newSource, Saved: digest(newSource, ""), Selected: document.Path{outline.TriggerKey}}
	e.open()
	e.check()
	return r.Render(newPage(e))
}

func versionNumber(text string, fallback int) (int, error) {
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return 0, problem.BadRequest("%.40q is not a version's number", text)
	}
	return number, nil
}
