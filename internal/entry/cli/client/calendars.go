package client

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/core/calendar"
)

// Calendars is the part of the API for calendars.
type Calendars struct{ client *Client }

// Apply stores a calendar, with the text of its iCalendar files.
func (api Calendars) Apply(ctx context.Context, calendar *calendar.Calendar, dryRun bool) (apitypes.AppliedCalendar, error) {
	return call[apitypes.AppliedCalendar](ctx, api.client, to(http.MethodPut, "calendars", calendar.Name).sending([]byte(calendar.Source)).withFlag("dry_run", dryRun))
}

// List lists calendars by name.
func (api Calendars) List() Pages[apitypes.Calendar] {
	return pages[apitypes.Calendar](api.client, to(http.MethodGet, "calendars"))
}

// Get returns a calendar with its document.
func (api Calendars) Get(ctx context.Context, name string) (apitypes.Calendar, error) {
	return call[apitypes.Calendar](ctx, api.client, to(http.MethodGet, "calendars", name))
}

// Delete removes a calendar that no workflow uses.
func (api Calendars) Delete(ctx context.Context, name string) error {
	return api.client.do(ctx, to(http.MethodDelete, "calendars", name))
}
