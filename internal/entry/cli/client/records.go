package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
)

// Records is the part of the API for records.
type Records struct{ client *Client }

// List lists the records of one type, or with "" of all.
func (api Records) List(recordType string) Pages[apitypes.RecordEntry] {
	return pages[apitypes.RecordEntry](api.client, to(http.MethodGet, "records").with("type", recordType))
}

// toRecord keeps "?" and "%" out of the path, which an HTTP API on AWS would cut short or decode twice, and so name another record.
func toRecord(method string, key workflow.RecordKey) request {
	if strings.ContainsAny(key.ID, "?%") {
		return to(method, "records", key.Type, "-").with("whole_id", key.ID)
	}
	return to(method, "records", key.Type, key.ID)
}

// Get returns a record's fields.
func (api Records) Get(ctx context.Context, key workflow.RecordKey) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, api.client, toRecord(http.MethodGet, key))
}

// Patch merges fields into a record, and returns all that it has then.
func (api Records) Patch(ctx context.Context, key workflow.RecordKey, patch map[string]any) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, api.client, toRecord(http.MethodPatch, key).sending(patch))
}

// Delete removes a record.
func (api Records) Delete(ctx context.Context, key workflow.RecordKey) error {
	return api.client.do(ctx, toRecord(http.MethodDelete, key))
}
