// Package runs is the console's run history, its bulk actions, and the page of one run.
package runs

import (
	"embed"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/entry/console/page"
)

//go:embed runs.css
var files embed.FS

var styles = page.NewAsset(files, "runs.css")

// Register adds the routes.
func Register(site *page.Site) {
	site.Serve(styles)
	site.Handle(apitypes.Viewer, "GET /runs", showHistory)
	site.Handle(apitypes.Viewer, "GET /workflows/{name}/runs", showWorkflowHistory)

	site.Handle(apitypes.Viewer, "GET /runs/{id}", showRun)
	site.Handle(apitypes.Viewer, "GET /runs/{id}/trigger", showTrigger)
	site.Handle(apitypes.Viewer, "GET /runs/{id}/steps/{path}", showItems)
	site.Handle(apitypes.Viewer, "GET /runs/{id}/steps/{path}/{field}", showValue)
	site.Handle(apitypes.Operator, "POST /runs/{id}/cancel", cancel)
	site.Handle(apitypes.Operator, "POST /runs/{id}/release", release)
	site.Handle(apitypes.Operator, "POST /runs/{id}/resume", resume)
	site.Handle(apitypes.Operator, "POST /runs/{id}/rerun", rerun)

	site.Handle(apitypes.Operator, "POST /bulk", countBulk)
	site.Handle(apitypes.Viewer, "GET /bulk/{id}", showJob)
	site.Handle(apitypes.Operator, "POST /bulk/{id}/start", startJob)
	site.Handle(apitypes.Operator, "POST /bulk/{id}/stop", stopJob)
}

func frame(title string) page.Frame {
	return page.Frame{Title: title, Section: "runs", Assets: []page.Asset{styles}}
}

// zoneOf loads the zone of a stored workflow, which was checked when it was compiled.
func zoneOf(name string) *time.Location {
	zone, _ := times.LoadZone(name)
	return zone
}
