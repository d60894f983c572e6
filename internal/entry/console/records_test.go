package console_test

import (
	"net/http"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

func TestARecordIsMaskedForAllButAdminsAndKeepsItsCredentialsWhenSaved(t *testing.T) {
	const page, loaded = "/record?key=account/1", `{"users":[{"password":"***"}]}`
	r, key := newRig(t, ""), workflow.RecordKey{Type: "account", ID: "1"}
	must(r.service.Records.Patch(t.Context(), key, map[string]any{"users": []any{map[string]any{"password": "pass-word"}}}))
	operator := r.as(apitypes.Operator)
	r.as(apitypes.Admin).get(page).is(http.StatusOK, "pass-word")
	r.as(apitypes.Viewer).get(page).is(http.StatusOK, "***").lacks("pass-word")
	operator.get(page).is(http.StatusOK, "***").lacks("pass-word")

	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", `{"moved":"***"}`).is(http.StatusBadRequest, "moved holds the mask")
	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", `{"users":["new",{"password":"***"}]}`).next()
	if got := string(must(value.Encode(must(r.service.Records.Get(t.Context(), key))))); got != `{"users":["new",{"password":"pass-word"}]}` {
		t.Errorf("the record is %s", got)
	}
}
