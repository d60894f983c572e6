package client

import (
	"context"
	"net/http"

	"bide/internal/core/calendar"
	"bide/internal/service"
)

// Calendars is the part of the API for calendars.
type Calendars struct{ client *Client }

// Apply stores a calendar, with the text of its iCalendar files.
func (api Calendars) Apply(ctx context.Context, calendar *calendar.Calendar, dryRun bool) (service.AppliedCalendar, error) {
	return call[service.AppliedCalendar](ctx, api.client, to(http.MethodPut, "calendars", calendar.Name).sending([]byte(calendar.Source)).withFlag("dry_run", dryRun))
}

// List lists calendars by name.
func (api Calendars) List() Pages[service.Calendar] {
	return pages[service.Calendar](api.client, to(http.MethodGet, "calendars"))
}

// Get returns a calendar with its document.
func (api Calendars) Get(ctx context.Context, name string) (service.Calendar, error) {
	return call[service.Calendar](ctx, api.client, to(http.MethodGet, "calendars", name))
}

// Delete removes a calendar that no workflow uses.
func (api Calendars) Delete(ctx context.Context, name string) error {
	return api.client.do(ctx, to(http.MethodDelete, "calendars", name))
}
