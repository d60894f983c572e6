package api_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/internal/seam/store"
)

const withKey = "Idempotency-Key: k1"

func TestARepeatedPostGetsTheFirstAnswerAndAnotherWithItsKeyIsRefused(t *testing.T) {
	r := newRig(t)
	r.apply("order", "trigger: {event: {pattern: {source: [shop]}}}\nsteps: [{id: a, set: 1}]")
	run := r.start("order", "1")
	r.await("runs/"+run, "succeeded")
	for _, c := range []struct{ request, body, other, field string }{
		{"POST /api/events", `{"name": "paid", "data": 1}`, `{"name": "paid", "data": 2}`, "name"},
		{"POST /api/bus", `{"source": "shop", "detail-type": "a", "detail": {}}`, `{"source": "shop", "detail-type": "a", "detail": {"n": 1}}`, "runs"},
		{"POST /api/runs/" + run + "/rerun", `{}`, `{"input": null}`, "id"},
		{"POST /api/bulk", `{"action": "release"}`, `{"action": "cancel"}`, "id"},
		{"POST /api/tokens", `{"name": "ci", "role": "viewer"}`, `{"name": "ci", "role": "admin"}`, "token"},
	} {
		first := r.admin(c.request, c.body, withKey)
		trail := r.admin("GET /api/audit", "").body
		again := r.admin(c.request, c.body, withKey).is(first.status)
		if first.status >= http.StatusMultipleChoices || again.text(c.field) != first.text(c.field) {
			t.Errorf("%s answered %s, and then %s", c.request, first.body, again.body)
		}
		r.admin(c.request, c.other, withKey).isProblem(http.StatusUnprocessableEntity, "Idempotency-Key")
		if after := r.admin("GET /api/audit", "").body; after != trail {
			t.Errorf("%s was carried out again: %s", c.request, after)
		}
	}
	r.admin("POST /api/events", `{"name": "shipped", "data": 2}`, withKey).is(http.StatusAccepted)
}

func TestARepeatedRequestReplacesAWebhooksTokenOnce(t *testing.T) {
	r := newRig(t)
	r.apply("order", "trigger: {webhook: {}}\nsteps: [{id: a, set: 1}]")
	old := r.admin("GET /api/workflows/order", "").text("webhook_url")
	first := r.admin("POST /api/workflows/order/token", "", withKey).text("webhook_url")
	again := r.admin("POST /api/workflows/order/token", "", withKey).text("webhook_url")
	if first == old || again != first {
		t.Errorf("the URL went from %s to %s, and then to %s", old, first, again)
	}
}

func TestARepeatedStartGetsItsRunAfterTheWorkflowIsDisabled(t *testing.T) {
	r := newRig(t)
	r.apply("order", "steps: [{id: a, set: 1}]")
	run := r.admin("POST /api/workflows/order/runs", "", withKey).text("run")
	r.admin("POST /api/workflows/order/disable", "").is(http.StatusOK)
	r.admin("POST /api/workflows/order/runs", "", withKey).is(http.StatusAccepted).has(run)
}

func TestARepeatShowsATokensSecretOnlyToItsMakerAndItIsNotStored(t *testing.T) {
	r := newRig(t)
	const body = `{"name": "ci", "role": "viewer"}`
	secret := r.admin("POST /api/tokens", body, withKey).text("token")
	r.public("GET /api/me", "", bearer(secret)).is(http.StatusOK)
	r.public("POST /api/tokens", body, withKey, bearer(r.token("admin"))).isProblem(http.StatusUnprocessableEntity, "Idempotency-Key")
	err := r.store.Scan(t.Context(), func(item store.Item) error {
		if strings.Contains(item.Partition+item.Sort+string(item.Value), secret) {
			t.Errorf("%v holds the secret", item.Key)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheDescriptionNamesTheKeyOfEachPostThatCreates(t *testing.T) {
	description := newRig(t).admin("GET /api/openapi.json", "")
	for _, path := range []string{"/api/events", "/api/bus", "/api/runs/{id}/rerun", "/api/bulk", "/api/tokens", "/api/workflows/{name}/runs"} {
		if !strings.Contains(description.text("paths", path, "post", "parameters"), "Idempotency-Key") {
			t.Errorf("POST %s is described without the header", path)
		}
	}
}
