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
	"bide/internal/service/subject"
)

// recordRoutes reads and writes records, and sends events.
type recordRoutes struct {
	records subject.Records
	events  subject.Events
}

func (h recordRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/records", "list-records", "List the keys of records, in descending order"}, h.listRecords)
	handle(r, route{apitypes.Viewer, "GET /api/records/{type}/{id}", "get-record", "Get a record, with its credentials masked for all but admins"}, h.getRecord)
	handle(r, route{apitypes.Operator, "PATCH /api/records/{type}/{id}", "patch-record", "Merge fields into a record, and create it if need be"}, h.patchRecord)
	handle(r, route{apitypes.Operator, "DELETE /api/records/{type}/{id}", "delete-record", "Delete a record"}, h.deleteRecord)
	handle(r, route{apitypes.Operator, "POST /api/events", "send-event", "Wake the runs that wait for an event"}, h.sendEvent, http.StatusAccepted)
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

func (h recordRoutes) listRecords(ctx context.Context, in *struct {
	Type string `query:"type"`
	Paging
}) (*answer[apitypes.List[apitypes.RecordEntry]], error) {
	return answerWith(h.records.List(ctx, in.Type, in.After, in.Limit))
}

func (h recordRoutes) getRecord(ctx context.Context, in *RecordPath) (*answer[map[string]any], error) {
	key, err := in.key()
	if err != nil {
		return nil, err
	}
	return answerWith(h.records.GetFor(ctx, tokenOf(ctx), key))
}

func (h recordRoutes) patchRecord(ctx context.Context, in *struct {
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
	return answerWith(h.records.PatchFor(ctx, tokenOf(ctx), key, patch))
}

func (h recordRoutes) deleteRecord(ctx context.Context, in *RecordPath) (*nothing, error) {
	key, err := in.key()
	if err != nil {
		return nil, err
	}
	return nil, h.records.Delete(ctx, key)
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

func (h recordRoutes) sendEvent(ctx context.Context, in *jsonBody[event]) (*answer[sentEvent], error) {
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
	return answerWith(sentEvent{e.Name, e.Key}, h.events.Send(ctx, e))
}
