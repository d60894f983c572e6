package client

import (
	"context"
	"encoding/json"
	"net/http"

	"bide/internal/apitypes"
)

// Bulk asks for an action on every run that a filter matches.
type Bulk struct {
	Action  apitypes.Action `json:"action"`
	Filter  Filter          `json:"filter"`
	Rate    float64         `json:"rate,omitempty"`
	DryRun  bool            `json:"dry_run,omitempty"`
	Version string          `json:"version,omitempty"`
	Rename  Rename          `json:"rename,omitempty"`
}

// Filter is a run filter in a bulk job's body.
type Filter apitypes.RunFilter

// MarshalJSON implements json.Marshaler.
func (f Filter) MarshalJSON() ([]byte, error) {
	members := map[string]json.RawMessage{}
	for _, field := range apitypes.FilterFields {
		texts := field.Write(apitypes.RunFilter(f))
		if len(texts) == 0 {
			continue
		}
		var err error
		if field.Type == apitypes.FilterChoices {
			members[field.Name], err = json.Marshal(texts)
		} else {
			members[field.Name], err = json.Marshal(texts[0])
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(members)
}

// Jobs is the part of the API for bulk jobs.
type Jobs struct{ client *Client }

// Start starts a bulk job.
func (api Jobs) Start(ctx context.Context, b Bulk) (apitypes.Job, error) {
	return call[apitypes.Job](ctx, api.client, to(http.MethodPost, "bulk").sending(b))
}

// StartCounted starts a job on the runs that a dry run has counted.
func (api Jobs) StartCounted(ctx context.Context, count string) (apitypes.Job, error) {
	return call[apitypes.Job](ctx, api.client, to(http.MethodPost, "bulk", count, "start"))
}

// Get returns a bulk job's progress.
func (api Jobs) Get(ctx context.Context, id string) (apitypes.Job, error) {
	return call[apitypes.Job](ctx, api.client, to(http.MethodGet, "bulk", id))
}

// Stop stops a bulk job.
func (api Jobs) Stop(ctx context.Context, id string) (apitypes.Job, error) {
	return call[apitypes.Job](ctx, api.client, to(http.MethodPost, "bulk", id, "stop"))
}
