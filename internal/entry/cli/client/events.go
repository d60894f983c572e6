package client

import (
	"context"
	"net/http"

	"bide/internal/service"
)

// SendEvent wakes the runs that wait for an event.
func (c *Client) SendEvent(ctx context.Context, e service.Event) error {
	return c.do(ctx, to(http.MethodPost, "events").sending(map[string]any{"name": e.Name, "key": e.Key, "data": e.Data}))
}

// Bus starts the workflows whose patterns match an EventBridge event, and returns their runs' ids.
func (c *Client) Bus(ctx context.Context, envelope map[string]any) ([]string, error) {
	started, err := call[struct{ Runs []string }](ctx, c, to(http.MethodPost, "bus").sending(envelope))
	return started.Runs, err
}
