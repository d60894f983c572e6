package draft_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/core/workflow"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/outline"
)

var path = draft.ParsePath

func open(t interface{ Fatal(...any) }, source string) *draft.Draft {
	d, err := draft.Open(source, "")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// keysAt asks the compiler which keys it takes where the document has the key zzzzzzzz.
func keysAt(t *testing.T, source string) []string {
	t.Helper()
	_, _, err := workflow.Parse("", []byte(source))
	listed := regexp.MustCompile(`"zzzzzzzz".*; the keys are (.*)`).FindStringSubmatch(err.Error())
	if listed == nil {
		return nil
	}
	return regexp.MustCompile(`, | and `).Split(listed[1], -1)
}

// offered lists the keys of a form's fields and variants, with each variant in force in turn.
func offered(t *testing.T, d *draft.Draft, at string) (keys []string) {
	t.Helper()
	for variant := range max(1, len(d.Form(path(at)).Variants)) {
		if err := d.Vary(path(at), variant); err != nil {
			t.Fatal(err)
		}
		f := d.Form(path(at))
		for _, field := range f.All() {
			keys = append(keys, field.Key)
		}
		if len(f.Variants) > 0 && f.Variant != variant {
			t.Errorf("variant %d did not come into force in\n%s", variant, d.Source())
		} else if len(f.Variants) > 0 {
			keys = append(keys, f.Variants[variant].Keys[0])
		}
	}
	return keys
}

func TestEveryKindAndKeyOfAStepHasAField(t *testing.T) {
	stepWith := func(text string) string { return "name: a\nsteps:\n  - {" + text + "}" }
	all := keysAt(t, stepWith("zzzzzzzz: 1"))
	common, kinds := all[:slices.Index(all, "http")], all[slices.Index(all, "http"):]
	if len(kinds) != len(outline.Kinds) {
		t.Errorf("the palette has %d kinds, and the compiler %v", len(outline.Kinds), kinds)
	}
	for _, kind := range kinds {
		d := open(t, "name: a\nsteps: []\n")
		if _, err := d.Add(kind, path("steps.0")); err != nil || d.Outline().Main.Steps[0].Kind.Key != kind {
			t.Fatalf("%s cannot be added: %v", kind, err)
		}
		wanted := slices.Clone(common)
		if _, _, err := workflow.Parse("", []byte(stepWith("id: a, retry: 1m, "+kind+": {}"))); err != nil && strings.Contains(err.Error(), "only to a task") {
			wanted = slices.DeleteFunc(wanted, func(key string) bool { return key == "retry" || key == "timeout" })
		} else {
			for _, key := range keysAt(t, stepWith("id: a, retry: {zzzzzzzz: 1}, "+kind+": {}")) {
				wanted = append(wanted, "retry."+key)
			}
		}
		inner := keysAt(t, stepWith("zzzzzzz: 1, "+kind+": {zzzzzzzz: 1}"))
		for _, key := range inner {
			// These two are drawn, not filled in.
			if key != "steps" && key != "branches" {
				wanted = append(wanted, kind+"."+key)
			}
		}
		if inner == nil {
			wanted = append(wanted, map[string]string{"set": "set", "branch": "branch.0.if"}[kind])
		}
		has := offered(t, d, "steps.0")
		for _, key := range wanted {
			if !slices.Contains(has, key) {
				t.Errorf("the form of %s has no field for %q", kind, key)
			}
		}
	}
}

func TestEveryKeyOfTheTriggerAndTheWorkflowHasAField(t *testing.T) {
	wanted := slices.DeleteFunc(keysAt(t, "zzzzzzzz: 1"), func(key string) bool { return key == "steps" || key == "settings" || key == "trigger" })
	for _, kind := range keysAt(t, "trigger: {zzzzzzzz: 1}") {
		wanted = append(wanted, "trigger."+kind)
		for _, key := range keysAt(t, "trigger: {"+kind+": {zzzzzzzz: 1}}") {
			wanted = append(wanted, "trigger."+kind+"."+key)
		}
	}
	for _, key := range keysAt(t, "trigger: {webhook: {auth: {zzzzzzzz: 1}}}") {
		wanted = append(wanted, "trigger.webhook.auth."+key)
	}
	has := offered(t, open(t, "name: a\n"), "trigger")
	if missing := slices.DeleteFunc(slices.Clone(wanted), func(key string) bool { return slices.Contains(has, key) }); len(missing) > 0 || len(wanted) < 20 {
		t.Errorf("of %v, these have no field: %v", wanted, missing)
	}
}

func TestAFormThatComesBackUnchangedChangesNothing(t *testing.T) {
	for name, source := range layouts {
		d := open(t, source)
		for _, step := range append(slices.Collect(d.Outline().Steps()), d.Outline().Trigger) {
			values := map[string]string{}
			for _, field := range d.Form(step.Path).All() {
				values[field.Key] = strings.ReplaceAll(field.Value, "\n", "\r\n")
			}
			if rejected, err := d.Fill(step.Path, values); err != nil || rejected != nil || d.Source() != source {
				t.Fatalf("%s, %s: %v %v\n%s", name, step.Path, rejected, err, cmp.Diff(source, d.Source()))
			}
		}
	}
}

func TestAFieldChangesOnlyItsOwnLines(t *testing.T) {
	for name, c := range map[string]struct{ before, key, value, after string }{
		"digits stay":        {"set:\n  a: 1", "set", "id: 9007199254740993123\nv: 1.10 # not 1.1\nzip: 01067\ntext: '7'", "set:\n  id: 9007199254740993123\n  v: 1.10 # not 1.1\n  zip: 01067\n  text: '7'"},
		"a line's comment":   {"http:\n  url: a # why\n  text: b", "http.url", "https://b/#x", "http:\n  url: https://b/#x # why\n  text: b"},
		"a key's comment":    {"http:\n  json: # why\n    a: 1\n  url: a", "http.json", `{"b": 1.10}`, "http:\n  json: {\"b\": 1.10} # why\n  url: a"},
		"text stays text":    {"end: {}", "end.reason", "no: #1", "end:\n  reason: 'no: #1'"},
		"null as text":       {"end: {status: failed}", "end.reason", "null", "end: {status: failed, reason: 'null'}"},
		"several lines":      {"slack:\n  text: a # why\n  url: u", "slack.text", "one\r\n\r\n# two", "slack:\n  text: |- # why\n    one\n\n    # two\n  url: u"},
		"a lone expression":  {"set: 1", "set", "${{ a ? b : c }}", "set: '${{ a ? b : c }}'"},
		"if before the kind": {"end: {}", "if", "1 > 2", "if: 1 > 2\nend: {}"},
		"keys in order":      {"http:\n  url: a", "http.method", "PUT", "http:\n  method: PUT\n  url: a"},
		"an emptied field":   {"optional: true\nend:\n  reason: a", "end.reason", " ", "optional: true\nend: {}"},
		"an emptied retry":   {"retry: {count: 2}\nhttp: {url: a}", "retry.count", "", "http: {url: a}"},
		"period to count":    {"retry: 15m\nhttp: {url: a}", "retry.count", "2", "retry:\n  count: 2\nhttp: {url: a}"},
		"a case's first key": {"branch:\n  - if: a\n    steps: []", "branch.0.if", "", "branch:\n  - steps: []"},
		"a new condition":    {"branch:\n  - steps: []", "branch.0.if", "a", "branch:\n  - if: a\n    steps: []"},
		"a wait stays one":   {"wait:\n  event: a", "wait.event", "", "wait:\n  event:"},
	} {
		within := func(text string) string {
			return "steps:\n  - id: a\n    " + regexp.MustCompile(`\n(.)`).ReplaceAllString(text, "\n    $1") + "\n\n  # next\n  - id: b\n"
		}
		d := open(t, within(c.before))
		rejected, err := d.Fill(path("steps.0"), map[string]string{c.key: c.value})
		if diff := cmp.Diff(within(c.after), d.Source()); diff != "" || err != nil || rejected != nil {
			t.Errorf("%s: %v %v\n%s", name, rejected, err, diff)
		}
	}
}

func TestAFieldThatIsNotYAMLIsRejectedAndKeepsItsText(t *testing.T) {
	const source = "steps:\n  - id: a\n    set: {a: 1}\n"
	d := open(t, source)
	rejected, err := d.Fill(path("steps.0"), map[string]string{"set": "{a: "})
	f := d.Form(path("steps.0"))
	f.Show(rejected)
	if err != nil || d.Source() != source || f.Fields[0].Value != "{a: " || !strings.Contains(f.Fields[0].Problems[0].Message, "invalid YAML") {
		t.Errorf("got %v, %+v and\n%s", err, f.Fields[0], d.Source())
	}
}

func TestProblemsLieAtTheirStepAndField(t *testing.T) {
	d := open(t, `---
name: a
if: 1 +
steps:
  - id: outer
    branch:
      - steps:
          - {id: inner, http: {method: FETCH}, colour: red}
      - if: steps.nothing.output
        steps: []
`)
	w, problems := d.Check()
	var got []string
	for _, at := range []string{"trigger", "steps.0", "steps.0.branch.0.steps.0"} {
		f := d.Form(path(at))
		f.Place(problems)
		for _, field := range append(f.All(), &draft.Field{Problems: f.Problems}) {
			for range field.Problems {
				got = append(got, f.Step.ID+":"+field.Key)
			}
		}
	}
	want := []string{"By hand:if", "outer:branch.0.if", "outer:branch.1.if", "inner:http.method", "inner:http.url", "inner:"}
	if diff := cmp.Diff(want, got); diff != "" || w != nil || problems[0].Line != 3 || d.Outline().Main.Steps[0].Errors != 3 {
		t.Errorf("%s\n%v", diff, problems)
	}
}
