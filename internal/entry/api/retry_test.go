package api_test

import (
	"net/http"
	"testing"
)

const alwaysFails = "steps: [{id: a, end: {status: failed}}]"

func TestARunWithASuccessorIsRetriedOnlyWithForce(t *testing.T) {
	r := newRig(t)
	r.apply("order", alwaysFails)
	run := "runs/" + r.start("order", "1")
	r.await(run, "failed")
	successor := r.admin("POST /api/"+run+"/rerun", "").text("id")
	r.admin("GET /api/"+run, "").has(`"successor":"` + successor)
	for _, action := range []string{"/rerun", "/resume"} {
		r.admin("POST /api/"+run+action, "").isProblem(http.StatusConflict, "use force")
		r.admin("POST /api/"+run+action, `{"force": true}`).is(http.StatusOK)
	}
}

func TestADryRunStartsOneJobOnTheRunsThatItCounted(t *testing.T) {
	r := newRig(t)
	r.apply("order", alwaysFails)
	r.await("runs/"+r.start("order", "1"), "failed")
	count := r.admin("POST /api/bulk", `{"action": "rerun", "dry_run": true, "rate": 100}`).text("id")
	r.await("runs/"+r.start("order", "2"), "failed")
	r.admin("POST /api/bulk/"+count+"/start", `{"version": "own"}`).isProblem(http.StatusBadRequest, "current version")
	job := r.admin("POST /api/bulk/"+count+"/start", "").is(http.StatusAccepted).has(`"dry_run":false`, `"rate":100`, `"matched":1`).text("id")
	r.await("bulk/"+job, "done").has(`"done":1`)
	r.admin("POST /api/bulk/"+count+"/start", "").is(http.StatusAccepted).has(job)
}

func TestAMoveNamesTheMissingStepsAndTakesTheirRenames(t *testing.T) {
	r := newRig(t)
	r.apply("order", "steps: [{id: charge, http: {url: 'https://x.test/'}}, {id: note, http: {url: 'https://x.test/'}}, {id: ship, http: {url: 'https://x.test/refuse'}}]")
	single, other := "runs/"+r.start("order", "1"), "runs/"+r.start("order", "2")
	r.await(single, "failed")
	r.await(other, "failed")
	r.admin("PUT /api/workflows/order", "name: order\nsteps: [{id: pay, http: {url: 'https://x.test/refuse'}}, {id: ship, http: {url: 'https://x.test/'}}]").is(http.StatusOK)
	const move = `{"version": "current", "rename": {"charge": "pay", "note": null}}`
	r.admin("POST /api/"+single+"/resume", `{"version": "current"}`).is(http.StatusConflict).has(`"missing_steps":["charge","note"]`)
	r.admin("POST /api/"+single+"/resume", `{"version": "current", "rename": {"charge": ""}}`).isProblem(http.StatusBadRequest, "empty")
	r.admin("POST /api/"+single+"/resume", move).is(http.StatusOK)
	r.await(single, "succeeded")
	count := r.admin("POST /api/bulk", `{"action": "resume", "dry_run": true}`).text("id")
	r.admin("POST /api/bulk/"+count+"/start", move).is(http.StatusAccepted)
	r.await(other, "succeeded")
}
