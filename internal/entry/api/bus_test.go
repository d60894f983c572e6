package api_test

import (
	"net/http"
	"testing"
)

func TestAnEventStartsEachWorkflowThatItMatchesOnce(t *testing.T) {
	const keep = "\nsteps: [{id: keep, set: {got: '${{ trigger.event.detail }}'}}]"
	r := newRig(t)
	r.apply("every-order", "trigger: {event: {pattern: {source: [shop]}}}"+keep)
	r.apply("large-order", "trigger: {event: {pattern: {detail: {total: [{numeric: ['>', 100]}]}}}}"+keep)

	const event = `{"id": "e1", "source": "shop", "detail-type": "Order placed", "region": "eu", "detail": {"id": ` + longID + `, "total": 250}}`
	first := r.public("POST /api/bus", event, bearer(r.token("operator"))).is(http.StatusAccepted)
	r.admin("POST /api/bus", event).is(http.StatusAccepted).has(first.body)
	for i := range 2 {
		r.await("runs/"+first.text("runs", i), "succeeded").has(`"source":"event"`, `"region":"eu"`, `"got":{"id":`+longID)
	}
	r.admin("POST /api/bus", `{"source": "crm", "detail-type": "x", "detail": {}}`).is(http.StatusAccepted).has(`{"runs":[]}`)
	r.admin("GET /api/runs", "").lists("workflow", "large-order", "every-order")
}
