package engine_test

import (
	"testing"
	"time"

	"bide/internal/core/engine"
)

func TestAnEarlyWakeDoesNothing(t *testing.T) {
	for name, step := range map[string]string{
		"a wait for a time":   `{id: first, wait: {for: 1h}}`,
		"a wait's timeout":    `{id: first, wait: {event: approved, timeout: 1h, on_timeout: continue}}`,
		"a wait until a time": `{id: first, wait: {until: "2027-03-01T10:00:00Z"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "steps: ["+step+`, {id: next, http: {url: "https://x.test/"}}]`)
			w.wantNoChange(func() { w.wakeAfter(time.Hour - time.Nanosecond) })
			w.wantParked(engine.Waiting, epoch.Add(time.Hour))

			w.wakeAfter(time.Nanosecond)
			w.wantSent("next")
		})
	}
}

func TestAnEarlyWakeMakesNoRetry(t *testing.T) {
	w := start(t, `steps: [{id: charge, retry: {count: 1, interval: 1m}, http: {url: "https://pay.test/"}}]`)
	w.answer("charge", unavailable)
	w.wantNoChange(func() { w.wakeAfter(time.Minute - time.Nanosecond) })
	w.wantParked(engine.Suspended, epoch.Add(time.Minute))

	w.wakeAfter(time.Nanosecond)
	w.answer("charge", unavailable)
	w.wantEnd(engine.Failed)
}

func TestAHintWithoutNewsEndsNoWait(t *testing.T) {
	w := start(t, `steps: [{id: approval, wait: {event: approved, timeout: 1h}}]`)
	w.run.NoteNews("approval")
	w.work()
	w.wantParked(engine.Waiting, epoch.Add(time.Hour))
}

func TestAWaitLooksOnceMoreAtItsTimeout(t *testing.T) {
	w := start(t, `steps: [{id: approval, wait: {event: approved, timeout: 1h}}]`)
	w.news["approval"] = engine.OpResult{Arrived: true, Outcome: event()} // Word of it is lost.
	w.wakeAfter(time.Hour)
	w.wantEnd(engine.Succeeded)
}

func TestALateWorkerDecidesAWaitOnARecordAsAPromptOneWould(t *testing.T) {
	const document = `steps: [{id: paid, wait: {record: order/1, when: record.paid == true, timeout: 1h}}]`
	for name, c := range map[string]struct {
		paidAfter time.Duration
		want      engine.Status
	}{
		"paid in time":  {59 * time.Minute, engine.Succeeded},
		"paid too late": {61 * time.Minute, engine.TimedOut},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, document)
			w.news["paid"] = engine.OpResult{Versions: []engine.RecordVersion{
				{ID: "1", At: epoch.Add(c.paidAfter), Fields: map[string]any{"paid": true}},
				{ID: "2", At: epoch.Add(2 * time.Hour), Fields: map[string]any{"paid": false}},
			}}
			w.wakeAfter(3 * time.Hour)
			w.wantEnd(c.want)
		})
	}
}

func TestNoAttemptStartsThatWouldPassTheHorizon(t *testing.T) {
	w := load(t, `steps: [{id: charge, timeout: 30s, http: {url: "https://pay.test/"}}]`)
	w.run.SetHorizon(epoch.Add(29 * time.Second))
	w.run.Start()
	w.work()
	w.wantSent()
	if _, parked := w.run.Parking(); parked {
		t.Fatal("the run is parked, so no other worker would take it")
	}

	w.crash()
	w.wantSent("charge")
}

func TestNoRetryStartsThatWouldPassTheHorizon(t *testing.T) {
	w := start(t, `steps: [{id: charge, timeout: 30s, retry: {count: 1, interval: 1m}, http: {url: "https://pay.test/"}}]`)
	w.answer("charge", unavailable)
	w.run.SetTime(epoch.Add(time.Minute))
	w.run.SetHorizon(epoch.Add(time.Minute + 29*time.Second))
	w.work()
	if _, parked := w.run.Parking(); parked || w.run.Attempting() || w.run.Busy() {
		t.Fatal("the retry is not left for the next worker")
	}

	w.now = epoch.Add(time.Minute)
	w.crash()
	w.answer("charge", unavailable)
	w.wantEnd(engine.Failed)
}

func TestOnlyTimeInAWorkersHandsCountsAsRuntime(t *testing.T) {
	w := start(t, `
settings: {max_runtime: 1m}
steps:
  - {id: nap, wait: {for: 1d}}
  - {id: charge, timeout: 50s, http: {url: "https://pay.test/"}}
`)
	w.wakeAfter(24 * time.Hour)
	w.wantSent("charge")

	w.run.SetTime(w.run.NextTimer())
	w.work()
	if at := w.wantEnd(engine.TimedOut).At; !at.Equal(w.now.Add(time.Minute)) {
		t.Fatalf("the run ended at %s", at)
	}
}
