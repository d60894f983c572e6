package api_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync"
	"testing"

	"bide/internal/base/value"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestAWebhookTakesItsTokenFromTheURLOrABearerHeader(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", keeper)
	r.public("POST "+hook, "").is(http.StatusAccepted).hasHeader("Content-Type", "application/json")
	r.public("POST "+hook+"/", "", bearer("the sender's own")).is(http.StatusAccepted)
	r.public("POST /hooks/order", "", bearer(hook[strings.LastIndex(hook, "/")+1:])).is(http.StatusAccepted)
	r.public("POST "+r.apply("open", strings.Replace(keeper, "{}", "{auth: none}", 1)), "").is(http.StatusAccepted)
}

func TestAWebhooksBodyAndQueryReachTheRunAsTheyWereMeant(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", keeper)
	for want, sent := range map[string][]string{
		`{"id":` + longID + `}`: {`{"id": ` + longID + `}`, "Content-Type: application/json"},
		`{"city":"Köln"}`:       {"city=K%F6ln", "Content-Type: application/x-www-form-urlencoded; charset=ISO-8859-1"},
		`"hello"`:               {gzipped("hello"), "Content-Encoding: gzip"},
		"null":                  {""},
	} {
		id := r.public("POST "+hook+"?a=1&a=x+y", sent[0], sent[1:]...).is(http.StatusAccepted).text("run")
		r.await("runs/"+id, "succeeded").has(`"got":`+want, `"query":{"a":["1","x y"]}`)
	}
}

func TestARefusedDeliveryNamesItsCauseAndStoresNothing(t *testing.T) {
	r := newRig(t)
	hook, off := r.apply("order", keeper), r.apply("off", keeper)
	r.apply("manual", failer)
	r.admin("POST /api/workflows/off/disable", "").has(`"enabled":false`)
	r.storesNothing(func() {
		r.send("POST /hooks/order", unread{t}).isProblem(http.StatusUnauthorized, "token")
		r.send("POST /hooks/order/wrong", unread{t}, bearer(adminToken)).isProblem(http.StatusUnauthorized, "token")
		r.send("POST /hooks/none", unread{t}).isProblem(http.StatusNotFound, "none")
		r.send("POST /hooks/manual", unread{t}).isProblem(http.StatusNotFound, "webhook trigger")
		r.send("GET "+hook, unread{t}).isProblem(http.StatusMethodNotAllowed, "POST").hasHeader("Allow", "POST")
		r.send("POST "+hook, unread{t}, "Content-Length: 4194305").isProblem(http.StatusRequestEntityTooLarge, "4 MB")

		tooLarge := strings.Repeat("a", value.MaxSize+1)
		r.public("POST "+hook, tooLarge, "Content-Length: -1").isProblem(http.StatusRequestEntityTooLarge, "4 MB")
		r.public("POST "+hook, gzipped(tooLarge), "Content-Encoding: gzip").isProblem(http.StatusRequestEntityTooLarge, "4 MB")
		r.public("POST "+hook, strings.Repeat("[", 101)+strings.Repeat("]", 101)).isProblem(http.StatusRequestEntityTooLarge, "100 levels")
		r.public("POST "+hook, `{"id": 7,`).isProblem(http.StatusBadRequest, "line 1, column 10")
		r.public("POST "+hook, "plain", "Content-Encoding: gzip").isProblem(http.StatusBadRequest, "gzip")
		r.public("POST "+hook, "x", "Content-Encoding: br").isProblem(http.StatusUnsupportedMediaType, "br")
		r.public("POST "+hook, "x", "Content-Type: text/plain; charset=klingon").isProblem(http.StatusUnsupportedMediaType, "klingon")
		r.public("POST "+hook+"?a=1&off=10%", "").isProblem(http.StatusBadRequest, "query")
		r.public("POST "+hook+"?a=1;b=2", "").isProblem(http.StatusBadRequest, "query")
		r.public("POST "+off, "").isProblem(http.StatusConflict, "disabled")
	})
	r.admin("POST /api/workflows/off/enable", "").has(`"enabled":true`)
	r.public("POST "+off, strings.Repeat("a", value.MaxSize)).is(http.StatusAccepted)
}

func TestAFalseIfMakesNoRun(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", "if: trigger.body.n > 1\n"+keeper)
	r.storesNothing(func() { r.public("POST "+hook, `{"n": 1}`).is(http.StatusOK).has(`{"run":null}`) })
}

func TestDeliveriesWithOneKeyAllGetTheFirstRun(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", keeper)
	replies := make([]reply, 10)
	var group sync.WaitGroup
	for i := range replies {
		group.Go(func() { replies[i] = r.public("POST "+hook, "", "Idempotency-Key: one") })
	}
	group.Wait()
	for _, got := range replies {
		r.admin("GET /api/runs", "").lists("id", got.is(http.StatusAccepted).text("run"))
	}
}

func TestASyncWebhookAnswersWithRespondOrTheRunsEndUnlessItParks(t *testing.T) {
	const respond = "{id: answer, respond: {status: 201, json: {id: '${{ trigger.body.id }}'}}}"
	for name, c := range map[string]struct {
		rest   string
		status int
		body   string
	}{
		"respond":         {"steps: [" + respond + ", {id: later, wait: {for: 1h}}]", 201, `{"id":` + longID + `}`},
		"without a body":  {"steps: [{id: answer, respond: {status: 204, json: 1}}]", 204, ""},
		"a run that ends": {"steps: [{id: a, set: {n: 1}}]", 200, `{"run":"RUN","status":"succeeded"}`},
		"a failure":       {failer, 500, `{"run":"RUN","status":"failed"}`},
		"a wait first":    {"steps: [{id: first, wait: {for: 1h}}, " + respond + "]", 202, `{"run":"RUN"}`},
		"a held run":      {"steps: [" + respond + "]\nsettings: {delayed_start: {name: D, always: 1h}}", 202, `{"run":"RUN"}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			hook := r.apply("order", "trigger: {webhook: {sync: true}}\n"+c.rest)
			got := r.public("POST "+hook, `{"id": `+longID+`}`, "Idempotency-Key: one").is(c.status)
			id := got.header.Get("Bide-Run")
			if want := strings.Replace(c.body, "RUN", id, 1); strings.TrimSpace(got.body) != want {
				t.Errorf("got %s, want %s", got.body, want)
			}
			if c.body != "" && !strings.HasSuffix(got.body, "}\n") {
				t.Errorf("the answer %q does not end its line", got.body)
			}
			r.public("POST "+hook, "", "Idempotency-Key: one").is(http.StatusAccepted).has(`{"run":"` + id + `"}`)
		})
	}
}
