package engine_test

import (
	"slices"
	"testing"

	"bide/internal/core/engine"
)

// move tries to move the ended run to the document, and returns the steps that are missing there.
func (w *worker) move(document string, rename map[string]string) []string {
	w.t.Helper()
	to := compile(w.t, document)
	missing, err := engine.Move{From: w.workflow, To: to, Done: w.earlier(), Rename: rename}.Apply(w.state)
	if err != nil {
		w.t.Fatal(err)
	}
	if len(missing) == 0 {
		w.workflow = to
	}
	return missing
}

func wantMissing(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("the missing steps are %v, want %v", got, want)
	}
}

func TestAMoveNeedsToKnowWhatBecameOfAStepThatActed(t *testing.T) {
	w := start(t, `steps: [{id: charge, http: {url: "https://pay.test/", json: {}}}]`)
	first := w.request("charge")
	w.answer("charge", unanswered)

	const renamed = `steps: [{id: pay, http: {url: "https://pay.test/", json: {}}}]`
	wantMissing(t, w.move(renamed, nil), "charge")
	wantMissing(t, w.move(renamed, map[string]string{"charge": "pay"}))
	w.resume()
	if next := w.request("pay"); next != first {
		t.Fatalf("%v follows %v, want the same", next, first)
	}
}

// chargedAndFailed returns a run whose step charge has succeeded, and whose step ship has failed.
func chargedAndFailed(t *testing.T) *worker {
	t.Helper()
	w := start(t, chargeAndShip)
	w.answer("charge", ok)
	w.answer("ship", refused)
	return w
}

const ship = `{id: ship, http: {url: "https://ship.test/"}}`

func TestAContainerDoesNotStandForATaskThatHadItsID(t *testing.T) {
	const wrapped = `steps: [{id: charge, branch: [{steps: [{id: card, http: {url: "https://pay.test/"}}]}]}, ` + ship + `]`
	w := chargedAndFailed(t)
	wantMissing(t, w.move(wrapped, nil), "charge")

	wantMissing(t, w.move(wrapped, map[string]string{"charge": "card"}))
	w.resume()
	w.wantSent("charge", "ship", "ship")
}

func TestAGateIsNotPassedByATaskThatHadItsID(t *testing.T) {
	const gated = `steps: [{id: charge, wait: {event: paid}}, ` + ship + `]`
	w := chargedAndFailed(t)
	wantMissing(t, w.move(gated, nil), "charge")

	wantMissing(t, w.move(gated, map[string]string{"charge": ""}))
	w.resume()
	w.wantSent("charge", "ship")
	w.deliver("charge", event())
	w.wantSent("charge", "ship", "ship")
}

func TestATaskMayChangeItsKindInAMove(t *testing.T) {
	w := chargedAndFailed(t)
	wantMissing(t, w.move(`steps: [{id: charge, lambda: {function: charge}}, `+ship+`]`, nil))
}

func TestACallOfAnotherWorkflowDoesNotStandForOneWhoseChildIsUnfinished(t *testing.T) {
	w := start(t, `steps: [{id: charge, call: {workflow: card}}]`)
	w.deliver("charge", refused)
	wantMissing(t, w.move(`steps: [{id: charge, call: {workflow: debit}}]`, nil), "charge")
	wantMissing(t, w.move(`steps: [{id: charge, call: {workflow: card, input: {retry: true}}}]`, nil))
}

func TestARaceKeepsItsWinnerWhenAMoveReordersItsBranches(t *testing.T) {
	race := func(first, second string) string {
		return `
steps:
  - {id: race, parallel: {first: true, branches: [` + first + `, ` + second + `]}}
  - {id: ship, http: {url: "https://ship.test/", json: "${{ steps.race.output }}"}}`
	}
	const card = `{steps: [{id: by_card, wait: {event: card}}, {id: charge, http: {url: "https://pay.test/"}}]}`
	const late = `{steps: [{id: late, wait: {for: 1m}}, {id: debit, http: {url: "https://debit.test/"}}]}`
	w := start(t, race(card, late))
	w.deliver("by_card", event())
	w.answer("charge", ok)
	w.answer("ship", refused)

	wantMissing(t, w.move(race(late, card), nil))
	w.resume()
	if body := w.request("ship").body; body != `{"winner":1}` {
		t.Fatalf("ship sends %s, want the winner's new index", body)
	}
	w.wantSent("charge", "ship", "ship")
}
