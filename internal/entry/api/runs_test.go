package api_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestARunByHandKeepsItsInputsDigitsAndHonoursItsKey(t *testing.T) {
	const start = "POST /api/workflows/order/runs"
	r := newRig(t)
	r.apply("order", "if: trigger.body != false\n"+keeper)
	const body = "\ufeff{\"input\": {\"id\": " + longID + ", \"n\": 4500000}}\r\n"
	id := r.admin(start, body, "Idempotency-Key: a", "Content-Type: application/x-www-form-urlencoded").is(http.StatusAccepted).text("run")
	r.admin(start, body, "Idempotency-Key: a").is(http.StatusAccepted).has(id)
	r.await("runs/"+id, "succeeded").has(`"source":"manual"`, `"output":{"got":{"id":`+longID+`,"n":4500000}}`)
	r.admin(start, "").is(http.StatusAccepted)
	r.admin(start, `{"input": false}`).is(http.StatusOK).has(`{"run":null}`)
}

func TestRunsAreListedNewestFirstByFilterAndInParts(t *testing.T) {
	r := newRig(t)
	r.apply("good", keeper)
	r.apply("slow", waiter)
	r.apply("bad", failer)
	good, slow, bad := r.start("good", "1"), r.start("slow", "1"), r.start("bad", "1")
	r.await("runs/"+good, "succeeded")
	r.await("runs/"+slow, "waiting")
	r.await("runs/"+bad, "failed")

	for query, want := range map[string][]string{
		"workflow=&status=&since=&until=": {bad, slow, good},
		"workflow=slow":                   {slow},
		"status=failed,Waiting":           {bad, slow},
		"status=failed&status=succeeded":  {bad, good},
		"step=pause":                      {slow},
		"error=http_status":               {bad},
		"since=2000-01-01&status=waiting": {slow},
		"until=2000-01-01T00:00:00Z":      nil,
		"after=" + r.admin("GET /api/runs?limit=2", "").lists("id", bad, slow).text("next"): {good},
	} {
		r.admin("GET /api/runs?"+query, "").lists("id", want...).lacks(`"steps"`)
	}
}

func TestEveryLinkInARunLeadsToItsValue(t *testing.T) {
	r := newRig(t)
	r.apply("order", `steps:
  - {id: keep, set: {got: "${{ trigger.body }}"}}
  - {id: each, loop: {over: "${{ 0..119 }}", steps: [{id: inner, set: {n: "${{ item }}"}}]}}
`)
	large := strings.Repeat("<", 70<<10)
	id := r.start("order", `"`+large+`"`)
	run := r.await("runs/"+id, "succeeded").lacks(large)
	r.admin("GET "+run.text("links", "trigger"), "").has(`{"body":"` + large + `"}`)
	r.admin("GET "+run.text("steps", 0, "links", "output"), "").has(`{"got":"` + large + `"}`)
	r.admin("GET "+run.text("steps", 1, "links", "steps"), "").has(`"index":100`, `"index":119`).lacks(`"index":99`)
	r.admin("GET /api/runs/"+id+"/steps/inner.7/output", "").has(`{"n":7}`)
}

func TestCancelAndReleaseAnswerTheRun(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", delayed)
	first, second := r.public("POST "+hook, "").text("run"), r.public("POST "+hook, "").text("run")
	r.public("POST /api/runs/"+first+"/cancel", "", bearer(r.token("operator"))).has(`"status":"cancelled"`, "Cancelled by a-operator")
	r.admin("POST /api/runs/"+second+"/release", "").is(http.StatusOK).has(second).lacks(`"held"`)
	r.await("runs/"+second, "succeeded")
}

func TestRerunAnswersANewRunWithTheSameOrANewInput(t *testing.T) {
	r := newRig(t)
	r.apply("order", keeper)
	id := r.start("order", `"first"`)
	r.await("runs/"+id, "succeeded")
	for body, want := range map[string]string{"": `"first"`, "{}": `"first"`, `{"input": ` + longID + `}`: longID, `{"input": null}`: "null"} {
		r.admin("POST /api/runs/"+id+"/rerun", body).has(`"source":"rerun","parent":"`+id, `"trigger":{"body":`+want+`}`)
	}
}

func TestResumeTakesTheRunsOwnVersionOrTheCurrentOne(t *testing.T) {
	r := newRig(t)
	r.apply("order", failer)
	run := "runs/" + r.start("order", "1")
	r.await(run, "failed")
	r.admin("PUT /api/workflows/order", "name: order\n"+strings.Replace(failer, "refuse", "accept", 1)).is(http.StatusOK)
	r.admin("POST /api/"+run+"/resume", "").has(`"version":1`)
	r.await(run, "failed")
	r.admin("POST /api/"+run+"/resume", `{"version": "current"}`).has(`"version":2`)
	r.await(run, "succeeded")
}

func TestABulkJobCountsActsAndStops(t *testing.T) {
	r := newRig(t)
	r.apply("order", waiter)
	r.apply("other", waiter)
	for _, name := range []string{"order", "order", "order", "other"} {
		r.await("runs/"+r.start(name, "1"), "waiting")
	}
	for filter, matched := range map[string]string{
		`{}`: "4", `{"workflow": "order", "status": "waiting"}`: "3", `{"status": ["held", "waiting"], "step": "pause"}`: "4", `{"older_than": "1h"}`: "0",
	} {
		r.admin("POST /api/bulk", `{"action": "cancel", "dry_run": true, "filter": `+filter+`}`).is(http.StatusAccepted).has(`"status":"done"`, `"matched":`+matched, `"done":0`)
	}
	job := r.admin("POST /api/bulk", `{"action": "cancel", "filter": {"workflow": "order"}}`).text("id")
	r.await("bulk/"+job, "done").has(`"done":3`)
	r.admin("GET /api/runs?status=waiting", "").lists("workflow", "other")

	job = r.admin("POST /api/bulk", `{"action": "rerun", "filter": {"status": "cancelled"}, "rate": 0.001}`).text("id")
	r.admin("POST /api/bulk/"+job+"/stop", "").has(`"status":"stopped"`)
	r.admin("POST /api/bulk/"+job+"/stop", "").isProblem(http.StatusConflict, "already stopped")
}
