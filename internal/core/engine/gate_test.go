package engine_test

import (
	"strings"
	"testing"
	"time"

	"bide/internal/core/engine"
)

// brokenWait fails as it begins, since the trigger has no id.
const brokenWait = `wait: {event: approved, key: "${{ trigger.body.id }}"}`

const pay = `{id: pay, http: {url: "https://pay.test/"}}`

func TestNothingRunsBehindAGateThatIsShut(t *testing.T) {
	for name, gate := range map[string]string{
		"a wait that fails":            `{id: gate, ` + brokenWait + `}`,
		"a wait whose if fails":        `{id: gate, if: "1 + trigger.body.no > 5", wait: {for: 1h}}`,
		"an end that lacks its data":   `{id: check, set: "${{ 1 + trigger.body.no }}"}, {id: gate, if: steps.check.output > 1, end: {}}`,
		"a container with a shut gate": `{id: box, branch: [{steps: [{id: gate, ` + brokenWait + `}]}]}`,
		"a loop that has no list":      `{id: gate, loop: {over: "${{ trigger.body.no }}", steps: [{id: nap, wait: {for: 1h}}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "steps: ["+gate+", "+pay+"]")
			w.wantSent()
			if reason := w.wantEnd(engine.Failed).Fault.Reason; !strings.Contains(strings.ToLower(reason), "step gate") {
				t.Fatalf("the reason %q does not name the gate", reason)
			}
		})
	}
}

func TestAnAwaitedCallIsAGateAndATaskIsNot(t *testing.T) {
	w := start(t, `steps: [{id: log, http: {url: "https://log.test/"}}, {id: check, call: {workflow: fraud}}, `+pay+`]`)
	w.answer("log", refused)
	w.deliver("check", refused)
	w.wantHistory("log failed, check failed, pay skipped")
}

func TestAnOptionalGateLeavesTheStepsAfterItOpen(t *testing.T) {
	w := start(t, `steps: [{id: gate, optional: true, `+brokenWait+`}, `+pay+`]`)
	w.answer("pay", ok)
	w.wantEnd(engine.Succeeded)
}

func TestAHandlerRunsBehindAShutGateAndOpensNothing(t *testing.T) {
	w := start(t, `
steps:
  - {id: gate, `+brokenWait+`}
  - {id: tell, if: steps.gate.status == "failed", http: {url: "https://chat.test/"}}
  - `+pay)
	w.answer("tell", ok)
	w.wantHistory("gate failed, tell succeeded, pay skipped")
	w.wantEnd(engine.Failed)
}

func TestAGateShutsOnlyItsOwnItemAndThenTheLoop(t *testing.T) {
	w := start(t, `
steps:
  - id: each
    loop:
      over: [soon, 1h]
      steps:
        - {id: gate, wait: {for: "${{ item }}"}}
        - {id: send, http: {url: "https://x.test/"}}
  - `+pay)
	w.wakeAfter(time.Hour)
	w.answer("send.1", ok)
	w.wantHistory("gate.0 failed, send.0 skipped, gate.1 succeeded, send.1 succeeded, each failed, pay skipped")
}

func TestAResumeTakesAShutGateUpAtWhatFailed(t *testing.T) {
	w := start(t, `
steps:
  - {id: check, http: {url: "https://fraud.test/"}}
  - {id: gate, if: steps.check.output.body.fraud, end: {status: cancelled}}
  - `+pay)
	w.answer("check", status(404))
	w.wantEnd(engine.Failed)

	w.resume()
	w.answer("check", replied(map[string]any{"fraud": false}))
	w.wantSent("check", "check", "pay")
}

// raceAgainstTimer has the steps race a timer of an hour, and then pays.
func raceAgainstTimer(steps string) string {
	return `
steps:
  - id: race
    parallel:
      first: true
      branches:
        - steps: [` + steps + `]
        - steps: [{id: timer, wait: {for: 1h}}]
  - ` + pay
}

func TestARaceIsShutByAWaitWhoeverWins(t *testing.T) {
	w := start(t, raceAgainstTimer(`{id: veto, `+brokenWait+`}`))
	w.wakeAfter(time.Hour)
	w.wantSent()
	w.wantEnd(engine.Failed)
}

func TestARaceMayBeWonPastACallThatFailed(t *testing.T) {
	w := start(t, raceAgainstTimer(`{id: quote, call: {workflow: supplier}}`))
	w.deliver("quote", refused)
	w.wakeAfter(time.Hour)
	w.wantSent("pay")
}

func TestARaceStaysShutByItsWaitThoughAHandlerThatIsACallFailsToo(t *testing.T) {
	w := start(t, raceAgainstTimer(`{id: veto, `+brokenWait+`}, {id: tell, if: steps.veto.status == "failed", call: {workflow: alert}}`))
	w.deliver("tell", refused)
	w.wakeAfter(time.Hour)
	w.wantSent()
	w.wantEnd(engine.Failed)
}

func TestAResumedRaceIsNotWonAgainBeforeTheCallThatShutItHasEnded(t *testing.T) {
	w := start(t, raceAgainstTimer(`
            {id: check, call: {workflow: fraud}},
            {id: gate, if: steps.check.output.body.fraud, end: {status: cancelled}}`))
	w.deliver("check", refused)
	w.wakeAfter(time.Hour)
	w.wantEnd(engine.Failed)

	w.resume()
	w.wantSent()
	w.wantParked(engine.Waiting, time.Time{})
	w.deliver("check", replied(map[string]any{"fraud": true}))
	w.wantSent()
	w.wantEnd(engine.Cancelled)
}
