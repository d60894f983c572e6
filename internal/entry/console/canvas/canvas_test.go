package canvas_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

const (
	ok, saved, refused = http.StatusOK, http.StatusCreated, http.StatusUnprocessableEntity
	edit, save         = "/canvas", "/canvas/save"
)

func TestSavingAnUntouchedFormMakesNoVersion(t *testing.T) {
	r := newRig(t, "\n"+small, nested)
	for _, page := range []string{"greet?selected=steps.0", "greet?selected=trigger", "order?selected=steps.1", "order?selected=steps.3"} {
		r.get("/workflows/"+page).is(ok, `action="/prefix/console/canvas"`).post(save).is(saved)
	}
	if r.stored("greet").Version != 1 || r.stored("order").Version != 1 {
		t.Error("a version was made")
	}
}

func TestSavingKeepsCommentsAndDigits(t *testing.T) {
	r := newRig(t, small)
	s := r.get("/workflows/greet?selected=steps.0")
	s = s.post(edit, "field.set", s.form.Get("field.set")+"\r\nmore: 2.50", "do", "add", "kind", "end").is(ok, "Unsaved changes")
	s.post(edit, "do", "down").post(save).is(saved)
	want := strings.Replace(small, "01067\n", "01067\n      more: 2.50\n", 1) + "  - id: end\n    end: {}\n"
	if w := r.stored("greet"); w.Version != 2 || w.Document != want {
		t.Errorf("version %d: %s", w.Version, cmp.Diff(want, w.Document))
	}
}

func TestAStaleDraftIsKeptAndCanReplaceTheNewerVersion(t *testing.T) {
	r := newRig(t, small)
	s := r.get("/workflows/greet?selected=steps.0")
	r.apply(small + "description: theirs\n")
	s = s.post(save, "field.id", "mine").is(refused, "version 2 was made", "description: theirs", "id: mine")
	s.post(save, "base", "2").is(saved)
	if w := r.stored("greet"); w.Version != 3 || w.Compiled.Steps[0].ID != "mine" {
		t.Errorf("version %d is\n%s", w.Version, w.Document)
	}
}

func TestADraftOverwritesNoOtherWorkflow(t *testing.T) {
	r := newRig(t, small, nested)
	r.get("/new-workflow").post(save, "source", small+"# mine\n").is(refused, "already a workflow greet", "# mine")
	r.get("/workflows/order").post(save, "source", small+"# mine\n").is(refused, "keeps its name")
	if r.stored("greet").Version != 1 {
		t.Error("it was overwritten")
	}
}

func TestRemovingTheDelayedStartAsksAboutHeldRuns(t *testing.T) {
	r := newRig(t, small+"settings:\n  delayed_start: {name: Calm, always: 1h}\n")
	s := r.get("/workflows/greet").post(save, "source", small).is(refused, "What is to happen to held runs?", `data-held="run_at_end"`)
	s.post(save, "held", "run_now").is(saved)
}

func TestYAMLThatWasTypedSinceIsNotChangedByAnOlderForm(t *testing.T) {
	typed := strings.Replace(small, "steps:\n", "steps:\n  - {id: new, set: 1}\n", 1)
	s := newRig(t, small).get("/workflows/greet?selected=steps.0").post(edit, "source", typed, "do", "remove").is(ok)
	if got := strings.ReplaceAll(s.form.Get("source"), "\r", ""); got != typed {
		t.Error(cmp.Diff(typed, got))
	}
	s.post(save, "source", "steps: [").is(refused, "Invalid YAML", "steps: [")
}

func TestOnlyAdminsEditAndOperatorsRun(t *testing.T) {
	r := newRig(t, small)
	for role, started := range map[apitypes.Role]int{apitypes.Viewer: http.StatusForbidden, apitypes.Operator: http.StatusCreated} {
		s := r.as(role).get("/workflows/greet?selected=steps.0").is(ok, "Read-only", longID)
		s.post(edit, "do", "remove", "read_only", "").is(ok, "read-only", "id: first")
		s.post(save, "source", small+"# more\n").is(http.StatusForbidden)
		s.post("/workflows/greet/start", "input", "{}").is(started)
	}
}

func TestARunByHandGetsItsInputDigitForDigit(t *testing.T) {
	r := newRig(t, small)
	s := r.get("/workflows/greet")
	s.post("/workflows/greet/start", "input", "{id: 1}").is(http.StatusBadRequest, "must be JSON")
	id := s.post("/workflows/greet/start", "input", `{"id": `+longID+`}`).is(http.StatusCreated).body
	if trigger := must(r.service.History.Trigger(t.Context(), id)); !strings.Contains(string(trigger), longID) {
		t.Errorf("the trigger is %s", trigger)
	}
}

func TestTriggeredRunsAreFollowedOnlyWithLiveView(t *testing.T) {
	const source = "name: seen\ntrigger: {event: {pattern: {source: [shop]}}}\nsteps: [{id: one, set: 1}]\n"
	r := newRig(t, source)
	triggered := must(r.service.Bus.Send(t.Context(), map[string]any{"source": "shop", "detail-type": "a", "detail": map[string]any{}}))[0]
	eventually(t, func() bool { return must(r.service.History.Run(t.Context(), triggered)).Status == engine.Succeeded })
	r.get("/workflows/seen/live").is(http.StatusNoContent)

	r.apply(strings.Replace(source, "one", "two", 1) + "settings: {live_view: true}\n")
	first := r.get("/workflows/seen/live").is(ok, triggered, "one: succeeded", `data-version="1"`, `class="graph"`)
	mark := regexp.MustCompile(`data-mark="(\w+)"`).FindStringSubmatch(first.body)[1]
	r.get("/workflows/seen/live?run=" + triggered + "&seen=" + mark).is(http.StatusNoContent)
	r.get("/workflows/seen/live?after=" + triggered).is(http.StatusNoContent)
}

func TestARunByHandIsAlwaysFollowed(t *testing.T) {
	r := newRig(t, small)
	id := must(r.service.Manual.Start(t.Context(), "greet", nil, "")).Run
	eventually(t, func() bool { return strings.Contains(r.get("/workflows/greet/live").body, "pause: waiting") })
	r.get("/workflows/greet").is(ok, `data-run="`+id+`"`)
	if err := r.service.Events.Send(t.Context(), apitypes.Event{Name: "go"}); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { return strings.Contains(r.get("/workflows/greet/live?run="+id).body, "pause: succeeded") })
}

func TestVersionsShowTheirDifferencesAndCanBeRestored(t *testing.T) {
	r := newRig(t, small, strings.Replace(small, "1.10", "1.20", 1))
	r.get("/workflows/greet/versions").is(ok, "<del><i>8</i><i></i><b>−</b><span>      version: 1.10", "<ins><i></i><i>8</i><b>+</b><span>      version: 1.20")
	r.get("/workflows/greet/versions/3").is(http.StatusNotFound)
	r.get("/workflows/greet?version=1").is(ok, "Version 1 of 2", "Read-only")
	r.get("/workflows/greet?version=1&restore=1").is(ok, "Unsaved changes").post(save).is(saved)
	if w := r.stored("greet"); w.Version != 3 || w.Document != small {
		t.Errorf("version %d is\n%s", w.Version, w.Document)
	}
}

func TestMarkupStaysText(t *testing.T) {
	r := newRig(t, fmt.Sprintf("name: a\n# </textarea>%s\nsteps: [{id: one, end: {status: failed, reason: %[1]q}}]\n", markup))
	id := must(r.service.Manual.Start(t.Context(), "a", nil, "")).Run
	eventually(t, func() bool { return must(r.service.History.Run(t.Context(), id)).Status.Ended() })
	s := r.get("/workflows/a?selected=steps.0")
	for _, answer := range []sheet{s, s.post(edit, "field.id", markup, "field.if", markup), r.get("/workflows/a/versions"), r.get("/workflows/a/live")} {
		if answer.is(ok, markup); strings.Contains(answer.body, "<img src=x") || strings.Contains(answer.body, "style=") {
			t.Errorf("markup in %s", answer.body)
		}
	}
}

func BenchmarkLargeCanvas(b *testing.B) {
	r := newRig(b, large())
	s := r.get("/workflows/large?selected=steps.150").is(ok)
	timed := func(name, method, path string, fields ...string) {
		for i := 0; i < len(fields); i += 2 {
			s.form.Set(fields[i], fields[i+1])
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if answer := r.request(method, path, s.form); answer.Code != ok {
					b.Fatal(answer.Code)
				}
			}
		})
	}
	timed("page", http.MethodGet, "/workflows/large")
	timed("select", http.MethodPost, edit, "do", "select", "at", "steps.151")
	timed("move", http.MethodPost, edit, "do", "move", "at", "steps.5.branch.0.steps.1")
	timed("field", http.MethodPost, edit, "do", "", "field.http.url", "https://example.com/changed")
}

func TestADraftWithASlipIsNotSaved(t *testing.T) {
	r := newRig(t, small)
	s := r.get("/workflows/greet?selected=steps.0")
	s = s.post(save, "field.set", "text: Order #${{ trigger.body.id }}").is(refused, "put quotes around the whole value")
	s.post(save, "field.set", `text: "Order #${{ trigger.body.id }}"`).is(saved)
}

func TestAWorkflowInJSONIsEditedAsJSON(t *testing.T) {
	r := newRig(t, `{"name": "party", "steps": [{"id": "a", "set": "\ud83c\udf89"}]}`)
	s := r.get("/workflows/party?selected=steps.0")
	s.post(edit, "field.id", "b", "do", "add", "kind", "end").post(save).is(saved)
	if w := r.stored("party"); !json.Valid([]byte(w.Document)) || !strings.Contains(w.Document, "🎉") || w.Compiled.Steps[0].ID != "b" || len(w.Compiled.Steps) != 2 {
		t.Error(w.Document)
	}
}
