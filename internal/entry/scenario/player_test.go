package scenario

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/ledger"
)

const byChance = `
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/down", json: '${{ callback_url("ok") }}'}, retry: 1m}, {id: ok, wait: {callback: ok}}]}
  - name: w
    trigger: {webhook: {}}
    steps: [{id: each, loop: {over: [1, 2, 3], concurrency: 3, steps: [{id: c, call: {workflow: child}}]}}]
    settings: {restart: true, delayed_start: {name: Freeze, window: {start: 2027-01-01, end: 2027-01-02}}}
mocks: [{url: "https://x.test/down", replies: [{status: 503}]}]
timeline: [{at: 0s, webhook: {workflow: w}}, {at: 0s, webhook: {workflow: w}}]
`

func TestTheSameFileGivesTheSameBytesAndAnotherSeedOthers(t *testing.T) {
	first := printed(t, mustPlay(t, mustLoad(t, byChance)))
	for range 3 {
		if diff := cmp.Diff(first, printed(t, mustPlay(t, mustLoad(t, byChance)))); diff != "" {
			t.Fatal(diff)
		}
	}
	if first == printed(t, mustPlay(t, mustLoad(t, "seed: 2"+byChance))) {
		t.Error("the seed changes nothing")
	}
}

func TestEntriesAreTakenByTimeAndReportedInTheOrderOfTheFile(t *testing.T) {
	s := mustLoad(t, `
workflows: [{name: w, steps: [{id: a, wait: {for: 1d}}]}]
timeline: [{at: 2h, cancel: 1}, {at: 1h, run: {workflow: w}}]
expect: {timeline: [{at: 2h, ok: true}, {at: 1h, ok: true}], runs: [{status: cancelled}]}
`)
	checkReport(t, s, mustPlay(t, s), nil)
}

func TestTheTimelineIsInTheWorkflowsZoneWithoutControlCharacters(t *testing.T) {
	report := mustPlay(t, mustLoad(t, `
start: 2027-03-27T09:00:00Z
until: 2d
workflows:
  - name: order
    timezone: Europe/Berlin
    trigger: {webhook: {}}
    steps:
      - {id: charge, retry: {}, http: {url: "https://pay.test/charge", json: {}}}
      - {id: pause, wait: {for: 1d}}
      - {id: stop, end: {status: failed, reason: "${{ trigger.body }}"}}
    settings: {notify: {on_failure: [{email: ops@example.com}]}}
mocks: [{url: "https://pay.test/", replies: [{status: 503}, {status: 200, takes: 2s}]}]
timeline:
  - {at: 0s, webhook: {workflow: order, json: "Out\e[2J\u202eof stock"}}
  - {at: 1h, event: {name: paid, key: "a\tb"}}
`))
	var got strings.Builder
	if err := report.WriteTimeline(&got); err != nil {
		t.Fatal(err)
	}
	want := `Sat 27 Mar 2027 CET
  10:00:00  >            webhook to order
            run 1 order  created from version 1, source webhook
            run 1 order  charge sends POST https://pay.test/charge
            run 1 order  charge attempt 1 failed: http_status 503
            run 1 order  is suspended: Step charge got 503; attempt 2 is due Sat 27 Mar 10:01 CET
  10:01:00  run 1 order  charge sends POST https://pay.test/charge
  10:01:02  run 1 order  charge succeeded
            run 1 order  is waiting: Step pause waits until Sun 28 Mar 11:01:02 CEST
  11:00:00  >            event paid with key a b
            >            refused: the key holds a control character, or is not UTF-8

Sun 28 Mar 2027 CEST
  11:01:02  run 1 order  pause succeeded
            run 1 order  stop failed: ended
            run 1 order  ends failed: Out [2Jof stock
            run 1 order  on_failure goes by email to ops@example.com

Mon 29 Mar 2027 CEST
  11:00:00  >  the scenario ends with 1 run: 1 failed
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestARunawayScenarioEndsWithAnErrorThatSaysWhatToDo(t *testing.T) {
	s := mustLoad(t, `
workflows: [{name: w, steps: [{id: pause, wait: {for: 1h}}, {id: each, loop: {over: [1, 2], steps: [{id: c, call: {workflow: w, wait: false}}]}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
`)
	p, err := newPlayer(s, openMemory(t), bySweeper)
	if err != nil {
		t.Fatal(err)
	}
	p.movesLeft = 500
	if _, err := p.play(t.Context()); err == nil || !strings.Contains(err.Error(), "has run away: by Fri 1 Jan") {
		t.Errorf("got %v", err)
	}
}

func TestAWakeThatWasLostIsAnError(t *testing.T) {
	s := mustLoad(t, "workflows: [{name: w, steps: [{id: pause, wait: {for: 1d}}]}]\ntimeline: [{at: 0s, run: {workflow: w}}]")
	s.timeline = append(s.timeline, entry{at: s.start, action: action{do: func(_ context.Context, p *player, _ *Outcome) error {
		p.waker.armed[timer{ledger.RunKey(p.follower.runs[0].id), 1}].withdraw()
		return nil
	}}})
	if _, err := s.Play(t.Context()); err == nil || !strings.Contains(err.Error(), "never woken") {
		t.Errorf("got %v", err)
	}
}

func TestPlayingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mustLoad(t, byChance).Play(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
