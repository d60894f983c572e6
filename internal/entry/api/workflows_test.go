package api_test

import (
	"net/http"
	"strings"
	"testing"
)

const (
	orderURL = "/api/workflows/order"
	order    = "name: order\n" + keeper
)

func TestApplyCreatesUpdatesOrLeavesAWorkflow(t *testing.T) {
	r := newRig(t)
	r.storesNothing(func() {
		r.admin("PUT "+orderURL+"?dry_run", order).is(http.StatusOK).has(`"result":"created"`).lacks("bide_wh_")
	})
	r.admin("PUT "+orderURL, order).is(http.StatusCreated).hasHeader("ETag", `"1"`).has(`"result":"created"`).lacks("$schema")
	r.admin("PUT "+orderURL, "\ufeff"+strings.ReplaceAll(order, "\n", "\r\n")).is(http.StatusOK).has(`"version":1`, `"result":"unchanged"`)

	const asJSON = `{"name": "order", "steps": [{"id": "a", "respond": {"json": "${{ vars.NONE }}"}}]}`
	r.admin("PUT "+orderURL, asJSON, "Content-Type: application/json").is(http.StatusOK).has(`"result":"updated"`, "var NONE is not set", "line 1: ", "no caller waits")
	r.admin("GET "+orderURL, "").hasHeader("ETag", `"2"`)
	next := r.admin("GET "+orderURL+"/versions?limit=1", "").lists("version", "2").text("next")
	r.admin("GET "+orderURL+"/versions?after="+next, "").lists("version", "1").lists("by", "admin")
	if got := r.admin("GET "+orderURL+"/versions/1", "").text("document"); got != order {
		t.Errorf("version 1 is %q", got)
	}
}

func TestAnInvalidDocumentGetsEveryProblemWithItsPlace(t *testing.T) {
	r := newRig(t)
	r.storesNothing(func() {
		r.admin("PUT "+orderURL, "name: other\n"+keeper).isProblem(http.StatusUnprocessableEntity, "the URL names").has(`"line":1,"column":7`)
		r.admin("PUT "+orderURL, "name: other\n"+keeper+"settings:\n  retyr: 1m\n  max_wait: 26d\n").isProblem(http.StatusUnprocessableEntity, "2 more").
			has(`{"line":1,"column":7,"message":"name is`, `{"line":5,"column":3,"message":"unknown key`, `{"line":6,"column":13,`)
	})
}

func TestIfMatchKeepsAnEditFromOverwritingAnother(t *testing.T) {
	r := newRig(t)
	r.admin("PUT "+orderURL, order, "If-Match: *").isProblem(http.StatusPreconditionFailed, "no workflow")
	r.apply("order", keeper)
	r.admin("PUT "+orderURL, order+"# two\n", `If-Match: "1"`).is(http.StatusOK)
	r.storesNothing(func() {
		for _, stale := range []string{`If-Match: "1"`, `If-Match: "0"`, `If-Match: "two"`} {
			r.admin("PUT "+orderURL, order, stale).isProblem(http.StatusPreconditionFailed, "version")
			r.admin("PATCH "+orderURL+"/settings", `{"retry": "15m"}`, stale).isProblem(http.StatusPreconditionFailed, "version")
		}
	})
	r.admin("PUT "+orderURL, order, `If-Match: W/"2"`).is(http.StatusOK)
	r.admin("PUT "+orderURL, order+"# four\n", "If-Match: *").is(http.StatusOK).hasHeader("ETag", `"4"`)
}

func TestApplyRefusesToOverwriteAChangedSettingUnlessForced(t *testing.T) {
	r := newRig(t)
	r.admin("PUT "+orderURL+"?apply=true", order).is(http.StatusCreated)
	r.admin("PATCH "+orderURL+"/settings", `{"retry": "15m"}`).is(http.StatusOK)
	if diff := r.admin("PUT "+orderURL+"?apply=true", order).isProblem(http.StatusConflict, "edited elsewhere").text("diff"); !strings.Contains(diff, "-  retry: 15m") {
		t.Errorf("the diff is %q", diff)
	}
	r.admin("PUT "+orderURL+"?apply=true&force=true", order).is(http.StatusOK).has(`"version":3`)
}

func TestSettingsAreReadChangedAndReset(t *testing.T) {
	const settings = orderURL + "/settings"
	r := newRig(t)
	r.apply("order", keeper)
	defaults := r.admin("GET "+settings, "").has(`"retry":"24h"`).hasHeader("ETag", `"1"`).body
	r.storesNothing(func() { r.admin("PATCH "+settings, defaults).is(http.StatusOK) })
	r.admin("PATCH "+settings, `{"retry": "never", "logs": "never", "max_wait": "1d", "live_view": true}`, "Content-Type: application/merge-patch+json").
		has(`"retry":"never"`, `"resume":false`).hasHeader("ETag", `"2"`)
	r.admin("DELETE "+settings+"?keys=retry,logs&keys=max_wait", "").has(`"retry":"24h"`, `"logs":"always"`, `"max_wait":"25d"`, `"live_view":true`)
	r.admin("DELETE "+settings, "").has(defaults).hasHeader("ETag", `"4"`)
}

func TestEveryWayOfEndingADelayedStartNeedsAChoiceForHeldRuns(t *testing.T) {
	for request, body := range map[string]string{
		"PUT " + orderURL: order, "PATCH " + orderURL + "/settings": `{"delayed_start": null}`,
		"DELETE " + orderURL + "/settings": "", "POST " + orderURL + "/disable": "",
	} {
		for choice, status := range map[string]string{"Run-Now": "succeeded", "never": "cancelled"} {
			r := newRig(t)
			id := r.public("POST "+r.apply("order", delayed), "{}").text("run")
			r.storesNothing(func() { r.admin(request, body).isProblem(http.StatusConflict, "run_now, run_at_end or never") })
			r.admin(request+"?held="+choice, body).is(http.StatusOK)
			r.await("runs/"+id, status)
		}
	}
}

func TestRotatingTheWebhookTokenEndsTheOldOne(t *testing.T) {
	r := newRig(t)
	old := r.apply("order", keeper)
	rotated := r.admin("POST "+orderURL+"/token", "").text("webhook_url")
	r.public("POST "+old, "").isProblem(http.StatusUnauthorized, "token")
	r.public("POST "+rotated, "").is(http.StatusAccepted)
}

func TestAWorkflowWithLiveRunsIsDeletedOnlyWithThem(t *testing.T) {
	r := newRig(t)
	r.apply("order", waiter)
	r.apply("other", waiter)
	run := "runs/" + r.start("order", "null")
	r.await(run, "waiting")
	r.admin("DELETE "+orderURL, "").isProblem(http.StatusConflict, "live runs")
	r.admin("DELETE "+orderURL+"?cancel=true", "").is(http.StatusNoContent)
	r.await(run, "cancelled")
	r.admin("GET /api/workflows", "").lists("name", "other")
}

func TestAPauseHoldsNewRunsUntilItEndsWithAChoice(t *testing.T) {
	r := newRig(t)
	hook := r.apply("order", keeper)
	for choice, status := range map[string]string{"Run-Now": "succeeded", "never": "cancelled"} {
		r.admin("POST /api/workflows/order/pause", "").is(http.StatusOK).has(`"paused":true`)
		run := "runs/" + r.public("POST "+hook, "").is(http.StatusAccepted).text("run")
		r.await(run, "held")
		r.admin("POST /api/workflows/order/unpause", "").isProblem(http.StatusConflict, "run_now or never")
		r.admin("POST /api/workflows/order/unpause?held="+choice, "").is(http.StatusOK).has(`"paused":false`)
		r.await(run, status)
	}
}
