package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"
)

func TestNothingIsPaidBehindAShutGateUntilAResumeOpensIt(t *testing.T) {
	c := connect(t)
	c.replyWith("/check", http.StatusNotFound, `{}`)
	id := c.startByHand(c.apply("payout", `
steps:
  - id: check
    http: {url: $RECEIVER/check}
  - id: fraud
    if: steps.check.output.body.fraud
    end: {status: cancelled}
  - id: pay
    http: {url: $RECEIVER/pay, json: {}}
`), `{}`)
	contains(t, "the reason", c.await(id, "failed").Reason, "got 404", "fraud")
	c.called("/check")

	c.replyWith("/check", http.StatusOK, `{"fraud": false}`)
	c.act("resume", id).ok()
	c.await(id, "succeeded")
	c.called("/check", "/check", "/pay")
}

func TestAPaymentInDoubtKeepsItsKeyAndItsBody(t *testing.T) {
	c := connect(t)
	var attempts atomic.Int32
	c.on("/pay", func(call) (int, string) {
		return []int{http.StatusGatewayTimeout, http.StatusConflict, http.StatusOK}[min(attempts.Add(1), 3)-1], `{}`
	})
	id := c.startByHand(c.apply("charge", `
steps:
  - id: pay
    retry: never
    http: {url: $RECEIVER/pay, json: {at: "${{ now() }}", id: "${{ uuid() }}"}}
`), `{}`)
	for range 2 {
		c.await(id, "failed")
		c.act("resume", id).ok()
	}
	c.await(id, "succeeded")
	calls := c.called("/pay", "/pay", "/pay")
	sameKey(t, calls)
	equal(t, "the last body", string(calls[2].body), string(calls[0].body))
}

func TestChildrenThatQueueAndCountAtOnceLoseNoCount(t *testing.T) {
	c := connect(t)
	c.apply("count", `
steps:
  - id: add
    record: {key: count/$UNIQUE, set: {n: "${{ (record.n ?? 0) + 1 }}"}}
settings: {concurrency: {limit: 3}}
`)
	id := c.startByHand(c.apply("counts", `
steps:
  - id: each
    loop: {over: "${{ 1..6 }}", concurrency: 6, steps: [{id: count, call: {workflow: $UNIQUE-count}}]}
  - id: total
    record: {key: count/$UNIQUE}
`), `{}`)
	equalJSON(t, "the record", c.await(id, "succeeded").Steps[1].Output, `{"n": 6}`)
}
