package engine_test

import (
	"errors"
	"testing"
	"time"

	"bide/internal/core/engine"
)

const chargeAndShip = `
steps:
  - {id: charge, http: {url: "https://pay.test/", json: {at: "${{ now() }}", id: "${{ uuid() }}"}}}
  - {id: ship, http: {url: "https://ship.test/", json: "${{ steps.charge.output.body }}"}}
`

func TestAnAttemptComesOnlyWithTheEntryThatSaysItIsRunning(t *testing.T) {
	w := load(t, chargeAndShip)
	w.run.Start()
	if _, err := w.run.Advance(); err != nil {
		t.Fatal(err)
	}
	changes := w.run.Take()
	if len(changes.Start) != 1 || changes.Entry == nil {
		t.Fatalf("the changes are %+v, want one attempt and an entry", changes)
	}
	w.store(changes)

	stored := engine.OpenSteps(w.workflow, w.archive.state())["charge"]
	if stored.Status != engine.Running || stored.Attempts != 1 || !stored.Key.Now.Equal(epoch) {
		t.Fatalf("the stored step is %+v, want its first attempt running, with the time of its key", stored)
	}
	if again := w.run.Take(); again.Entry != nil || len(again.Start) > 0 {
		t.Fatalf("a second Take gives %+v", again)
	}
}

func TestTheNextAttemptComesWithTheResultBeforeIt(t *testing.T) {
	w := start(t, chargeAndShip)
	entries := len(w.archive.journal)
	w.answer("charge", ok)

	w.wantHistory("charge succeeded")
	w.wantSent("charge", "ship")
	if added := len(w.archive.journal) - entries; added != 1 {
		t.Fatalf("a step took %d entries, want 1", added)
	}
}

func TestAnAttemptThatIsCancelledBeforeItIsTakenNeverStarts(t *testing.T) {
	w := load(t, chargeAndShip)
	w.run.Start()
	if _, err := w.run.Advance(); err != nil {
		t.Fatal(err)
	}
	w.run.Cancel("no longer wanted")
	w.commit()

	w.wantSent()
	w.wantEnd(engine.Cancelled)
}

func TestAnOutcomeThatWasNotStoredCanBeGivenAgain(t *testing.T) {
	w := start(t, chargeAndShip)
	w.run.Complete(w.attempt("charge"), ok)
	w.run.Take() // This commit fails.

	w.reload()
	w.answer("charge", ok)
	w.wantHistory("charge succeeded")
	w.wantSent("charge", "ship")
}

func TestARepeatedOutcomeChangesNothing(t *testing.T) {
	w := start(t, chargeAndShip)
	charge := w.attempt("charge")
	w.answer("charge", ok)

	w.wantNoChange(func() { w.run.Complete(charge, refused) })
}

func TestTheOutcomeOfAnEarlierAttemptChangesNothing(t *testing.T) {
	w := start(t, chargeAndShip)
	first := w.attempt("charge")
	w.answer("charge", unavailable)
	w.wantNoChange(func() { w.run.Complete(first, ok) })

	w.wakeAfter(time.Minute)
	w.wantSent("charge", "charge")
	w.wantNoChange(func() { w.run.Complete(first, ok) })
}

func TestTheOutcomeOfAnAttemptFromBeforeAResumeChangesNothing(t *testing.T) {
	w := start(t, chargeAndShip)
	first := w.attempt("charge")
	w.answer("charge", unanswered)
	w.resume()

	w.wantNoChange(func() { w.run.Complete(first, ok) })
}

func TestAStoreOpThatIsDroppedIsGivenAgain(t *testing.T) {
	w := load(t, `steps: [{id: count, record: {key: a/1, set: {n: "${{ (record.n ?? 0) + 1 }}"}}}]`)
	w.run.Start()
	if op, err := w.run.Advance(); err != nil || op == nil {
		t.Fatalf("Advance gives %v, %v; want a store operation", op, err)
	}
	w.commit()

	w.crash()
	w.wantHistory("count succeeded")
	if n := w.records["a/1"]["n"]; n != 1 {
		t.Fatalf("the count is %v, want 1", n)
	}
}

func TestAFenceTakesTheNextEntryThoughNothingHasChanged(t *testing.T) {
	w := start(t, chargeAndShip)
	w.run.Fence()
	if w.run.TakeWithSnapshot().Entry == nil {
		t.Fatal("there is no entry")
	}
}

func TestAnErrorOfTheArchiveFailsNoStep(t *testing.T) {
	w := start(t, `
steps:
  - {id: charge, http: {url: "https://pay.test/"}}
  - {id: nap, wait: {for: 1h}}
  - {id: ship, http: {url: "https://ship.test/", json: "${{ steps.charge.output.body }}"}}
`)
	w.answer("charge", replied(map[string]any{"receipt": 7}))
	w.now = w.now.Add(time.Hour)
	w.reload()
	w.archive.broken = errors.New("the store is down")
	if _, err := w.run.Advance(); !errors.Is(err, w.archive.broken) {
		t.Fatalf("Advance returns %v, want the archive's error", err)
	}

	w.archive.broken = nil
	w.crash()
	if body := w.request("ship").body; body != `{"receipt":7}` {
		t.Fatalf("ship sends %s", body)
	}
}

func TestACancelEndsEveryOpenStepAndOwesAnUnwatch(t *testing.T) {
	w := start(t, `
steps:
  - id: both
    parallel:
      branches:
        - steps: [{id: charge, http: {url: "https://pay.test/"}}]
        - steps: [{id: approval, wait: {event: approved}}]
  - {id: ship, http: {url: "https://ship.test/"}}
`)
	charge := w.attempt("charge")
	w.run.Cancel("no longer wanted")
	w.work()

	w.wantHistory("approval cancelled, charge cancelled, both cancelled")
	if reason := w.wantEnd(engine.Cancelled).Fault.Reason; reason != "no longer wanted" {
		t.Fatalf("the reason is %q", reason)
	}
	outbox := w.archive.state().Totals.Outbox
	if len(outbox) != 1 || outbox[0].Kind != engine.Unwatch || outbox[0].Path != "approval" {
		t.Fatalf("the outbox is %+v, want an unwatch for approval", outbox)
	}
	w.wantNoChange(func() { w.run.Complete(charge, ok) })
	w.wantNoChange(func() { w.run.NoteNews("approval") })
}

func TestAStepThatPanickedFailsAlone(t *testing.T) {
	w := load(t, `
steps:
  - {id: bad, set: 1}
  - {id: good, set: 2}
`)
	w.run.FailAt(map[string]bool{"bad": true})
	w.run.Start()
	w.work()
	w.wantHistory("bad failed, good succeeded")
}

func TestARepeatedOrLateResultOfAStoreOpChangesNothing(t *testing.T) {
	advanceToOp := func(w *worker) *engine.StoreOp {
		op, err := w.run.Advance()
		if err != nil || op == nil {
			t.Fatalf("Advance gives %v, %v; want a store operation", op, err)
		}
		return op
	}
	w := load(t, `steps: [{id: check, call: {workflow: fraud}}]`)
	w.run.Start()
	call := advanceToOp(w)
	w.run.Resolve(call, engine.OpResult{Child: "first"})
	w.work()
	w.wantNoChange(func() { w.run.Resolve(call, engine.OpResult{Child: "second"}) })

	w.run.NoteNews("check")
	look := advanceToOp(w)
	w.run.Cancel("no longer wanted")
	w.work()
	w.wantNoChange(func() { w.run.Resolve(look, engine.OpResult{Arrived: true}) })
}
