package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

// amounts are numbers that a float64 would change.
const amounts = `[99999999999999.99, 9007199254740993, 1234.567890123456789012]`

func TestNumbersKeepTheirDigitsThroughARun(t *testing.T) {
	c := connect(t)
	c.replyWith("/quote", http.StatusOK, amounts)
	c.patchRecord(`{"patched": ` + amounts + `}`)
	w := c.apply("exact", `
trigger: {webhook: {}}
steps:
  - {id: quote, http: {url: $RECEIVER/quote}}
  - {id: keep, record: {key: contract/$UNIQUE, set: {set: "${{ trigger.body }}"}}}
  - {id: pause, wait: {event: paid, key: $UNIQUE}}
  - id: after
    http:
      url: $RECEIVER/after?n=${{ trigger.body[0] }}
      json:
        written: [99999999999999.99, 9007199254740993.0, 1234.567890123456789012]
        literal: ${{ [99999999999999.99, 9007199254740993.0, 1234.567890123456789012] }}
        body: ${{ trigger.body }}
        reply: ${{ steps.quote.output.body }}
        event: ${{ steps.pause.output.data }}
        sum: ${{ trigger.body[0] + 0.02 }}
`)
	id := c.trigger(w, amounts)
	c.await(id, "waiting")
	c.sendEvent(amounts)
	report := c.awaitCalls("/after", 1)[0]
	equalJSON(t, "the report", report.body,
		fmt.Sprintf(`{"written": %s, "literal": %[1]s, "body": %[1]s, "reply": %[1]s, "event": %[1]s, "sum": 100000000000000.01}`, amounts))
	equal(t, "the query", report.query.Get("n"), "99999999999999.99")
	c.await(id, "succeeded")

	const compact = `[99999999999999.99,9007199254740993,1234.567890123456789012]`
	contains(t, "the record", string(c.get("/records/contract/"+c.unique).body), `"patched":`+compact, `"set":`+compact)
	contains(t, "the history", string(c.get("/runs/"+id).body), `"body":`+compact)
}

func TestDedupeKeysAreTheSameOnlyForEqualNumbers(t *testing.T) {
	c := connect(t)
	w := c.apply("once", `
trigger: {webhook: {}}
dedupe: trigger.body.id
steps: [{id: a, set: 1}]
`)
	runOf := func(id string) string { return c.send(post(w.WebhookURL, `{"id": `+id+`}`)).ok().runID() }
	first := runOf("9007199254740993.0")
	equal(t, "the run of an equal number", runOf("9007199254740993"), first)
	if runOf("9007199254740992.0") == first {
		t.Error("the number before it was taken for a duplicate")
	}
}

func TestANumericEventKeyKeepsItsDigits(t *testing.T) {
	c := connect(t)
	id := c.trigger(c.apply("pay", waitThenReport(`{event: $UNIQUE, key: "${{ trigger.body }}"}`)), `99999999999999.99`)
	c.await(id, "waiting")
	for _, key := range []string{"99999999999999.98", "99999999999999.990"} {
		c.api(http.MethodPost, "/events", fmt.Sprintf(`{"name": %q, "key": %s, "data": %q}`, c.unique, key, key)).ok()
	}
	c.awaitCalls("/after", 1)
	contains(t, "the report", string(c.calls("/after")[0].body), `"data":"99999999999999.990"`)
}

func TestAPatternTellsEmittedNumbersApartByTheirLastDigit(t *testing.T) {
	c := connect(t)
	c.apply("big", `
trigger: {event: {pattern: {source: [$UNIQUE], detail: {total: [{numeric: [">", 99999999999999.98]}]}}}}
steps: [{id: report, http: {url: $RECEIVER/order, json: "${{ trigger.event.detail }}"}}]
`)
	shop := c.apply("shop", `
trigger: {webhook: {}}
steps: [{id: tell, emit: {source: $UNIQUE, detail_type: Order, detail: {total: "${{ trigger.body }}"}}}]
`)
	c.await(c.trigger(shop, `99999999999999.98`), "succeeded")
	c.await(c.trigger(shop, `99999999999999.99`), "succeeded")
	for _, report := range c.awaitCalls("/order", 1) {
		equalJSON(t, "the event's detail", report.body, `{"total": 99999999999999.99}`)
	}
}

func TestRunFiltersReadUnixTime(t *testing.T) {
	c := connect(t)
	w := c.apply("one", `
trigger: {webhook: {}}
steps: [{id: a, set: 1}]
`)
	id := c.trigger(w, `{}`)
	since := fmt.Sprintf("/runs?workflow=%s&since=", w.Name)
	anHourAgo := fmt.Sprint(time.Now().Add(-time.Hour).UnixMilli())
	c.awaitRuns(w, "succeeded", id)
	contains(t, "the runs of the last hour", string(c.get(since+anHourAgo).body), id)
	c.api(http.MethodGet, since+"20270301", "").isProblem(http.StatusBadRequest, "from 1990 to 2200")
}
