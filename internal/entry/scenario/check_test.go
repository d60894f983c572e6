package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const checked = `secrets: {KEY: s3cret-value}
workflows:
  - {name: w, steps: [{id: a, http: {url: "https://x.test/${{ secrets.KEY }}", json: "${{ trigger.body }}"}}]}
mocks: [{url: "https://x.test/", replies: [{status: 400}]}]
timeline: [{at: 1h, run: {workflow: w, input: {id: 9007199254740993, text: "7", at: "2027-01-01T10:00:00+01:00", box: {contains: tea}}}}]
expect: `

func mismatchesOf(t *testing.T, text string) string {
	s := mustLoad(t, text)
	var lines []string
	for _, mismatch := range s.Check(mustPlay(t, s)) {
		lines = append(lines, mismatch.String())
	}
	return strings.Join(lines, "\n")
}

func TestAnExpectationThatHoldsGivesNoMismatch(t *testing.T) {
	for _, expect := range []string{
		`{runs: [{}], notifications: []}`,
		`{runs: [{parent: null, trigger: {body: {absent: null}}}]}`,
		`{runs: [{ended_at: "2027-01-01T02:00:00+01:00", started_at: 1h, triggered_at: 2027-01-01 01:00}]}`,
		`{calls: [{body: {id: 9007199254740993, text: "7", at: 2027-01-01T09:00:00Z}}]}`,
		`{calls: [{at: {between: [1h, 1h]}, status: {between: [400, 499]}, url: {contains: x.test}}]}`,
		`{calls: [{url: "https://x.test/s3cret-value"}]}`,
		`{calls: [{url: "https://x.test/***"}]}`,
		`{calls: [{body: {box: {contains: tea}}}]}`,
		`{runs: [{id: {same: run}, workflow: {same: name}}], calls: [{run: {same: run}}]}`,
	} {
		if got := mismatchesOf(t, checked+expect); got != "" {
			t.Errorf("%s gave:\n%s", expect, got)
		}
	}
}

func TestAMismatchShowsThePlaceWhatWasWantedAndWhatHappened(t *testing.T) {
	for expect, want := range map[string]string{
		`{runs: [{status: succeeded}]}`:                                    `runs[0].status: wanted "succeeded", got "failed" (Step a got 400)`,
		`{runs: [{ended_at: null}]}`:                                       `runs[0].ended_at: wanted null, got "2027-01-01T01:00:00Z"`,
		`{runs: [{wake_at: 2h}]}`:                                          `runs[0].wake_at: wanted "2027-01-01T02:00:00Z", got null`,
		`{runs: [{steps: [{output: {}}]}]}`:                                `runs[0].steps[0].output: wanted an object, got null`,
		`{calls: [{body: {id: 9007199254740992}}]}`:                        `calls[0].body.id: wanted 9007199254740992, got 9007199254740993`,
		`{calls: [{body: {text: 7}}]}`:                                     `calls[0].body.text: wanted 7, got "7"`,
		`{calls: [{body: {box: {contains: te}}}]}`:                         `calls[0].body.box.contains: wanted "te", got "tea"`,
		`{calls: [{status: {between: [200, 399]}}]}`:                       `calls[0].status: wanted between 200 and 399, got 400`,
		`{calls: [{status: {between: [401, 499]}}]}`:                       `calls[0].status: wanted between 401 and 499, got 400`,
		`{calls: [{body: {text: {between: [1, 9]}}}]}`:                     `calls[0].body.text: wanted between 1 and 9, got "7"`,
		`{calls: [{url: {contains: y.test}}]}`:                             `calls[0].url: wanted text that contains "y.test", got "https://x.test/***"`,
		`{calls: [{step: {same: x}, kind: {same: x}}]}`:                    `calls[0].kind: wanted the same as x, "a", got "http"`,
		`{runs: [{parent: {same: x}}]}`:                                    `runs[0].parent: wanted a value for x, got null`,
		`{runs: [{steps: [{id: {same: x}}]}], calls: [{step: {same: y}}]}`: `calls[0].step: wanted another value for y than for x, got "a"`,
		`{calls: []}`: "calls: wanted 0 items, got 1 item\n" +
			`    [0] at: "2027-01-01T01:00:00Z", step: "a", method: "POST", url: "https://x.test/***", status: 400`,
	} {
		if diff := cmp.Diff("s.yaml:6: "+want, mismatchesOf(t, checked+expect)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", expect, diff)
		}
	}
}

func TestARefusalMustBeExpectedAndAnExpectedOneMustCome(t *testing.T) {
	got := mismatchesOf(t, `workflows: [{name: w, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, cancel: 1}
  - {at: 0s, run: {workflow: w}, refused: true}
  - {at: 0s, enable: v, refused: disabled}
  - {at: 0s, cancel: 1, refused: true}
  - {at: 0s, rerun: 1, refused: false}
`)
	want := `s.yaml:3: timeline[0] (cancel run 1): wanted it accepted, got it refused: there is no run 1; 0 have been created so far
s.yaml:4: timeline[1] (run w by hand): wanted it refused, got it accepted
s.yaml:5: timeline[2] (enable v): wanted a refusal that contains "disabled", got it refused: there is no workflow "v"`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
