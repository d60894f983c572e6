package scenario

import (
	"strings"
	"testing"
)

func TestAReplyThatCannotBeGeneratedIsAProblemOfTheFile(t *testing.T) {
	for reply, want := range map[string]string{
		`{generate: "trigger.body"}`:                      "can read only index",
		`{generate: "now()"}`:                             "can read only index",
		`{generate: "1 / (2 - index)", times: 3}`:         "with index 2",
		`{generate: "repeat('a', 1000000)", times: 1000}`: "limit of 16 MB",
		`{generate: "1", json: 1}`:                        "generate",
		`{times: 0}`:                                      "between 1 and",
	} {
		_, problems := load(t, "s.yaml", "workflows: [{name: w, steps: [{id: a, set: 1}]}]\nmocks: [{step: a, replies: ["+reply+"]}]")
		if !strings.Contains(problems, want) {
			t.Errorf("%s gave %q, want %q in it", reply, problems, want)
		}
	}
}

func TestARowIsCountedAndOnlyItsFirstMismatchIsShown(t *testing.T) {
	const played = `workflows: [{name: w, steps: [{id: all, loop: {over: [1, 2, 3], steps: [{id: a, http: {url: "https://x.test/"}}]}}]}]
mocks: [{step: a, replies: [{status: 200}, {status: 201}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: `
	if got, want := mismatchesOf(t, played+`{calls: [{status: 200, times: 3}]}`), "s.yaml:4: calls[1].status: wanted 200, got 201"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := mismatchesOf(t, played+`{calls: [{}, {times: 3}]}`); !strings.Contains(got, "wanted 4 items, got 3 items") {
		t.Errorf("got %q", got)
	}
}
