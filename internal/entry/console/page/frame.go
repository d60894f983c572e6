package page

import "bide/internal/apitypes"

// Frame is what the layout needs to know of a page.
type Frame struct {
	Title string
	// Section is the first segment of the navigation's entry that the page is under: "workflows".
	Section string
	// Assets are loaded after the shared ones. The site must Serve them.
	Assets []Asset
	// Wide gives the page the window's whole width.
	Wide bool
}

type section struct {
	path, label, icon string
	role              apitypes.Role
}

// The icons are paths in a box of 24 by 24.
var sections = []section{
	{"workflows", "Workflows", "M4 4h6v6H4zM14 14h6v6h-6zM7 10v4a3 3 0 0 0 3 3h4", apitypes.Viewer},
	{"runs", "Runs", "M3 12h4l3-7 4 14 3-7h4", apitypes.Viewer},
	{"calendars", "Calendars", "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5", apitypes.Viewer},
	{"records", "Records", "M4 5h16v14H4zM4 10h16M10 10v9", apitypes.Viewer},
	{"secrets", "Secrets", "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3", apitypes.Viewer},
	{"vars", "Variables", "M8 4C4 8 4 16 8 20M16 4c4 4 4 12 0 16M9.5 9l5 6M14.5 9l-5 6", apitypes.Viewer},
	{"tokens", "Tokens", "M4 16a4 4 0 1 0 8 0 4 4 0 0 0-8 0M11 13l9-9M16 8l3 3", apitypes.Admin},
	{"audit", "Audit trail", "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3", apitypes.Admin},
}

// Tab is a tab of a workflow's page. Its value is the last segment of its path.
type Tab string

// The tabs. The canvas is at /workflows/NAME itself.
const (
	CanvasTab   Tab = ""
	RunsTab     Tab = "runs"
	SettingsTab Tab = "settings"
	VersionsTab Tab = "versions"
)

var tabs = []struct {
	Tab
	label string
}{{CanvasTab, "Canvas"}, {RunsTab, "Runs"}, {SettingsTab, "Settings"}, {VersionsTab, "Versions"}}

func (t Tab) segments(workflow string) []string {
	if t == CanvasTab {
		return []string{"workflows", workflow}
	}
	return []string{"workflows", workflow, string(t)}
}
