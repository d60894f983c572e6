package console_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
)

func TestARunOffersOnlyWhatTheServiceAllows(t *testing.T) {
	for settings, want := range map[string][]string{
		"{}":                    {"resume", "rerun"},
		"{resume: false}":       {"rerun"},
		"{logs: top-level}":     {"rerun"},
		"{logs: never}":         nil,
		"{manual_retry: never}": nil,
	} {
		r := newRig(t, "")
		r.apply(failing + "settings: " + settings)
		run, operator := "/runs/"+r.trigger("order", markedBody, engine.Failed), r.as(apitypes.Operator)
		shown := operator.get(run).is(http.StatusOK).Body.String()
		for _, action := range []string{"cancel", "release", "rerun", "resume"} {
			// By force, since the rerun gives the run a successor.
			offered, done := strings.Contains(shown, run+"/"+action), operator.post(run+"/"+action, "force", "true").Code == http.StatusSeeOther
			if offered != done || offered != slices.Contains(want, action) {
				t.Errorf("with %s, %s is offered: %t, and done: %t", settings, action, offered, done)
			}
		}
	}
}

func TestARunSaysWhyItsDataIsNotLogged(t *testing.T) {
	r := newRig(t, "")
	r.apply(`{name: quiet, trigger: {webhook: {auth: none}}, steps: [{id: a, set: {id: "${{ trigger.body.id }}"}}], settings: {logs: on-error}}`)
	run := r.trigger("quiet", markedBody, engine.Succeeded)
	r.as(apitypes.Admin).get("/runs/"+run).is(http.StatusOK, "the log level was on-error, and the run succeeded").lacks(longID)
}

func TestALongLoopIsShownAHundredItemsAtATime(t *testing.T) {
	r := newRig(t, "")
	r.apply(`{name: many, trigger: {webhook: {auth: none}}, steps: [{id: each, loop: {over: "${{ 1..150 }}", steps: [{id: one, set: {n: "${{ item }}"}}]}}]}`)
	run, viewer := "/runs/"+r.trigger("many", "{}", engine.Succeeded), r.as(apitypes.Viewer)
	viewer.get(run).is(http.StatusOK, "step-one.99", run+"/steps/each?from=100").lacks("step-one.100")
	viewer.get(run+"/steps/each?from=100").is(http.StatusOK, "step-one.100", "step-one.149").lacks("step-one.99")
}

func TestABulkActionLeavesOutRunsThatCameAfterItsCount(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	must(r.service.Workflows.Pause(t.Context(), "order"))
	counted, operator := r.trigger("order", markedBody, engine.Held), r.as(apitypes.Operator)
	count := operator.post("/bulk", "action", "cancel", "workflow", "order", "zone", "UTC").next()
	operator.get(count).is(http.StatusOK, "1 run will be cancelled")
	later := r.trigger("order", markedBody, engine.Held)
	job := operator.post(count + "/start").next()
	eventually(t, "the job is done", func() bool { return strings.Contains(operator.get(job).Body.String(), "Done:") })
	awaitStatus(t, r.service, counted, engine.Cancelled)
	awaitStatus(t, r.service, later, engine.Held)
}

func TestASearchGoesOnPastTheRunsThatItsFirstPageReads(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	oldest := r.trigger("order", `{"text": "needle", "id": 1}`, engine.Failed)
	for range 700 {
		must(r.service.Manual.Start(t.Context(), "order", map[string]any{"text": "hay", "id": 1}, ""))
	}
	viewer := r.as(apitypes.Viewer)
	_, after, _ := strings.Cut(viewer.get("/runs?error=needle").is(http.StatusOK, "No match so far").Body.String(), "after=")
	viewer.get("/runs?error=needle&after="+after[:len(oldest)]).is(http.StatusOK, oldest)
}

func TestTheWorkflowListIsPagedSearchedAndCounted(t *testing.T) {
	r := newRig(t, "")
	for i := range 30 {
		r.apply(strings.Replace(failing, "order", fmt.Sprintf("order-%02d", i), 1))
	}
	must(r.service.Workflows.Pause(t.Context(), "order-27"))
	for range 13 {
		r.trigger("order-27", markedBody, engine.Held)
	}
	viewer := r.as(apitypes.Viewer)
	viewer.get("/workflows").is(http.StatusOK, "order-19", "after=order-19").lacks("order-20")
	viewer.get("/workflows?after=order-19").is(http.StatusOK, "order-20", "order-29").lacks("order-19", "Next page")
	viewer.get("/workflows?name=R-27").is(http.StatusOK, "Paused", `status=held">13<`).lacks("order-26")
}

func TestEditingARecordKeepsWhatRunsWroteMeanwhile(t *testing.T) {
	r, key := newRig(t, ""), workflow.RecordKey{Type: "contact", ID: "a/../b"}
	operator, loaded := r.as(apitypes.Operator), `{"id":`+longID+`,"old":1,"stage":"new"}`
	operator.post("/record", "key", key.String(), "fields", loaded).next()
	operator.post("/record", "key", key.String(), "fields", "{}").is(http.StatusConflict, "already a record")
	must(r.service.Records.Patch(t.Context(), key, map[string]any{"stage": "paid"}))
	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", "{oops").is(http.StatusBadRequest, "not valid JSON", "{oops")
	operator.post("/record", "key", key.String(), "loaded", loaded, "fields", `{"id":`+longID+`,"stage":"new","vip":true}`).next()
	if got := string(must(value.Encode(must(r.service.Records.Get(t.Context(), key))))); got != `{"id":`+longID+`,"stage":"paid","vip":true}` {
		t.Errorf("the record is %s", got)
	}
}

func TestARefusedSecretIsNotSentBack(t *testing.T) {
	newRig(t, "").as(apitypes.Admin).post("/secrets", "name", "no good", "value", "hush-hush").is(http.StatusBadRequest, "no good").lacks("hush-hush")
}

func closure(day string) string {
	return "\ufeffBEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:" + day + "\r\nRRULE:FREQ=YEARLY\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

func TestAnUploadedICalendarFileStaysOutOfTheEditorAndSurvivesEdits(t *testing.T) {
	r := newRig(t, "")
	admin := r.as(apitypes.Admin)
	upload := func(path, document, day string) {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		must(io.WriteString(must(form.CreateFormField("document")), document))
		must(io.WriteString(must(form.CreateFormFile("ics", "days off.ics")), closure(day)))
		request := httptest.NewRequest(http.MethodPost, "/console"+path, must(&body, form.Close()))
		request.Header.Set("Content-Type", form.FormDataContentType())
		admin.send(request).next()
	}
	upload("/new-calendar", "calendar: office # ours\r\n", "20200304")
	admin.get("/calendars/office").is(http.StatusOK, "# ours", "days off.ics", " 4 Mar ").lacks("VCALENDAR")

	edited := "calendar: office\ntimezone: Asia/Tokyo\nclosed: [{ics: days off.ics}]"
	admin.post("/calendars/office", "document", edited).next()
	admin.get("/calendars/office").is(http.StatusOK, " 4 Mar ", "JST").lacks("VCALENDAR")
	upload("/calendars/office", edited, "20200607")
	admin.get("/calendars/office").is(http.StatusOK, " 7 Jun ").lacks(" 4 Mar ")

	admin.post("/calendars/office", "document", "calendar: office\nclosed: [{ics: other.ics}]").is(http.StatusUnprocessableEntity, "has been uploaded")
	admin.post("/calendars/office", "document", "calendar: office # typed", "basis", page.Fingerprint("an older one")).is(http.StatusConflict, "has changed", "# typed")
	admin.post("/new-calendar", "document", "calendar: office").is(http.StatusConflict, "already a calendar")
}
