package api_test

import (
	"net/http"
	"net/url"
	"testing"
)

func TestARecordIsMergedAndKeepsItsDigits(t *testing.T) {
	const record = "/api/records/contact/7"
	r := newRig(t)
	r.admin("PATCH "+record, `{"id": `+longID+`, "a": {"b": 1, "c": 2}}`).is(http.StatusOK)
	const want = `{"a":{"c":2},"id":` + longID + `,"n":4500000}`
	r.admin("PATCH "+record, `{"a": {"b": null}, "n": 4500000}`).has(want)
	r.admin("GET "+record, "").has(want)
	r.admin("DELETE "+record, "").is(http.StatusNoContent)
	r.admin("GET "+record, "").isProblem(http.StatusNotFound, "contact/7")
}

func TestARecordsIDIsTakenAsItIsWithItsSlashesEscapedOrNot(t *testing.T) {
	r := newRig(t)
	for _, id := range []string{"eu/7", "https://shop.test/a/", "a/../b", "..", "/a", "Köln 100%?"} {
		plain := (&url.URL{Path: "/api/records/page/" + id}).EscapedPath()
		r.admin("PATCH "+plain, `{"seen": true}`).is(http.StatusOK)
		r.admin("GET /api/records?type=page", "").lists("key", "page/"+id)
		r.admin("DELETE /api/records/page/"+url.PathEscape(id), "").is(http.StatusNoContent)
	}
}

func TestARecordsIDMayComeInTheQuery(t *testing.T) {
	const id = "https://shop.test/a%20b?size=2"
	r := newRig(t)
	r.admin("PATCH /api/records/page/-?whole_id="+url.QueryEscape(id), `{"seen": true}`).is(http.StatusOK)
	r.admin("GET /api/records?type=page", "").lists("key", "page/"+id)
}

func TestAnEventsKeyMayBeANumber(t *testing.T) {
	r := newRig(t)
	r.apply("order", "steps: [{id: paid, wait: {event: paid, key: '${{ trigger.body }}'}}]")
	for _, key := range []string{"7", longID} {
		id := r.start("order", `"`+key+`"`)
		r.admin("POST /api/events", `{"name": "paid", "key": `+key+`, "data": [`+longID+`]}`).is(http.StatusAccepted).has(`"key":"` + key + `"`)
		r.await("runs/"+id, "succeeded").has(`"data":[` + longID + `]`)
	}
}

func TestSecretsAndVarsAreSetListedAndDeleted(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{"/api/secrets", "/api/vars"} {
		r.admin("GET "+path, "").lists("name")
		for _, name := range []string{"C", "A", "B", "D"} {
			r.admin("PUT "+path+"/"+name, `{"value": "of `+name+`"}`).is(http.StatusNoContent)
		}
		r.admin("DELETE "+path+"/D", "").is(http.StatusNoContent)
		next := r.admin("GET "+path+"?limit=2", "").lists("name", "A", "B").text("next")
		r.admin("GET "+path+"?limit=1&after="+next, "").lists("name", "C").lacks("next")
	}
	r.admin("GET /api/vars", "").lists("value", "of A", "of B", "of C")
	r.admin("GET /api/secrets", "").lacks("of A")
}
