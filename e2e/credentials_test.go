package e2e

import "testing"

func TestACredentialInAnEmittedEventStaysMasked(t *testing.T) {
	c := connect(t)
	c.apply("listener", `
trigger: {event: {pattern: {source: [$UNIQUE]}}}
steps:
  - id: report
    http: {url: "$RECEIVER/login?run=${{ run.id }}", json: "${{ trigger.event.detail }}"}
`)
	sender := c.apply("sender", `
trigger: {webhook: {}}
steps:
  - id: tell
    emit: {source: $UNIQUE, detail_type: Login, detail: {note: "is ${{ trigger.body.password }}"}}
`)
	c.await(c.trigger(sender, `{"password": "pass-word-1"}`), "succeeded")

	report := c.awaitCalls("/login", 1)[0]
	equalJSON(t, "the event's detail", report.body, `{"note": "is pass-word-1"}`)
	id := report.query.Get("run")
	contains(t, "the trigger", string(c.await(id, "succeeded").Trigger), "is ***")
	lacks(t, "the run", string(c.get("/runs/"+id).body), "pass-word-1", "bide:hidden")
}
