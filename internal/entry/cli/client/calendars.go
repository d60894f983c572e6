package client

import (
	"context"
	"net/http"

	"bide/internal/core/calendar"
	"bide/internal/service"
)

// ApplyCalendar stores a calendar, with the text of its iCalendar files.
func (c *Client) ApplyCalendar(ctx context.Context, calendar *calendar.Calendar, dryRun bool) (service.AppliedCalendar, error) {
	return call[service.AppliedCalendar](ctx, c, to(http.MethodPut, "calendars", calendar.Name).sending([]byte(calendar.Source)).withFlag("dry_run", dryRun))
}

// Calendars lists calendars by name.
func (c *Client) Calendars() Pages[service.Calendar] {
	return pages[service.Calendar](c, to(http.MethodGet, "calendars"))
}

// Calendar returns a calendar with its document.
func (c *Client) Calendar(ctx context.Context, name string) (service.Calendar, error) {
	return call[service.Calendar](ctx, c, to(http.MethodGet, "calendars", name))
}

// DeleteCalendar removes a calendar that no workflow uses.
func (c *Client) DeleteCalendar(ctx context.Context, name string) error {
	return c.do(ctx, to(http.MethodDelete, "calendars", name))
}
