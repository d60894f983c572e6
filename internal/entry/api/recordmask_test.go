package api_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestAViewerCannotReadATokenFromAReply(t *testing.T) {
	r := newRig(t)
	r.apply("login", `steps: [{id: a, http: {url: "https://x.test/token", headers: {Authorization: "${{ trigger.body.access_token }}"}}}]`)
	run := "runs/" + r.start("login", `{"access_token": "ya29.a-token"}`)
	r.await(run, "succeeded")
	viewer := bearer(r.token("viewer"))
	for _, path := range []string{"", "/trigger", "/steps/a", "/steps/a/input", "/steps/a/output"} {
		r.public("GET /api/"+run+path, "", viewer).has("***").lacks("ya29")
	}
}

func TestAViewerCannotApproveARunThroughACallbackURLInARecord(t *testing.T) {
	const record = "GET /api/records/approval/1"
	r := newRig(t)
	r.apply("approve", `steps: [{id: save, record: {key: approval/1, set: {link: '${{ callback_url("ok") }}'}}}, {id: ok, wait: {callback: ok}}]`)
	run := "runs/" + r.start("approve", "null")
	r.await(run, "waiting")
	answer := func(shown reply) reply {
		_, address, _ := strings.Cut(shown.text("link"), "/callbacks/")
		return r.public("POST /callbacks/"+address, "{}")
	}
	answer(r.public(record, "", bearer(r.token("viewer"))).has("/ok/***")).is(http.StatusNotFound)
	answer(r.admin(record, ""))
	r.await(run, "succeeded")
}

func TestSavingAMaskedRecordNeverStoresTheMask(t *testing.T) {
	const record = " /api/records/account/1"
	const stored = `{"keys":[{"api_key":"k"}],"n":%,"note":"is pass-word-1","password":"pass-word-1"}`
	const shown = `{"keys":[{"api_key":"***"}],"n":%,"note":"is ***","password":"***"}`
	with := func(fields, n string) string { return strings.Replace(fields, "%", n, 1) }
	r := newRig(t)
	operator := bearer(r.token("operator"))
	r.admin("PATCH"+record, with(stored, "1")).has(with(stored, "1"))
	r.public("GET"+record, "", operator).has(with(shown, "1"))

	r.public("PATCH"+record, with(shown, "2"), operator).has(with(shown, "2"))
	r.awaitDelivery("account/1")
	r.storesNothing(func() {
		r.public("PATCH"+record, `{"n": 3, "note": "was ***"}`, operator).isProblem(http.StatusBadRequest, "note holds the mask")
	})
	r.admin("GET"+record, "").has(with(stored, "2"))

	r.public("PATCH"+record, `{"password": "pass-word-2"}`, operator).lacks("pass-word")
}
