package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"bide/internal/core/workflow"
	"bide/internal/service"
)

// Records lists the records of one type, or with "" of all.
func (c *Client) Records(recordType string) Pages[service.RecordEntry] {
	return pages[service.RecordEntry](c, to(http.MethodGet, "records").with("type", recordType))
}

// toRecord keeps "?" and "%" out of the path, which an HTTP API on AWS would cut short or decode twice, and so name another record.
func toRecord(method string, key workflow.RecordKey) request {
	if strings.ContainsAny(key.ID, "?%") {
		return to(method, "records", key.Type, "-").with("whole_id", key.ID)
	}
	return to(method, "records", key.Type, key.ID)
}

// Record returns a record's fields.
func (c *Client) Record(ctx context.Context, key workflow.RecordKey) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, toRecord(http.MethodGet, key))
}

// PatchRecord merges fields into a record, and returns all that it has then.
func (c *Client) PatchRecord(ctx context.Context, key workflow.RecordKey, patch map[string]any) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, toRecord(http.MethodPatch, key).sending(patch))
}

// DeleteRecord removes a record.
func (c *Client) DeleteRecord(ctx context.Context, key workflow.RecordKey) error {
	return c.do(ctx, toRecord(http.MethodDelete, key))
}
