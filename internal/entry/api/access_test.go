package api_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bide/internal/entry/api"
)

var roles = []string{"viewer", "operator", "admin"}

// routes gives the weakest role that may use each route.
var routes = map[string]string{
	"GET /api/openapi.json": "viewer",
	"GET /api/me":           "viewer",

	"GET /api/workflows":                           "viewer",
	"GET /api/workflows/{name}":                    "viewer",
	"PUT /api/workflows/{name}":                    "admin",
	"DELETE /api/workflows/{name}":                 "admin",
	"POST /api/workflows/{name}/enable":            "admin",
	"POST /api/workflows/{name}/disable":           "admin",
	"POST /api/workflows/{name}/pause":             "admin",
	"POST /api/workflows/{name}/unpause":           "admin",
	"POST /api/workflows/{name}/token":             "admin",
	"GET /api/workflows/{name}/versions":           "viewer",
	"GET /api/workflows/{name}/versions/{version}": "viewer",
	"GET /api/workflows/{name}/settings":           "viewer",
	"PATCH /api/workflows/{name}/settings":         "admin",
	"DELETE /api/workflows/{name}/settings":        "admin",
	"POST /api/workflows/{name}/runs":              "operator",

	"GET /api/calendars":           "viewer",
	"GET /api/calendars/{name}":    "viewer",
	"PUT /api/calendars/{name}":    "admin",
	"DELETE /api/calendars/{name}": "admin",

	"GET /api/runs":                           "viewer",
	"GET /api/runs/{id}":                      "viewer",
	"GET /api/runs/{id}/trigger":              "viewer",
	"GET /api/runs/{id}/steps/{path}":         "viewer",
	"GET /api/runs/{id}/steps/{path}/{field}": "viewer",
	"POST /api/runs/{id}/cancel":              "operator",
	"POST /api/runs/{id}/rerun":               "operator",
	"POST /api/runs/{id}/resume":              "operator",
	"POST /api/runs/{id}/release":             "operator",
	"POST /api/bulk":                          "operator",
	"GET /api/bulk/{id}":                      "viewer",
	"POST /api/bulk/{id}/start":               "operator",
	"POST /api/bulk/{id}/stop":                "operator",

	"POST /api/bus":                   "operator",
	"POST /api/events":                "operator",
	"GET /api/records":                "viewer",
	"GET /api/records/{type}/{id}":    "viewer",
	"PATCH /api/records/{type}/{id}":  "operator",
	"DELETE /api/records/{type}/{id}": "operator",

	"GET /api/secrets":           "viewer",
	"PUT /api/secrets/{name}":    "admin",
	"DELETE /api/secrets/{name}": "admin",
	"GET /api/vars":              "viewer",
	"PUT /api/vars/{name}":       "admin",
	"DELETE /api/vars/{name}":    "admin",
	"GET /api/tokens":            "admin",
	"POST /api/tokens":           "admin",
	"DELETE /api/tokens/{name}":  "admin",
	"POST /api/backup":           "admin",
	"GET /api/audit":             "admin",
}

func requestFor(route, name, id string) string {
	return strings.NewReplacer("{name}", name, "{id}", id, "{version}", "1", "{path}", "call", "{field}", "output", "{type}", "contact").Replace(route)
}

func TestEveryRoleAgainstEveryRoute(t *testing.T) {
	r := newRig(t)
	revoked := r.token("admin")
	r.admin("DELETE /api/tokens/a-admin", "").is(http.StatusNoContent)
	tokens := []string{r.token("viewer"), r.token("operator"), r.token("admin")}

	for route, weakest := range routes {
		request := requestFor(route, "missing", "missing")
		r.storesNothing(func() {
			r.send(request, unread{t}).isProblem(http.StatusUnauthorized, "needs a token").hasHeader("WWW-Authenticate", "Bearer")
			r.send(request, unread{t}, bearer(revoked)).isProblem(http.StatusUnauthorized, "revoked")
			for _, token := range tokens[:slices.Index(roles, weakest)] {
				r.send(request, unread{t}, bearer(token)).isProblem(http.StatusForbidden, "needs the role "+weakest)
			}
		})
		for _, token := range tokens[slices.Index(roles, weakest):] {
			got := r.public(request, "", bearer(token)).lacks("no such route")
			if !slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}, got.status) {
				t.Errorf("%s gave %d to a token that may use it: %s", request, got.status, got.body)
			}
		}
	}
}

func TestOpenAPIDescribesExactlyTheRoutesThatAreTested(t *testing.T) {
	got := newRig(t).admin("GET /api/openapi.json", "").is(http.StatusOK).lacks("$schema")
	var spec struct {
		Paths map[string]map[string]struct{ Description string }
	}
	if err := json.Unmarshal([]byte(got.body), &spec); err != nil {
		t.Fatal(err)
	}
	count := 0
	for path, operations := range spec.Paths {
		for method, op := range operations {
			route := strings.ToUpper(method) + " " + path
			if count++; routes[route] == "" || !strings.Contains(op.Description, routes[route]) {
				t.Errorf("the table of roles has %q for %s, which says %q", routes[route], route, op.Description)
			}
		}
	}
	if count != len(routes) {
		t.Errorf("%d routes are described, want %d", count, len(routes))
	}
	for _, ref := range regexp.MustCompile(`#/components/schemas/(\w+)`).FindAllStringSubmatch(got.body, -1) {
		got.has(`"` + ref[1] + `":{`)
	}
	if got.text("paths", "/api/bulk", "post", "requestBody", "required") != "true" {
		t.Error("a request's body is not described")
	}
}

func TestAnEmptyAdminTokenMatchesNothing(t *testing.T) {
	r := newRig(t)
	r.handler = api.New(r.service, api.Config{})
	for _, header := range []string{"Authorization: ", "Authorization: Bearer", bearer(""), bearer(" "), bearer(adminToken)} {
		r.public("GET /api/me", "", header).isProblem(http.StatusUnauthorized, "token")
	}
}

func TestATokenIsShownOnceAndNamedInTheAuditTrail(t *testing.T) {
	r := newRig(t)
	token := r.admin("POST /api/tokens", `{"name": "ada", "role": "Operator"}`).is(http.StatusCreated).hasHeader("Cache-Control", "no-store").text("token")
	r.public("GET /api/me", "", "Authorization: bearer "+token).has(`"name":"ada","role":"operator"`).lacks(token)
	r.public("POST /api/events", `{"name": "paid"}`, bearer(token)).is(http.StatusAccepted)
	r.admin("GET /api/tokens", "").lists("name", "ada").lacks(token)
	r.admin("GET /api/audit", "").lists("action", "event.send", "token.create").lists("actor", "ada", "admin").lacks(token)
}

func TestNoAnswerHoldsASecretAndOnlyAdminsSeeTheWebhookToken(t *testing.T) {
	const secret = "k3y/+x9-and-more"
	r := newRig(t)
	r.admin("PUT /api/secrets/KEY", `{"value": "`+secret+`"}`).is(http.StatusNoContent)
	hook := r.apply("order", "trigger: {webhook: {}}\nsteps: [{id: call, http: {url: 'https://pay.test/', headers: {Authorization: '${{ secrets.KEY }}'}}}]")
	hookToken := hook[strings.LastIndex(hook, "/")+1:]
	id := r.public("POST "+hook+"?self="+hookToken, "{}", bearer(hookToken)).is(http.StatusAccepted).text("run")
	r.await("runs/"+id, "succeeded")

	for _, role := range roles {
		token := r.token(role)
		for route := range routes {
			if !strings.HasPrefix(route, "GET ") {
				continue
			}
			got := r.public(requestFor(route, "order", id), "", bearer(token)).lacks(secret, adminToken, token)
			if role == "admin" && (route == "GET /api/workflows" || route == "GET /api/workflows/{name}") {
				got.has(hook)
			} else {
				got.lacks(hookToken)
			}
		}
	}
	for _, body := range []string{`{"value": ["` + secret + `"]}`, `{"valu": "` + secret + `"}`, `"` + secret + `"`, `{"value": "` + secret} {
		r.admin("PUT /api/secrets/KEY", body).is(http.StatusBadRequest).lacks(secret)
	}
}
