package engine_test

import (
	"maps"
	"testing"
	"time"

	"bide/internal/core/engine"
)

// startOnAccount starts a run beside the record account/1, whose n is 100.
func startOnAccount(t *testing.T, document string) *worker {
	t.Helper()
	w := load(t, document)
	w.records["account/1"] = map[string]any{"n": 100}
	w.run.Start()
	w.work()
	return w
}

func (w *worker) wantBalance(want int) {
	w.t.Helper()
	if n := w.records["account/1"]["n"]; n != want {
		w.t.Fatalf("n is %v, want %d; the history is %s", n, want, w.history())
	}
}

func TestAWriteFromAStaleReadFailsAndAResumeReadsAgain(t *testing.T) {
	w := startOnAccount(t, `
steps:
  - {id: read, record: {key: account/1}}
  - {id: nap, wait: {for: 1h}}
  - {id: write, record: {key: account/1, set: {n: "${{ steps.read.output.n - 10 }}"}}}
`)
	w.records["account/1"] = map[string]any{"n": 500}
	w.wakeAfter(time.Hour)
	if code := w.wantEnd(engine.Failed).Fault.Code; code != "conflict" {
		t.Fatalf("the code is %s", code)
	}
	w.wantBalance(500)

	w.resume()
	w.wantBalance(490)
}

const feeThenWrite = `
steps:
  - {id: read, record: {key: account/1}}
  - {id: nap, wait: {for: 1h}}
  - {id: fee, record: {key: account/1, set: {n: "${{ record.n - 1 }}"}}}
  - {id: tax, record: {key: account/1, set: {n: "${{ record.n - 1 }}"}}}
  - {id: write, record: {key: account/1, set: {n: "${{ steps.read.output.n - 12 }}"}}}
`

func TestARunsOwnWritesAreNoConflict(t *testing.T) {
	w := startOnAccount(t, feeThenWrite)
	w.wakeAfter(time.Hour)
	w.wantBalance(88)
}

func TestARunsOwnWriteDoesNotHideAnEarlierChangeBySomeoneElse(t *testing.T) {
	w := startOnAccount(t, feeThenWrite)
	w.records["account/1"] = map[string]any{"n": 500}
	w.wakeAfter(time.Hour)
	w.wantEnd(engine.Failed)
	w.wantBalance(498)
}

func TestARunsOwnWritesAreNoConflictWhereTheReadWasOneOfThem(t *testing.T) {
	w := startOnAccount(t, `
steps:
  - {id: read, record: {key: account/1, set: {n: "${{ record.n - 1 }}"}}}
  - {id: fee, record: {key: account/1, set: {n: "${{ record.n - 1 }}"}}}
  - {id: write, record: {key: account/1, set: {n: "${{ steps.read.output.n - 11 }}"}}}
`)
	w.wantBalance(88)
}

func TestARestartWritesTheSameRecordThoughTheRequestThatItFedWasRefused(t *testing.T) {
	w := start(t, `
steps:
  - {id: order, record: {key: "order/${{ uuid() }}", set: {state: new}}}
  - {id: charge, http: {url: "https://pay.test/", json: "${{ steps.order.output }}"}}
`)
	w.answer("charge", refused)
	next := w.restart()
	if len(w.records) != 1 || !maps.EqualFunc(w.records, next.records, maps.Equal) {
		t.Fatalf("the restart wrote %v, and the run before it %v", next.records, w.records)
	}
}
