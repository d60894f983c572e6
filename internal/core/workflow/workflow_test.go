package workflow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/core/workflow"
)

const oneStep = "steps: [{id: a, set: {ok: true}}]\n"

func problems(t *testing.T, source string) string {
	t.Helper()
	_, found, err := workflow.Parse("w.yaml", []byte(source))
	if found == nil && err != nil {
		return err.Error()
	}
	return found.Error()
}

func compile(t *testing.T, source string) *workflow.Workflow {
	t.Helper()
	w, _, err := workflow.Parse("w.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestEveryProblemIsReportedAtOnceWithItsPlaceAndFix(t *testing.T) {
	got := problems(t, `name: Order
trigger: {webhook: {}}
steps:
  - id: charge
    http:
      url: https://pay.test/${{ steps.chrage.output }}
      hedaers: {A: b}
  - id: charge
    wait: {for: 90}
settings:
  delayed_start: {name: x, always: 5m}
`)
	for _, want := range []string{
		`w.yaml:1:7: name is "Order", but it must be 1 to 48 of a-z, 0-9 and -`,
		`w.yaml:6:33: step charge.http.url: there is no step chrage; did you mean charge?`,
		`w.yaml:7:7: unknown key "hedaers" in step charge.http; did you mean "headers"?`,
		`w.yaml:8:9: the id "charge" is already used on line 4`,
		`w.yaml:9:17: step charge.wait.for: `,
		`w.yaml:11:36: settings.delayed_start.always is 5m, but it must be between 15m and 5d`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
	if lines := strings.Count(got, "\n") + 1; lines != 6 {
		t.Errorf("got %d problems, want 6:\n%s", lines, got)
	}
}

func TestEachBoundHoldsAtTheBoundAndNamesItsRangePastIt(t *testing.T) {
	for _, c := range []struct {
		template     string
		within, past []string
		names        string
	}{
		{"settings: {retry: %s}", []string{"1s", "24h"}, []string{"0s", "24h1s"}, "between 1s and 24h"},
		{"settings: {retry: {interval: %s}}", []string{"1m", "60m"}, []string{"59s", "60m1s"}, "between 1m and 60m"},
		{"settings: {retry: {count: %s}}", []string{"1", "180"}, []string{"0", "181"}, "between 1 and 180"},
		{"settings: {retry: {count: %s, interval: 45m}}", []string{"4"}, []string{"5"}, "between 1m and 180m"},
		{"settings: {restart: %s}", []string{"1", "5", "true", "false"}, []string{"0", "6"}, "between 1 and 5"},
		{"settings: {max_runtime: %s}", []string{"1s", "90m"}, []string{"0s", "90m1s"}, "between 1s and 90m"},
		{"trigger: {webhook: {sync: true}}\nsettings: {max_runtime: %s}", []string{"6m"}, []string{"6m1s"}, "between 1s and 6m"},
		{"settings: {max_wait: %s}", []string{"1s", "25d"}, []string{"0s", "25d1s"}, "between 1s and 25d"},
		{"settings: {retention: %s}", []string{"1s", "36500d"}, []string{"0s", "36501d"}, "between 1s and 36500d"},
		{"settings: {manual_retry: %s}", []string{"1s", "allow", "never"}, []string{"0s"}, "between 1s and 36500d"},
		{"settings: {expire_waiting_after: %s}", []string{"1s"}, []string{"0s"}, "between 1s and 36500d"},
		{"trigger: {webhook: {}}\nsettings: {delayed_start: {name: x, always: %s}}", []string{"15m", "5d"}, []string{"14m59s", "5d1s"}, "between 15m and 5d"},
		{"trigger: {webhook: {}}\nsettings: {delayed_start: {name: x, window: {start: 2027-03-01, end: %s}}}",
			[]string{"2027-03-01T00:00:01", "2027-03-06"}, []string{"2027-03-01", "2027-03-06T00:00:01"}, "5d"},
		// Five days by the wall clock are 121 hours here.
		{"timezone: Europe/Berlin\ntrigger: {webhook: {}}\nsettings: {delayed_start: {name: x, window: {start: 2027-10-28, end: %s}}}",
			[]string{"2027-11-02"}, []string{"2027-11-02T00:01"}, "5d"},
		{"steps: [{id: a, timeout: %s, http: {url: 'https://x.test'}}]", []string{"1ms", "14m"}, []string{"0s", "14m1s"}, "between 1ms and 14m"},
		{"steps: [{id: a, wait: {event: e, timeout: %s}}]", []string{"25d"}, []string{"25d1s"}, "between 0s and 25d"},
		{"steps: [{id: a, wait: {callback: c, timeout: %s}}]\nsettings: {max_wait: 2h}", []string{"2h"}, []string{"2h1s"}, "between 0s and 2h"},
		{"steps: [{id: l, loop: {over: [1], concurrency: %s, " + strings.TrimSpace(oneStep) + "}}]", []string{"1", "100"}, []string{"0", "101"}, "between 1 and 100"},
		{"steps: [{id: l, loop: {until: 'true', max: %s, " + strings.TrimSpace(oneStep) + "}}]", []string{"1", "10000"}, []string{"0", "10001"}, "between 1 and 10000"},
	} {
		source := func(text string) string {
			if strings.Contains(c.template, "steps:") {
				return "name: w\n" + fmt.Sprintf(c.template, text)
			}
			return "name: w\n" + oneStep + fmt.Sprintf(c.template, text)
		}
		for _, text := range c.within {
			if got := problems(t, source(text)); got != "" {
				t.Errorf("%s with %s: %s", c.template, text, got)
			}
		}
		for _, text := range c.past {
			if got := problems(t, source(text)); !strings.Contains(got, c.names) {
				t.Errorf("%s with %s: got %q, want it to name %q", c.template, text, got, c.names)
			}
		}
	}
}

func TestDocumentLimits(t *testing.T) {
	steps := func(count int) string {
		source := "name: w\nsteps:\n"
		for i := range count {
			source += fmt.Sprintf("  - {id: s%d, set: {a: 1}}\n", i)
		}
		return source
	}
	nested := func(depth int) string {
		inner := "[{id: a, set: {a: 1}}]"
		for i := range depth {
			inner = fmt.Sprintf("[{id: b%d, branch: [{steps: %s}]}]", i, inner)
		}
		return "name: w\nsteps: " + inner
	}
	padded := func(size int) string {
		source := "name: w\n" + oneStep + "#"
		return source + strings.Repeat("x", size-len(source))
	}
	bomb := "name: w\nsteps:\n  - id: a\n    set:\n      a0: &a0 [xxxxxxxx, xxxxxxxx]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("      a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for source, want := range map[string]string{
		steps(500): "", steps(501): "limit of 500",
		nested(10): "", nested(11): "limit of 10",
		padded(256 << 10): "", padded(256<<10 + 1): "limit of 256 KB",
		bomb:                        "once its aliases expand",
		"name: w\nsteps: &a [*a]\n": "alias",
	} {
		if got := problems(t, source); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%.60q: got %.200q, want %q", source, got, want)
		}
	}
}

func TestWhatAStepMaySee(t *testing.T) {
	const set = "set: {v: '${{ %s }}'}"
	for steps, want := range map[string]string{
		"[{id: b, branch: [{steps: [{id: x, set: {a: 1}}]}]}, {id: y, " + fmt.Sprintf(set, "steps.x.output") + "}]":                          "",
		"[{id: l, loop: {over: [1], steps: [{id: x, set: {a: 1}}]}}, {id: y, " + fmt.Sprintf(set, "steps.x.output") + "}]":                   "is inside loop l",
		"[{id: p, parallel: {branches: [{steps: [{id: x, set: {a: 1}}]}, {steps: [{id: y, " + fmt.Sprintf(set, "steps.x.output") + "}]}]}}]": "sibling branch",
		"[{id: x, " + fmt.Sprintf(set, "steps.y.status") + "}, {id: y, set: {a: 1}}]":                                                        "has not ended",
		"[{id: x, needs: [x], set: {a: 1}}]":          "has not ended",
		"[{id: x, " + fmt.Sprintf(set, "item") + "}]": "only inside a loop",
		"[{id: l, loop: {until: steps.x.output.a == 1, steps: [{id: x, " + fmt.Sprintf(set, "previous") + "}]}}]":                     "",
		"[{id: l, loop: {until: 'true', steps: [{id: x, " + fmt.Sprintf(set, "item") + "}]}}]":                                        "only in a loop with over",
		"[{id: l, loop: {over: [1], concurrency: 2, steps: [{id: x, " + fmt.Sprintf(set, "previous") + "}]}}]":                        "in turn",
		"[{id: x, " + fmt.Sprintf(set, "record.a") + "}]":                                                                             "only in a wait's when",
		"[{id: x, wait: {record: a/1, when: 'now() > record.due'}}]":                                                                  "time passing wakes no condition",
		"[{id: x, " + fmt.Sprintf(set, "trigger.bdy") + "}]":                                                                          "it holds body",
		"[{id: x, " + fmt.Sprintf(set, `callback_url("c")`) + "}]":                                                                    "no step waits",
		"[{id: x, " + fmt.Sprintf(set, `callback_url("c")`) + "}, {id: l, loop: {over: [1], steps: [{id: y, wait: {callback: c}}]}}]": "its own callback",
		"[{id: x, wait: {until: 03/04/2027}}]":                                                                                        "ambiguous",
		"[{id: x, wait: {until: 2027-04-03, offset: -2d}}]":                                                                           "warning: step x.wait.offset counts days from 00:00",
		"[{id: x, wait: {for: 1h, key: a}}]":                                                                                          "does not apply to a wait with for",
		"[{id: x, timeout: 1h, wait: {event: a}}]":                                                                                    "belongs inside wait",
		"[{id: x, set: {a: 1}, end: {}}]":                                                                                             "keep one",
		"[{id: x, branch: [{steps: [{id: y, end: {}}]}, {steps: [{id: z, end: {}}]}]}]":                                               "only the last case",
		"[{id: x, http: {url: 'https://x.test', json: {a: 1}, text: b}}]":                                                             "keep one",
		"\n  - id: x\n    set:\n      a: {{ trigger.body.a }}":                                                                        "to pipe a value in",
		"[{id: x, http: {url: https://x.test/${{ trigger.body.a }}}}]":                                                                "put quotes around",
	} {
		if got := problems(t, "name: w\nsteps: "+steps); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s:\ngot %q, want %q", steps, got, want)
		}
	}
}

func TestResumeAndRestartNeedLogsThatKeepData(t *testing.T) {
	for settings, refused := range map[string]bool{
		"logs: never": false, "logs: on-error, resume: true, restart: 2": false,
		"logs: never, resume: true": true, "logs: top-level, resume: true": true, "logs: never, restart: true": true, "logs: top-level, restart: 1": true,
	} {
		if got := problems(t, "name: w\n"+oneStep+"settings: {"+settings+"}"); (got != "") != refused {
			t.Errorf("%s: got %q", settings, got)
		}
	}
}

func TestDefaults(t *testing.T) {
	w := compile(t, "name: w\nsteps: [{id: a, http: {url: 'https://x.test'}}, {id: b, optional: true, http: {url: 'https://x.test'}}]")
	s, day := w.Settings, 24*time.Hour
	if s.StopOnFailure || s.Retry.Period != day || s.ManualRetry != (workflow.ManualRetry{}) || !s.Resume || s.Restarts != 0 ||
		s.MaxRuntime != 90*time.Minute || s.MaxWait != 25*day || s.ExpireWaitingAfter != 0 || s.Logs != workflow.LogsAlways ||
		s.Retention != 90*day || s.LiveView || !s.AutoConnect || s.DelayedStart != nil || w.Zone != time.UTC || w.Trigger.Kind() != "manual" {
		t.Errorf("settings: %+v", s)
	}
	if a, b := w.Steps[0], w.Steps[1]; a.Timeout != 30*time.Second || a.Retry.Period != day || b.Retry != (workflow.Retry{}) {
		t.Errorf("steps: %+v, %+v", a, b)
	}
}

func FuzzParseNeverPanics(f *testing.F) {
	f.Add("name: w\n" + oneStep)
	f.Add("name: w\ntrigger: {webhook: {sync: true}}\nif: trigger.body.a\nsteps:\n- id: l\n  loop: {over: &a [1], steps: [{id: x, needs: l, wait: {record: a/1, when: record.a}}]}\n" +
		"- {id: p, parallel: {branches: [{steps: [{id: r, respond: {json: *a}}]}]}}\n- {id: h, http: {<<: {url: 'https://x.test'}, form: {a: b}}}\n" +
		"settings: {retry: {}, notify: {on_failure: [{email: a@b.test}]}, delayed_start: {name: x, window: {start: 2027-01-01, end: 2027-01-02, repeat: weekly}}}")
	f.Fuzz(func(t *testing.T, source string) {
		if w, _, err := workflow.Parse("w.yaml", []byte(source)); err == nil {
			if again, _, err := workflow.Parse("w.yaml", []byte(w.Source)); err != nil || again.Source != w.Source {
				t.Fatalf("the stored text does not give the same workflow: %v", err)
			}
		}
	})
}
