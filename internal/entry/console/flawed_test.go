package console_test

import (
	"net/http"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
)

const sound = "name: w\ntrigger: {webhook: {}}\nsteps: [{id: a, set: 1}]\n"

func TestAStoredWorkflowThatDoesNotCompileIsShownReplacedAndDeleted(t *testing.T) {
	for _, source := range []string{sound + "newer: 1\n", "{" + sound} {
		r := newRig(t, "")
		store := func() {
			w, _ := workflow.Compile(document.Stored("", sound))
			w.Source = source
			must(r.service.Workflows.Apply(t.Context(), w, apitypes.ApplyOptions{}))
		}
		store()
		admin := r.as(apitypes.Admin)
		admin.get("/workflows").is(http.StatusOK, "Does not compile")
		for _, tab := range []string{"", "/runs", "/settings", "/versions"} {
			admin.get("/workflows/w"+tab).is(http.StatusOK, "Version 1 of workflow w does not compile")
		}
		admin.post("/canvas/save", "workflow", "w", "base", "1", "source", sound).is(http.StatusCreated)
		admin.get("/workflows").is(http.StatusOK).lacks("Does not compile")

		store()
		admin.post("/workflows/w/delete").is(http.StatusSeeOther)
		admin.get("/workflows/w").is(http.StatusNotFound)
	}
}

func TestAStoredCalendarThatDoesNotCompileIsShownReplacedAndDeleted(t *testing.T) {
	r := newRig(t, "")
	store := func() {
		days, _ := calendar.Compile(document.Stored("", "calendar: office"), nil)
		days.Source = "calendar: [office"
		must(r.service.Calendars.Apply(t.Context(), days, apitypes.ApplyOptions{}))
	}
	store()
	admin := r.as(apitypes.Admin)
	admin.get("/calendars").is(http.StatusOK, "office")
	admin.get("/calendars/office").is(http.StatusOK, "Calendar office does not compile", "calendar: [office")
	admin.post("/new-calendar", "document", "calendar: office").is(http.StatusConflict)
	admin.get(admin.post("/calendars/office", "document", "calendar: office").next()).is(http.StatusOK).lacks("does not compile")

	store()
	admin.post("/calendars/office/delete").is(http.StatusSeeOther)
	admin.get("/calendars/office").is(http.StatusNotFound)
}
