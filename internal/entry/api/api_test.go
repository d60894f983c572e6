package api_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/entry/api"
	"bide/internal/service"
	"bide/internal/service/caller"
)

func TestBadInputNamesItsCauseAndStoresNothing(t *testing.T) {
	r := newRig(t)
	r.apply("order", keeper)
	r.token("viewer")
	run := "/api/runs/" + r.start("order", "1")
	r.await(strings.TrimPrefix(run, "/api/"), "succeeded")
	text := func(size int) string { return `"` + strings.Repeat("a", size) + `"` }

	for _, c := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"GET /nothing", "", 404, "/api"},
		{"GET /api/nothing", "", 404, "openapi.json"},
		{"POST /api/workflows/order", "", 405, "GET, PUT or DELETE"},
		{"POST /healthz", "", 405, "GET"},

		{"GET /api/runs?limit=1001", "", 400, "1000"},
		{"GET /api/runs?limit=many", "", 400, "limit"},
		{"GET /api/runs?status=done", "", 400, "succeeded"},
		{"GET /api/runs?since=03/04/2027", "", 400, "since"},
		{"GET /api/runs?workflow=a&workflow=b", "", 400, "keep one"},
		{"GET /api/runs?worklow=a", "", 400, "workflow, status"},
		{"GET /api/runs?error=100%", "", 400, "%25"},
		{"GET /api/runs?after=%00", "", 400, "after"},
		{"GET /api/audit?after=%00", "", 400, "after"},
		{"GET /api/records?after=%00", "", 400, "after"},
		{"GET /api/records?type=a/b", "", 400, "type"},
		{"GET /api/workflows/order/versions?after=x", "", 400, "after"},
		{"GET /api/workflows/order/versions/2", "", 404, "no version 2"},
		{"GET /api/workflows/%00", "", 404, "no workflow"},

		{"PUT /api/workflows/new?dryrun=true", "name: new\n" + keeper, 400, "dry_run"},
		{"PUT /api/workflows/new?held=later", "name: new\n" + keeper, 400, "run_at_end"},
		{"PUT /api/workflows/new", "", 422, "no document"},
		{"PUT /api/workflows/new", "name: [", 422, "invalid YAML"},
		{"PUT /api/workflows/new", "name: new\n" + keeper + "---\nname: other\n", 422, "one at a time"},
		{"PUT /api/workflows/new", "name: new\ndescription: " + text(256<<10), 413, "256 KB"},
		{"PUT /api/workflows/new", "name: new\ndescription: " + text(value.MaxSize), 413, "256 KB"},
		{"PUT /api/workflows/new", "a: &a " + text(100<<10) + "\nb: [*a, *a]", 413, "aliases expand"},
		{"PATCH /api/workflows/order/settings", `{"retry": "25h"}`, 422, "24h"},
		{"PATCH /api/workflows/order/settings", "", 400, "empty"},
		{"PATCH /api/workflows/new/settings", "{}", 404, "no workflow"},
		{"DELETE /api/workflows/order/settings?keys=retyr", "", 400, `"retry"`},
		{"DELETE /api/workflows/order/settings?keys=", "", 400, "keys is empty"},

		{"POST /api/workflows/order/runs", `{"id": 7}`, 400, `unknown key "id"; send a body such as {"input"`},
		{"POST /api/workflows/order/runs", `[1]`, 400, "a list"},
		{"POST /api/workflows/order/runs", "{\n\"input\": }", 400, "line 2"},
		{"POST /api/workflows/order/runs", `{"input": ` + text(value.MaxSize) + `}`, 413, "4 MB"},
		{"POST /api/workflows/order/runs", `{"input": ` + strings.Repeat("[", 101) + strings.Repeat("]", 101) + `}`, 413, "100 levels"},
		{"POST /api/runs/nope/cancel", "", 404, "no run"},
		{"POST " + run + "/cancel", "", 409, "already ended"},
		{"POST " + run + "/release", "", 409, "only a held run"},
		{"POST " + run + "/resume", "", 409, "failed or timed out"},
		{"POST " + run + "/resume", `{"version": "latest"}`, 400, "own or current"},
		{"GET " + run + "/steps/other", "", 404, "no step"},
		{"GET " + run + "/steps/keep/result", "", 400, "output"},

		{"POST /api/bulk", "", 400, "cancel, rerun, resume or release"},
		{"POST /api/bulk", `{"action": "cancel", "filter": {"worklow": "order"}}`, 400, `unknown key "worklow"`},
		{"POST /api/bulk", `{"action": "cancel", "filter": {"older_than": "30"}}`, 400, "older_than"},
		{"POST /api/bulk", `{"action": "cancel", "filter": {"status": 7}}`, 400, "status"},
		{"POST /api/bulk", `{"action": "cancel", "filter": {"status": "failed"}}`, 400, "does not apply"},
		{"POST /api/bulk", `{"action": "cancel", "dry_run": "yes"}`, 400, "dry_run"},
		{"POST /api/bulk", `{"action": "cancel", "filter": {"step": 1}}`, 400, "step cannot be that JSON number"},
		{"POST /api/bulk", `{"action": "rerun", "rate": -1}`, 400, "between"},
		{"POST /api/bulk", `{"action": "rerun", "version": "own"}`, 400, "current version"},
		{"GET /api/bulk/nope", "", 404, "no bulk job"},

		{"POST /api/bus", "", 400, `needs "source"`},
		{"POST /api/bus", `[{"source": "a"}]`, 400, "a list"},
		{"POST /api/bus", `{"source": "a", "detail-type": "b", "detail": "{}"}`, 400, "JSON object"},
		{"POST /api/bus", `{"source": "a", "detail-type": "b", "detail": {}, "id": 7}`, 400, "must be text"},
		{"POST /api/bus", `{"source": "a", "detail-type": "b", "detail": {"a": ` + text(value.MaxSize) + `}}`, 413, "4 MB"},
		{"POST /api/workflows/order/unpause?held=run_at_end", "", 400, "run_now or never"},
		{"POST /api/workflows/new/pause", "", 404, "no workflow"},

		{"PUT /api/calendars/office", "calendar: shop", 422, `the URL names calendar "office"`},
		{"PUT /api/calendars/office", "name: office\n" + keeper, 422, `unknown key "name"`},
		{"PUT /api/calendars/office", "calendar: office\nholidays: [US-XX]", 422, "US-XX"},
		{"PUT /api/calendars/office", "calendar: office\nclosed: {start: 2000-01-01, end: 2200-01-01}", 422, "next 5 years"},
		{"PUT /api/calendars/office", "calendar: office\ndescription: " + text(256<<10), 413, "256 KB"},
		{"GET /api/calendars/%00", "", 404, "no calendar"},
		{"GET /api/calendars?after=%00", "", 400, "after"},
		{"DELETE /api/calendars/office", "", 404, "no calendar"},

		{"POST /api/events", `{"key": "7"}`, 400, "event's name"},
		{"POST /api/events", `{"name": "paid", "key": [7]}`, 400, "text or a number"},
		{"PATCH /api/records/contact/1", `null`, 400, "an object"},
		{"PATCH /api/records/contact/1", `{"a": ` + text(apitypes.MaxRecordSize) + `}`, 413, "256 KB"},
		{"PATCH /api/records/con%20tact/1", `{}`, 400, "type/id"},
		{"PATCH /api/records/contact/%00", `{}`, 400, "control character"},
		{"DELETE /api/records/contact/1", "", 404, "no record"},

		{"PUT /api/secrets/KEY", `{}`, 400, "value is missing"},
		{"PUT /api/secrets/KEY", `{"value": 7}`, 400, "value"},
		{"PUT /api/secrets/KEY", `{"value": ` + text(4097) + `}`, 413, "4 KB"},
		{"PUT /api/vars/my-var", `{"value": "a"}`, 400, "letters, digits and _"},
		{"DELETE /api/vars/NONE", "", 404, "no var"},
		{"POST /api/tokens", `{"name": "ci"}`, 400, "viewer, operator or admin"},
		{"POST /api/tokens", `{"name": "a/b", "role": "viewer"}`, 400, "token's name"},
		{"POST /api/tokens", `{"name": "Admin", "role": "viewer"}`, 409, "own token"},
		{"POST /api/tokens", `{"name": "a-viewer", "role": "viewer"}`, 409, "already"},
		{"DELETE /api/tokens/admin", "", 409, "own token"},
		{"DELETE /api/tokens/%00", "", 404, "no token"},
	} {
		r.storesNothing(func() { r.admin(c.request, c.body).isProblem(c.status, c.cause) })
	}
	if logged := r.log.String(); logged != "" {
		t.Errorf("callers' faults were logged: %s", logged)
	}
}

func TestStoreTroubleIsA503WhoseCauseIsOnlyLogged(t *testing.T) {
	r := newRig(t)
	hook, viewer := r.apply("order", keeper), r.token("viewer")
	r.public("GET /healthz", "").is(http.StatusOK)
	r.store.down.Store(true)
	for _, got := range []reply{
		r.public("GET /healthz", ""), r.public("POST "+hook, "{}"), r.admin("GET /api/workflows/order", ""), r.public("GET /api/me", "", bearer(viewer)),
	} {
		got.isProblem(http.StatusServiceUnavailable, "try again").hasHeader("Retry-After", "5").lacks("bide-prod-7")
	}
	if logged := r.log.String(); strings.Count(logged, errDown.Error()) != 4 || strings.Contains(logged, "bide_") {
		t.Errorf("the log should have each cause, and no token: %s", logged)
	}
}

func TestAWebhookURLIsBuiltOnTheBaseURLInForce(t *testing.T) {
	r := newRig(t)
	r.apply("order", keeper)
	r.admin("GET http://bide.test:8080/api/workflows/order", "").has(`"http://bide.test:8080/hooks/order/`)
	r.admin("GET http://bide.test/api/workflows/order", "", "X-Forwarded-Proto: https").has(`"https://bide.test/hooks/order/`)

	inner := r.handler
	r.handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		inner.ServeHTTP(w, request.WithContext(caller.WithBaseURL(request.Context(), "https://gateway.test/live")))
	})
	r.admin("GET /api/workflows/order", "").has(`"https://gateway.test/live/hooks/order/`)
}

// BenchmarkNew is the handler's share of a Lambda's cold start.
func BenchmarkNew(b *testing.B) {
	svc := service.New(service.Config{})
	b.ReportAllocs()
	for b.Loop() {
		api.New(svc, api.Config{})
	}
}
