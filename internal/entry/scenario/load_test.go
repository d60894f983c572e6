package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// load reads the first of the files, given as names and texts, from a folder that holds them all.
func load(t testing.TB, files ...string) (scenarios []*Scenario, problems string) {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	scenarios, err := Load(filepath.Join(dir, files[0]))
	if err != nil {
		problems = strings.ReplaceAll(filepath.ToSlash(err.Error()), filepath.ToSlash(dir)+"/", "")
	}
	return scenarios, problems
}

func mustLoad(t testing.TB, text string, files ...string) *Scenario {
	t.Helper()
	scenarios, problems := load(t, append([]string{"s.yaml", text}, files...)...)
	if problems != "" {
		t.Fatal(problems)
	}
	scenarios[0].file = "s.yaml"
	return scenarios[0]
}

func mustPlay(t testing.TB, s *Scenario) *Report {
	t.Helper()
	report, err := s.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestEveryProblemIsReportedAtOnceWithItsPlace(t *testing.T) {
	_, problems := load(t, "s.yaml", `name: first
workflows:
  - missing.yaml
  - broken.yaml
  - name: w
    steps:
      - {id: a, http: {ulr: "https://x.test"}}
mocks:
  - {url: x.test, replies: [{status: 20}]}
timeline:
  - {at: 5, run: {workflow: w}}
  - {at: 31d, cancel: 1, held: never}
  - {at: 2026-01-01, webhok: {workflow: w}}
expect:
  runs: [{staus: null, steps: [{attempts: {between: [3, 1]}, ended_at: {betweeen: [1h, 2h]}}]}]
---
workflows: [broken.yaml]
---
name: w
steps: []
`, "broken.yaml", "name: Broken\nsteps: [{id: a, set: 1}]\n")
	want := []string{
		`s.yaml:3:5: workflows[0]: there is no file missing.yaml`,
		`s.yaml:7:24: unknown key "ulr" in step a.http; did you mean "url"?`,
		`s.yaml:9:11: mocks[0].url must be the start of a URL`,
		`s.yaml:9:38: mocks[0].replies[0].status is 20, but it must be a whole number between 200 and 599`,
		`s.yaml:11:10: timeline[0].at: `,
		`s.yaml:12:10: timeline[1].at is after the scenario's end`,
		`s.yaml:12:32: timeline[1].held does not apply to cancel`,
		`s.yaml:13:10: timeline[2].at is before the scenario's start`,
		`s.yaml:13:22: unknown key "webhok" in timeline[2]; did you mean "webhook"?`,
		`s.yaml:15:11: unknown key "staus" in expect.runs[0]; did you mean "status"?`,
		`s.yaml:15:53: expect.runs[0].steps[0].attempts.between must be two numbers or two times, the lower first`,
		`s.yaml:15:73: unknown key "betweeen" in expect.runs[0].steps[0].ended_at; did you mean "between"?`,
		`s.yaml:19:1: this is a workflow, not a scenario`,
		`broken.yaml:1:7: name is "Broken"`,
	}
	got := strings.Split(problems, "\n")
	for i := range min(len(got), len(want)) {
		if strings.HasPrefix(got[i], want[i]) {
			got[i] = want[i]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestPathsStartFromTheFileThatNamesThem(t *testing.T) {
	s := mustLoad(t, `
workflows: [flows/all.yaml]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: flows/invalid.yaml, refused: steps is empty}
expect: {runs: [{ended_at: 2d}]}
`,
		"flows/all.yaml", "calendar: office\nclosed: [{ics: closed.ics}]\n---\nname: w\nsteps: [{id: a, wait: {open: office}}]\n",
		"flows/closed.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20270101\nDTEND;VALUE=DATE:20270103\nEND:VEVENT\nEND:VCALENDAR\n",
		"flows/invalid.yaml", "name: w\nsteps: []\n")
	checkReport(t, s, mustPlay(t, s), nil)
}

func TestLocalTimesAreInTheFirstWorkflowsZoneUnlessTheScenarioNamesOne(t *testing.T) {
	const rest = "start: 2027-07-01 12:00\nworkflows: [{name: w, timezone: Europe/Berlin, steps: [{id: a, set: 1}]}]"
	for text, hour := range map[string]int{rest: 10, "timezone: Asia/Tokyo\n" + rest: 3} {
		if got := mustLoad(t, text).start.Hour(); got != hour {
			t.Errorf("the start is at %d:00 UTC, not %d:00, in:\n%s", got, hour, text)
		}
	}
}

func TestAByteOrderMarkAndWindowsLineEndsChangeNothing(t *testing.T) {
	const text = "name: n\nworkflows:\n  - name: w\n    steps: [{id: a, set: 1}]\ntimeline: [{at: 0s, run: {workflow: w}}]\n"
	clean, saved := mustLoad(t, text), mustLoad(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if diff := cmp.Diff(printed(t, mustPlay(t, clean)), printed(t, mustPlay(t, saved))); diff != "" {
		t.Error(diff)
	}
}

func TestDatesAndWordsMayBeSpeltAsPeopleDo(t *testing.T) {
	s := mustLoad(t, `
start: 1 March 2027
until: Mar 3, 2027
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/", json: {}}}]}]
timeline: [{at: 2 Mar 2027 9am, run: {workflow: w}}]
expect:
  runs: [{status: Succeeded, source: Manual}]
  calls: [{at: 2nd March 2027 09:00, method: post, headers: {Content-Type: application/json}}]
`)
	checkReport(t, s, mustPlay(t, s), nil)
}

func TestAFilePastTheLimitIsRefusedByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.test.yaml")
	if err := os.WriteFile(path, make([]byte, 16<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "large.test.yaml: it is larger than the limit of 16 MB") {
		t.Errorf("the error is %v", err)
	}
}
