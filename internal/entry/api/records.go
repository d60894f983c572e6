package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/problem"
)

func (s *server) recordRoutes() {
	handle(s, route{apitypes.Viewer, "GET /api/records", "list-records", "List the keys of records, in descending order"}, s.listRecords)
	handle(s, route{apitypes.Viewer, "GET /api/records/{type}/{id}", "get-record", "Get a record, with its credentials masked for all but admins"}, s.getRecord)
	handle(s, route{apitypes.Operator, "PATCH /api/records/{type}/{id}", "patch-record", "Merge fields into a record, and create it if need be"}, s.patchRecord)
	handle(s, route{apitypes.Operator, "DELETE /api/records/{type}/{id}", "delete-record", "Delete a record"}, s.deleteRecord)
	handle(s, route{apitypes.Operator, "POST /api/events", "send-event", "Wake the runs that wait for an event"}, s.sendEvent, http.StatusAccepted)
}

// withRecordIDEscaped makes a record's id one segment of the path. The mux
// would otherwise tidy its slashes and dots, and redirect to another record.
func withRecordIDEscaped(u url.URL) *url.URL {
	const prefix = "/api/records/"
	if key, ok := strings.CutPrefix(u.Path, prefix); ok {
		if kind, id, ok := strings.Cut(key, "/"); ok {
			u.RawPath = prefix + strings.ReplaceAll(url.PathEscape(kind)+"/"+url.PathEscape(id), ".", "%2E")
		}
	}
	return &u
}

// RecordPath names a record.
type RecordPath struct {
	Type string `path:"type"`
	ID   string `path:"id" doc:"May hold slashes."`

	WholeID string `query:"whole_id" doc:"Takes the place of id. API Gateway's HTTP API does not pass on a path's ? or %, however it is escaped."`
}

func (p RecordPath) key() (workflow.RecordKey, error) {
	key, err := workflow.ParseRecordKey(p.Type + "/" + cmp.Or(p.WholeID, p.ID))
	if err != nil {
		return key, problem.BadRequest("%v", err)
	}
	return key, nil
}

func (s *server) listRecords(ctx context.Context, in *struct {
	Type string `query:"type"`
	Paging
}) (*answer[apitypes.List[apitypes.RecordEntry]], error) {
	return answerWith(s.service.Records.List(ctx, in.Type, in.After, in.Limit))
}

func (s *server) getRecord(ctx context.Context, in *RecordPath) (*answer[map[string]any], error) {
	key, err := in.key()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.Records.GetFor(ctx, tokenOf(ctx), key))
}

func (s *server) patchRecord(ctx context.Context, in *struct {
	RecordPath
	patchBody
}) (*answer[map[string]any], error) {
	key, err := in.key()
	if err != nil {
		return nil, err
	}
	patch, err := in.read(`{"registered": true}`)
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.Records.PatchFor(ctx, tokenOf(ctx), key, patch))
}

func (s *server) deleteRecord(ctx context.Context, in *RecordPath) (*nothing, error) {
	key, err := in.key()
	if err != nil {
		return nil, err
	}
	return nil, s.service.Records.Delete(ctx, key)
}

type event struct {
	Name string   `json:"name"`
	Key  userJSON `json:"key,omitempty" doc:"Text or a number. Keys compare as text."`
	Data userJSON `json:"data,omitempty"`
}

func (event) shape() string { return `{"name": "paid", "key": "7", "data": {"amount": 5}}` }

type sentEvent struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

func (s *server) sendEvent(ctx context.Context, in *jsonBody[event]) (*answer[sentEvent], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	e := apitypes.Event{Name: body.Name, Data: body.Data.value}
	switch key := body.Key.value.(type) {
	case nil:
	case []any, map[string]any:
		return nil, problem.BadRequest("key is %s, but it must be text or a number", value.Kind(key))
	default:
		if e.Key, err = value.Text(key); err != nil {
			return nil, problem.BadRequest("key: %v", err)
		}
	}
	return answerWith(sentEvent{e.Name, e.Key}, s.service.Events.Send(ctx, e))
}
