package engine_test

import (
	"testing"
	"time"

	"bide/internal/core/engine"
)

func TestARequestStandsOnceItMayHaveActedAndIsRenewedIfAllWereRefused(t *testing.T) {
	redirected := status(404)
	redirected.Redirected = true
	retryThen := func(first, second engine.Outcome) func(*worker) {
		return func(w *worker) {
			w.answer("charge", first)
			w.wakeAfter(time.Minute)
			w.answer("charge", second)
		}
	}
	cases := map[string]struct {
		fail    func(*worker)
		renewed bool
	}{
		"refused":                  {func(w *worker) { w.answer("charge", refused) }, true},
		"throttled, then refused":  {retryThen(throttled, refused), true},
		"not sent, then refused":   {retryThen(unreachable, refused), true},
		"unanswered":               {func(w *worker) { w.answer("charge", unanswered) }, false},
		"redirected, then refused": {func(w *worker) { w.answer("charge", redirected) }, false},
		"a 503, then refused":      {retryThen(unavailable, refused), false},
		"a crash, then refused": {func(w *worker) {
			w.crash()
			w.answer("charge", refused)
		}, false},
		"cut off": {func(w *worker) {
			w.run.Abort(engine.Failed, &engine.Fault{})
			w.work()
		}, false},
	}
	retries := map[string]func(*worker) *worker{
		"resume": func(w *worker) *worker {
			w.resume()
			return w
		},
		"restart": (*worker).restart,
	}
	for name, c := range cases {
		for how, retry := range retries {
			t.Run(name+"/"+how, func(t *testing.T) {
				w := start(t, chargeAndShip)
				first := w.request("charge")
				c.fail(w)
				w.wantEnd(engine.Failed)

				next := retry(w).request("charge")
				if c.renewed && (next.key == first.key || next.body == first.body) {
					t.Fatalf("%v follows %v, want another key and body", next, first)
				}
				if !c.renewed && next != first {
					t.Fatalf("%v follows %v, want the same", next, first)
				}
			})
		}
	}
}

func TestARetryAndATakeoverSendTheSameRequest(t *testing.T) {
	w := start(t, chargeAndShip)
	first := w.request("charge")

	w.answer("charge", unavailable)
	w.wakeAfter(time.Minute)
	if retried := w.request("charge"); retried != first {
		t.Fatalf("the retry sends %v, want %v", retried, first)
	}

	w.now = w.now.Add(time.Minute)
	w.crash()
	if again := w.request("charge"); again != first {
		t.Fatalf("the next worker sends %v, want %v", again, first)
	}
	if number := w.attempt("charge").Number; number != 2 {
		t.Fatalf("the next worker makes attempt %d, want attempt 2 again", number)
	}
}

func TestA409IsRetriedOnlyAfterAnAttemptThatMayHaveActed(t *testing.T) {
	w := start(t, chargeAndShip)
	w.answer("charge", conflicting)
	w.wantEnd(engine.Failed)

	w = start(t, chargeAndShip)
	w.crash()
	w.answer("charge", conflicting)
	w.wakeAfter(time.Minute)
	w.wantSent("charge", "charge", "charge")
}

func TestEachItemOfALoopHasItsOwnKey(t *testing.T) {
	w := start(t, `
steps:
  - id: each
    loop: {over: [a, a], concurrency: 2, steps: [{id: charge, http: {url: "https://pay.test/", json: "${{ [item] }}"}}]}
`)
	if w.request("charge.0").key == w.request("charge.1").key {
		t.Fatal("two items share a key")
	}
}

func TestTheValuesOfASetStepStandInARestartIfTheyWereSent(t *testing.T) {
	w := start(t, `
steps:
  - {id: order, set: {at: "${{ now() }}", id: "${{ uuid() }}"}}
  - {id: charge, http: {url: "https://pay.test/", json: "${{ steps.order.output }}"}}
`)
	first := w.request("charge")
	w.answer("charge", unanswered)
	if next := w.restart().request("charge"); next != first {
		t.Fatalf("%v follows %v, want the same", next, first)
	}
}

func TestNowStandsInARestartWhereItReachedARequestThroughAListOrARecord(t *testing.T) {
	for path, steps := range map[string]string{
		"charge.0": `{id: each, loop: {over: ["${{ now() }}"], steps: [{id: charge, http: {url: "https://pay.test/", json: "${{ [item] }}"}}]}}`,
		"charge": `{id: order, record: {key: order/1, set: {at: "${{ now() }}"}}},
                   {id: charge, http: {url: "https://pay.test/", json: "${{ steps.order.output }}"}}`,
	} {
		t.Run(path+" may have acted", func(t *testing.T) {
			w := start(t, "steps: ["+steps+"]")
			first := w.request(path)
			w.answer(path, unanswered)
			if next := w.restart().request(path); next != first {
				t.Fatalf("%v follows %v, want the same", next, first)
			}
		})
		t.Run(path+" was refused", func(t *testing.T) {
			w := start(t, "steps: ["+steps+"]")
			first := w.request(path)
			w.answer(path, refused)
			if next := w.restart().request(path); next.body == first.body {
				t.Fatalf("%v follows %v, want another body", next, first)
			}
		})
	}
}
