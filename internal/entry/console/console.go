// Package console is Bide's web interface. Its pages are drawn on the server, and one handler serves both runtimes.
package console

import (
	"embed"
	"log/slog"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/entry/console/calendars"
	"bide/internal/entry/console/canvas"
	"bide/internal/entry/console/page"
	"bide/internal/entry/console/runs"
	"bide/internal/entry/console/settings"
	"bide/internal/entry/console/year"
	"bide/internal/service"
)

// rowsShown is the length of a page of a plain list.
const rowsShown = 50

//go:embed lists.css
var files embed.FS

var styles = page.NewAsset(files, "lists.css")

// New returns the handler of / and /console.
func New(svc *service.Service, adminToken string, log *slog.Logger) http.Handler {
	site := page.NewSite(svc, adminToken, log)
	site.Serve(styles, year.Styles)
	site.Handle(apitypes.Viewer, "GET /workflows", showWorkflows)
	canvas.Register(site)
	runs.Register(site)
	settings.Register(site)
	calendars.Register(site)

	site.Handle(apitypes.Viewer, "GET /records", showRecords)
	site.Handle(apitypes.Viewer, "GET /record", showRecord)
	site.Handle(apitypes.Operator, "GET /new-record", showNewRecord)
	site.Handle(apitypes.Operator, "POST /record", saveRecord)
	site.Handle(apitypes.Operator, "POST /record/delete", deleteRecord)
	for _, t := range []texts{secrets, variables} {
		site.Handle(apitypes.Viewer, "GET /"+t.path, t.show)
		site.Handle(apitypes.Admin, "POST /"+t.path, t.save)
		site.Handle(apitypes.Admin, "POST /"+t.path+"/{name}/delete", t.delete)
	}
	site.Handle(apitypes.Admin, "GET /tokens", showTokens)
	site.Handle(apitypes.Admin, "POST /tokens", createToken)
	site.Handle(apitypes.Admin, "POST /tokens/{name}/revoke", revokeToken)
	site.Handle(apitypes.Admin, "GET /audit", showAudit)
	return site
}

func frame(title, section string) page.Frame {
	return page.Frame{Title: title, Section: section, Assets: []page.Asset{styles}}
}
