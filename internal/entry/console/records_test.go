package console_test

import (
	"net/http"
	"testing"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

func TestARecordIsMaskedForAllButAdminsAndKeepsItsCredentialsWhenSaved(t *testing.T) {
	const page, loaded = "/record?key=account/1", `{"users":[{"password":"***"}]}`
	r, key := newRig(t, ""), workflow.RecordKey{Type: "account", ID: "1"}
	must(r.service.PatchRecord(t.Context(), key, map[string]any{"users": []any{map[string]any{"password": "pass-word"}}}))
	operator := r.as(ledger.Operator)
	r.as(ledger.Admin).get(page).is(http.StatusOK, "pass-word")
	r.as(ledger.Viewer).get(page).is(http.StatusOK, "***").lacks("pass-word")
	operator.get(page).is(http.StatusOK, "***").lacks("pass-word")

	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", `{"moved":"***"}`).is(http.StatusBadRequest, "moved holds the mask")
	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", `{"users":["new",{"password":"***"}]}`).next()
	if got := string(must(value.Encode(must(r.service.Record(t.Context(), key))))); got != `{"users":["new",{"password":"pass-word"}]}` {
		t.Errorf("the record is %s", got)
	}
}
