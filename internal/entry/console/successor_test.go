package console_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

func TestARunLinksToItsSuccessorAndAsksBeforeItIsRetriedAgain(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	run, operator := "/runs/"+r.trigger("order", markedBody, engine.Failed), r.as(apitypes.Operator)
	operator.get(run).lacks(`name="force"`)
	successor := operator.post(run + "/rerun").next()
	awaitStatus(t, r.service, successor[strings.LastIndexByte(successor, '/')+1:], engine.Failed)
	operator.get(run).is(http.StatusOK, "Successor", successor, `name="force"`)
	operator.get(operator.post("/bulk", "action", "rerun", "zone", "UTC").next()).is(http.StatusOK, "1 run will be rerun", "Left out: 1 run")
	for _, action := range []string{"/rerun", "/resume"} {
		operator.post(run+action).is(http.StatusConflict, "already been rerun")
		operator.post(run+action, "force", "true").is(http.StatusSeeOther)
	}
}

func TestAMoveAsksWhatBecameOfEachMissingStep(t *testing.T) {
	const order = "name: order\ntrigger: {webhook: {auth: none}}\n"
	r := newRig(t, "")
	r.apply(order + "steps: [{id: charge, record: {key: a/1, set: {n: 1}}}, {id: note, record: {key: a/2, set: {n: 1}}}, {id: stop, end: {status: failed}}]")
	single, other := r.trigger("order", "{}", engine.Failed), r.trigger("order", "{}", engine.Failed)
	r.apply(order + "steps: [{id: pay, record: {key: a/1, set: {n: 1}}}]")
	resume, operator := "/runs/"+single+"/resume", r.as(apitypes.Operator)
	operator.post(resume, "version", "current").is(http.StatusConflict, `name="id.charge"`, `name="id.note"`)
	answers := []string{"version", "current", "missing", "charge", "id.charge", "pay", "missing", "note"}
	operator.post(resume, answers...).is(http.StatusConflict, `value="pay"`, `name="id.note"`)
	operator.post(resume, append(answers, "fate.note", "gone")...).is(http.StatusSeeOther)
	awaitStatus(t, r.service, single, engine.Succeeded)

	count := operator.post("/bulk", "action", "resume", "zone", "UTC").next()
	operator.post(count+"/start", "version", "current", "rename", "charge").is(http.StatusBadRequest, "OLD=NEW")
	operator.post(count+"/start", "version", "current", "rename", "charge = pay\r\nnote=null\r\n").is(http.StatusSeeOther)
	awaitStatus(t, r.service, other, engine.Succeeded)
}
