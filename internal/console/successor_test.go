package console_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/internal/engine"
	"bide/internal/ledger"
)

func TestARunLinksToItsSuccessorAndAsksBeforeItIsRetriedAgain(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	run, operator := "/runs/"+r.trigger("order", markedBody, engine.Failed), r.as(ledger.Operator)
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
