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
