package engine_test

import (
	"testing"

	"bide/internal/core/engine"
)

func TestAResumeRepeatsOnlyWhatFailedOrWasSkippedForThat(t *testing.T) {
	w := start(t, `
steps:
  - {id: reserve, http: {url: "https://stock.test/"}}
  - {id: charge, http: {url: "https://pay.test/", json: "${{ steps.reserve.output.body }}"}}
  - {id: ship, needs: [charge], http: {url: "https://ship.test/"}}
  - {id: log, http: {url: "https://log.test/"}}
`)
	w.answer("reserve", replied(map[string]any{"slot": 7}))
	w.answer("charge", refused)
	w.answer("log", ok)
	w.wantEnd(engine.Failed)

	w.resume()
	if body := w.request("charge").body; body != `{"slot":7}` {
		t.Fatalf("charge sends %s, want the output from before the resume", body)
	}
	w.answer("charge", ok)
	w.answer("ship", ok)
	w.wantSent("reserve", "charge", "log", "charge", "ship")
	w.wantEnd(engine.Succeeded)
}

func TestAResumedLoopRepeatsOnlyItsFailedItems(t *testing.T) {
	w := start(t, `
steps:
  - {id: each, loop: {over: [a, b, c], steps: [{id: send, http: {url: "https://x.test/", json: "${{ [item] }}"}}]}}
`)
	w.answer("send.0", ok)
	w.answer("send.1", refused)
	w.answer("send.2", ok)

	w.resume()
	if body := w.request("send.1").body; body != `["b"]` {
		t.Fatalf("the item sends %s", body)
	}
	w.answer("send.1", ok)
	w.wantSent("send.0", "send.1", "send.2", "send.1")
	w.wantEnd(engine.Succeeded)
}

func TestALoopKeepsItsListOnceAnItemMayHaveHadItsEffect(t *testing.T) {
	w := start(t, `
steps:
  - {id: due, http: {url: "https://x.test/due"}}
  - id: each
    loop:
      over: ${{ steps.due.output.body.ids ?? ["b"] }}
      steps: [{id: charge, http: {url: "https://pay.test/", json: "${{ [item] }}"}}]
`)
	w.answer("due", status(404))
	first := w.request("charge.0")
	w.answer("charge.0", unanswered)

	w.resume()
	w.answer("due", replied(map[string]any{"ids": []any{"a", "b"}}))
	if next := w.request("charge.0"); next != first {
		t.Fatalf("%v follows %v, want the same", next, first)
	}
}
