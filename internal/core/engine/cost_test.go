package engine_test

import (
	"fmt"
	"testing"
	"time"

	"bide/internal/core/engine"
)

// cost is what one step costs a worker that has only the store to go by.
type cost struct{ reads, entryBytes, stateBytes int }

// A number that grows with the run takes a byte or two more, and a state holds a dozen of them.
const widerNumbers = 24

// costOfLastItem runs a loop with a new worker for each step, and returns what its last item costs.
func costOfLastItem(t *testing.T, loop string, items int) cost {
	t.Helper()
	w := load(t, `
steps:
  - {id: login, http: {url: "https://x.test/login"}}
  - id: each
    loop:
      `+loop+`
      steps:
        - {id: nap, wait: {for: 1s}}
        - {id: send, http: {url: "https://x.test/", json: "${{ [steps.login.output.body, previous?.body, index] }}"}}
  - {id: done, wait: {for: 1d}}
`)
	w.archive.trigger = map[string]any{"body": map[string]any{"count": items, "list": make([]any, items)}}
	w.run.Start()
	w.work()
	w.answer("login", ok)

	var last cost
	for i := range items {
		w.checkpoint()
		reads := w.archive.reads
		w.wakeAfter(time.Second)
		last.entryBytes = len(w.archive.journal[len(w.archive.journal)-1])
		last.stateBytes = len(encode(t, w.state))
		w.reload()
		w.answer(fmt.Sprint("send.", i), ok)
		last.reads = w.archive.reads - reads
	}
	w.wantParked(engine.Waiting, w.now.Add(24*time.Hour))
	return last
}

func TestAStepCostsTheSameHoweverManyCameBeforeIt(t *testing.T) {
	for name, loop := range map[string]string{
		"over a list": `over: "${{ trigger.body.list }}"`,
		"until":       `until: index + 1 == trigger.body.count`,
	} {
		t.Run(name, func(t *testing.T) {
			early := costOfLastItem(t, loop, 3)
			late := costOfLastItem(t, loop, 1000)
			if early.reads == 0 || late.reads != early.reads {
				t.Errorf("item 1,000 takes %d reads, and item 3 takes %d", late.reads, early.reads)
			}
			if late.entryBytes > early.entryBytes+2*widerNumbers || late.stateBytes > early.stateBytes+widerNumbers {
				t.Errorf("item 1,000 stores %+v, and item 3 stores %+v", late, early)
			}
		})
	}
}

func TestAWorkerReadsNothingThatItHasJustWritten(t *testing.T) {
	w := start(t, chargeAndShip)
	w.answer("charge", ok)
	w.answer("ship", ok)
	w.wantEnd(engine.Succeeded)
	if w.archive.reads != 0 {
		t.Fatalf("the worker made %d reads", w.archive.reads)
	}
}

func TestAWakeReadsOnePageOfALongList(t *testing.T) {
	w := load(t, `
steps:
  - id: each
    loop:
      over: "${{ trigger.body }}"
      steps: [{id: nap, wait: {for: 1s}}, {id: send, http: {url: "https://x.test/", json: "${{ [item] }}"}}]
`)
	w.archive.trigger = map[string]any{"body": make([]any, 10_000)}
	w.run.Start()
	w.work()
	w.wakeAfter(time.Second)
	w.wantSent("send.0")
	if w.archive.reads != 1 || len(w.archive.pages) != 100 {
		t.Fatalf("the worker made %d reads of %d pages, want 1 of 100", w.archive.reads, len(w.archive.pages))
	}
}
