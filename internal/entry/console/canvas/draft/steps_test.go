package draft_test

import (
	"encoding/json"
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"bide/internal/base/document"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/outline"
)

var layouts = map[string]string{
	"block": `# head
name: a   # beside
steps: # list

  # above 1
  - id: first # first: id
    http:
      method: post
      url: "https://example.com/é"
      json:
        # first: json
        id: 9007199254740993123
        v: 1.10
        zip: 01067
      # first: below

  # above 2
  # above 2, again
  - id: choose
    branch:
      - if: true # choose: case
        steps:
          # choose: above
          - id: mail
            email:
              to: [a@example.com,  b@example.com]
              subject: >-
                folded
                text
              text: |
                one

                # no comment
      - steps:
          - {id: stop, end: {status: failed}} # stop: flow
  -
    id: each
    loop:
      over: [1, 2]
      steps:
        - id: pause
          wait: {for: 1h}

# before settings
settings:
  retry: 15m
# foot
`,
	"compact, with no last break": `name: a
steps:
- id: both
  parallel:
    branches:
    - steps:
      - id: left # left: id
        set: 1
    - steps: [{id: right, set: 2}, {id: also, set: "x\ny"}] # both: flow
# above
- id: last
  slack:
    url: u
    text: |
      the end`,
	"anchors": `name: a
steps:
  - id: one # one: id
    http: &base
      url: https://example.com
      headers: &auth {Key: 1.10}
  # above
  - id: two
    http:
      <<: *base
      method: PUT
  - id: each
    loop: {over: [1], steps: [{id: three, set: *auth}]}
`,
	"flow": "{name: a, steps: [{id: one, set: 1.10}, {id: each, loop: {over: [1], steps: [{id: two, set: 2}]}}]} # beside\n",
	"JSON": "{\n\t\"name\": \"a\",\n\t\"steps\": [\n\t\t{\"id\": \"one\", \"set\": {\"v\": 1.10, \"zip\": \"01067\", \"t\": \"<b>\"}},\n\t\t{\"id\": \"each\", \"loop\": {\"over\": [1], \"steps\": []}}\n\t]\n}\n",
}

var comment = regexp.MustCompile(`(?m)(?:^| )# (.*)`)

// own is a value with its scalars as written, and without the steps inside it.
func own(n document.Node) any {
	switch {
	case n.IsMapping():
		object := map[string]any{}
		for _, pair := range n.Pairs() {
			if pair.Name() != "steps" {
				object[pair.Name()] = own(pair.Value)
			}
		}
		return object
	case n.IsList():
		var list []any
		for _, item := range n.List() {
			list = append(list, own(item))
		}
		return list
	}
	return []any{n.Written(), n.Scalar()}
}

// census reads a draft afresh from its texts.
func census(t *rapid.T, d *draft.Draft) (steps map[string]any, comments []string) {
	steps = map[string]any{}
	for step := range d.Outline().Steps() {
		text := d.Source()
		if draft.IsLoose(step.Path) {
			text = d.Loose()
		}
		doc, err := document.OpenDraft(text, 1<<20)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		root, _ := doc.Read()
		steps[step.ID] = own(root.At(step.Path...))
	}
	for _, found := range comment.FindAllStringSubmatch(d.Source()+"\n"+d.Loose(), -1) {
		comments = append(comments, found[1])
	}
	return steps, slices.DeleteFunc(slices.Sorted(slices.Values(comments)), func(text string) bool { return text == "no comment" })
}

func inside(d *draft.Draft, outer document.Path) (ids []string) {
	for step := range d.Outline().Steps() {
		if step.Path.Within(outer) {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// linesOf returns a step's first line and those that are indented below it, or for a loose step all that is loose.
func linesOf(d *draft.Draft, step document.Path) string {
	first, _ := d.Lines(step)
	if first == 0 {
		return d.Loose()
	}
	lines := strings.Split(d.Source(), "\n")[first-1:]
	indent := regexp.MustCompile(`^[ -]*`).FindString(lines[0])
	end := 1
	for end < len(lines) && (lines[end] == "" || strings.HasPrefix(lines[end], strings.Repeat(" ", len(indent)))) {
		end++
	}
	return strings.Join(lines[:end], "\n")
}

// operate makes one change, and returns the steps that it may alter and the lines that it may remove.
func operate(t *rapid.T, d *draft.Draft) (altered []string, gone string, err error) {
	place := func(outside *outline.Step) document.Path {
		return rapid.SampledFrom(d.Outline().Places(outside)).Draw(t, "place").Path
	}
	steps := slices.Collect(d.Outline().Steps())
	action := rapid.SampledFrom([]string{"add", "move", "move", "shift", "disconnect", "remove", "fill", "branch"}).Draw(t, "action")
	if action == "add" || len(steps) == 0 {
		added, err := d.Add(outline.Kinds[rapid.IntRange(0, len(outline.Kinds)-1).Draw(t, "kind")].Key, place(nil))
		if err != nil {
			return nil, "", err
		}
		return inside(d, added), "", nil
	}
	step := steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")]
	moved := step.Path
	switch action {
	case "move":
		moved, err = d.Move(step.Path, place(step))
	case "shift":
		moved, err = d.Shift(step.Path, rapid.SampledFrom([]int{-1, 1}).Draw(t, "direction"))
	case "disconnect":
		moved, err = d.Move(step.Path, d.Aside())
	case "remove":
		altered, gone = inside(d, step.Path), linesOf(d, step.Path)
		if err = d.Remove(step.Path); slices.Contains(inside(d, nil), step.ID) {
			t.Fatalf("step %s is still there: %v", step.ID, err)
		}
		return altered, gone, err
	case "fill":
		key := rapid.SampledFrom([]string{"if", "needs", "http.url", "http.text", "slack.text", "wait.for", "loop.over"}).Draw(t, "key")
		_, err = d.Fill(step.Path, map[string]string{key: rapid.SampledFrom([]string{"x", "1.10", "a: b", "[a, b]", "- a\n- b\n", " a\n\n", "'"}).Draw(t, "value")})
		altered = []string{step.ID}
	case "branch":
		if altered = []string{step.ID}; step.Kind.BranchList != nil {
			if err = d.AddBranch(step.Path); err == nil {
				err = d.RaiseBranch(step.Path, 1)
			}
		}
	}
	if err == nil && d.Outline().At(moved).ID != step.ID {
		t.Fatalf("step %s is not at %s", step.ID, moved)
	}
	return altered, "", err
}

func TestAnySequenceOfEditsKeepsTheOtherStepsAndTheComments(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number, so it cannot fail
	}
	rapid.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom(slices.Sorted(maps.Keys(layouts))).Draw(t, "layout")
		d := open(t, layouts[layout])
		for range 10 {
			before := d.Source() + d.Loose()
			wantSteps, wantComments := census(t, d)
			altered, gone, err := operate(t, d)
			if err != nil {
				t.Fatalf("%v in\n%s", err, before)
			}
			steps, comments := census(t, d)
			for _, id := range altered {
				delete(wantSteps, id)
				delete(steps, id)
			}
			wantComments = slices.DeleteFunc(wantComments, func(text string) bool {
				return !slices.Contains(comments, text) && strings.Contains(gone, "# "+text)
			})
			if diff := cmp.Diff(wantSteps, steps) + cmp.Diff(strings.Join(wantComments, "\n"), strings.Join(comments, "\n")); diff != "" || layout == "JSON" && !json.Valid([]byte(d.Source())) {
				t.Fatalf("%s\n%s\nbecame\n%s%s", diff, before, d.Source(), d.Loose())
			}
			if d, err = draft.Open(d.Source(), d.Loose()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAStepMovedThereAndBackLeavesTheTextAsItWas(t *testing.T) {
	source := strings.ReplaceAll(layouts["block"], "\n\n  #", "\n  #")
	for _, place := range open(t, source).Outline().Places(nil) {
		d := open(t, source)
		there, err := d.Move(path("steps.0"), place.Path)
		if err == nil {
			_, err = d.Move(there, path("steps.0"))
		}
		if diff := cmp.Diff(source, d.Source()); err != nil || diff != "" {
			t.Errorf("by way of %s: %v\n%s", place.Label, err, diff)
		}
	}
}

func TestShiftingWalksIntoAndOutOfContainers(t *testing.T) {
	d := open(t, layouts["block"])
	var got []string
	for at := path("steps.0"); len(got) < 10; got = append(got, at.String()) {
		var err error
		if at, err = d.Shift(at, 1); err != nil {
			t.Fatal(err)
		}
	}
	want := "steps.0.branch.0.steps.0 steps.0.branch.0.steps.1 steps.0.branch.1.steps.0 steps.0.branch.1.steps.1 steps.1 " +
		"steps.1.loop.steps.0 steps.1.loop.steps.1 steps.2 steps.2 steps.2"
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Error(diff)
	}
}

func TestAStepCannotMoveIntoItselfOrToNoPlace(t *testing.T) {
	for _, place := range []string{"steps.1.branch.0.steps.0", "steps.9", "settings.0", "steps.x", ""} {
		if _, err := open(t, layouts["block"]).Move(path("steps.1"), path(place)); err == nil {
			t.Errorf("it moved to %q", place)
		}
	}
}

func TestWithoutAutoConnectANewStepLiesLooseAndBlocksSaving(t *testing.T) {
	const source = "name: a\nsteps:\n  - id: one\n    set: 1\nsettings: {auto_connect: no}\n"
	d := open(t, source)
	loose, err := d.Add("end", d.After(path("steps.0")))
	if w, problems := d.Check(); err != nil || w != nil || d.Source() != source || len(problems) != 1 {
		t.Fatalf("got %v, %v and\n%s", err, problems, d.Source())
	}
	if _, err = d.Move(loose, path("steps.1")); err != nil {
		t.Fatal(err)
	}
	if w, problems := d.Check(); w == nil || w.Steps[1].ID != "end" || d.Loose() != "" {
		t.Errorf("got %v and\n%s", problems, d.Source())
	}
}

func TestAnyYAMLHasAnOutlineAndFormsThatCanBeFilledIn(t *testing.T) {
	for _, steps := range []string{"", "7", "[7, [], null, {}]", "[{branch: 7}, {branch: [7, {steps: 7}]}, {loop: []}, {parallel: {branches: {a: 1}}}]", "[{http: 7}, {http: {json: [{}]}, wait: 1}]"} {
		source := "trigger: webhook\nsteps: " + steps
		d := open(t, source)
		if w, problems := d.Check(); w != nil || len(problems) == 0 {
			t.Errorf("%q has no problem", steps)
		}
		for _, step := range append(slices.Collect(d.Outline().Steps()), d.Outline().Trigger) {
			for _, field := range d.Form(step.Path).All() {
				edited := open(t, source)
				if _, err := edited.Fill(step.Path, map[string]string{field.Key: "filled"}); err == nil && !strings.Contains(edited.Source(), "filled") {
					t.Errorf("%s of %s was lost in %s", field.Key, step.Path, steps)
				}
			}
		}
		for _, place := range d.Outline().Places(nil) {
			edited := open(t, source)
			if added, err := edited.Add("end", place.Path); err == nil && edited.Outline().At(added) == nil {
				t.Errorf("the step at %s was lost in %s", place.Path, steps)
			}
		}
	}
}
