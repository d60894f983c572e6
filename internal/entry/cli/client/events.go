package client

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
)

// Events is the part of the API for events.
type Events struct{ client *Client }

// Send wakes the runs that wait for an event.
func (api Events) Send(ctx context.Context, e apitypes.Event) error {
	return api.client.do(ctx, to(http.MethodPost, "events").sending(map[string]any{"name": e.Name, "key": e.Key, "data": e.Data}))
}

// SendToBus starts the workflows whose patterns match an EventBridge event, and returns their runs' ids.
func (api Events) SendToBus(ctx context.Context, envelope map[string]any) ([]string, error) {
	started, err := call[struct{ Runs []string }](ctx, api.client, to(http.MethodPost, "bus").sending(envelope))
	return started.Runs, err
}
