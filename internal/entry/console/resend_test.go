package console_test

import (
	"net/http"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

func TestACountStartsOneJobHoweverOftenItsFormIsSent(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	r.trigger("order", markedBody, engine.Failed)
	operator := r.as(apitypes.Operator)
	count := operator.post("/bulk", "action", "rerun", "zone", "UTC").next()
	job := operator.post(count + "/start").next()
	if again := operator.post(count + "/start").next(); again != job {
		t.Errorf("the count started %s, and then %s", job, again)
	}
	operator.post(job+"/start").is(http.StatusConflict, "not a finished count")
}

func TestARefusedRerunKeepsTheInputThatWasTyped(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing + "if: trigger.body.id != 0")
	rerun, operator := "/runs/"+r.trigger("order", markedBody, engine.Failed)+"/rerun", r.as(apitypes.Operator)
	operator.post(rerun, "data", "new", "input", "{"+markup).is(http.StatusBadRequest, "must be JSON", "{"+markup+"</textarea>", rerun).lacks(markup)
	operator.post(rerun, "data", "new", "input", `{"id": 0}`).is(http.StatusConflict, "does not hold", `{"id": 0}</textarea>`)
}
