package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"bide/internal/apitypes"
	"bide/internal/tests/browser/browsertest"
)

// user is a browser on the canvas. Its methods wait until the draft has come back.
type user struct{ *browsertest.Browser }

func openCanvas(t *testing.T, role apitypes.Role, path string, sources ...string) (user, *browsertest.Server) {
	server := browsertest.Start(t)
	for _, source := range sources {
		server.Apply(source)
	}
	b := server.SignIn(role)
	b.Go(path)
	return user{b}, server
}

func (c user) settle() { c.Until(`!document.querySelector("#editor[aria-busy]")`) }

func (c user) fill(key, value string) {
	c.Fill(`[name="field.`+key+`"]`, value)
	c.settle()
}

func (c user) add(kind string) {
	c.Press("", "Add step")
	c.Press("", kind)
	c.settle()
}

func (c user) choose(path string) {
	c.Click(`#drawing .node[data-path="` + path + `"]`)
	c.Until(`document.querySelector("[name=selected]").value === %s`, path)
	c.settle()
}

func (c user) hasYAML(text string) {
	c.Until(`document.getElementById("source").value.includes(%s)`, text)
}

func (c user) shows(step, status string) {
	c.Until(`document.querySelector(%s).checkVisibility()`, `.trail [aria-label^="`+step+`: `+status+`"]`)
}

func (c user) runByHand(input string) {
	c.Press("", "Run by hand")
	c.Fill("[name=input]", input)
	c.Press("", "Run")
}

func (c user) warnsOnLeaving() bool {
	return browsertest.Eval[bool](c.Browser, `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
}

func TestBuildAWorkflowSaveItAndWatchItRun(t *testing.T) {
	c, server := openCanvas(t, apitypes.Admin, "/new-workflow")
	c.Inspect("canvas-new")
	c.fill("name", "built")
	c.Press("", "Add step")
	c.Inspect("canvas-palette")
	c.Press("", "Set")
	c.Until(`document.activeElement.name === "field.set"`)
	c.Keys("id: " + longID + " # long")
	c.hasYAML("id: " + longID + " # long")

	c.add("Branch")
	c.fill("branch.0.if", "steps.sett.output")
	c.See("did you mean set?")
	c.Inspect("canvas-problems")
	c.Press("", "Save")
	c.See("cannot be saved yet")
	c.fill("branch.0.if", "trigger.body.wait")
	c.Click(`[data-place="steps.1.branch.0.steps.0"]`)
	c.Press("", "Wait")
	c.settle()
	c.Fill("#variant", "5")
	c.fill("wait.event", "go")
	c.add("End")
	c.Click("#do-down")
	c.hasYAML("      - steps:\n          - id: end")

	c.Fill("#source", browsertest.Eval[string](c.Browser, `document.getElementById("source").value`)+"  - id: typed\n    set: 1\n")
	c.See("Set 1")
	if !c.warnsOnLeaving() {
		t.Error("leaving with unsaved changes does not warn")
	}
	c.Press("", "Save")
	c.See("Saved as version 1")
	if c.warnsOnLeaving() || !strings.Contains(must(server.Service.Directory.Workflow(t.Context(), "built")).Document, longID+" # long") {
		t.Error("the draft is not saved as it was")
	}

	c.runByHand(`{"wait": true}`)
	c.shows("wait", "waiting")
	c.shows("end", "skipped")
	if err := server.Service.Events.Send(t.Context(), apitypes.Event{Name: "go"}); err != nil {
		t.Fatal(err)
	}
	c.shows("typed", "succeeded")
	c.Inspect("canvas-ran")
	c.Until(`document.querySelector(".taken").getTotalLength() > 200`)
}

func TestALooseStepBlocksSavingUntilItIsConnected(t *testing.T) {
	c, server := openCanvas(t, apitypes.Admin, "/workflows/greet", small+"settings:\n  auto_connect: false\n")
	c.choose("steps.0")
	c.add("End")
	c.See("not connected")
	c.Inspect("canvas-loose")
	c.Press("", "Save")
	c.See("cannot be saved yet")
	c.Press("#panel", "Connect this step")
	c.Click("#do-move")
	c.hasYAML("wait: {event: go}\n  - id: end\n")

	c.add("Respond")
	c.Click(`[data-place="steps.0"]`)
	c.hasYAML("steps:\n  - id: respond\n")
	c.Press("", "Save")
	c.See("Saved as version 2")
	if steps := must(server.Service.Directory.Workflow(t.Context(), "greet")).Compiled.Steps; len(steps) != 4 {
		t.Errorf("it has %d steps", len(steps))
	}
	c.Go("/workflows/greet/versions")
	c.Inspect("versions")
}

func (c user) drag(from, to string) {
	middle := func(selector string) []float64 {
		return browsertest.Eval[[]float64](c.Browser, fmt.Sprintf(`(b => [b.x + b.width / 2, b.y + b.height / 2])(document.querySelector(%q).getBoundingClientRect())`, selector))
	}
	start, end, left := middle(from), middle(to), chromedp.ButtonLeft
	browsertest.Run(c.Browser, chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, start[0], start[1], left))
	browsertest.Run(c.Browser, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, end[0], end[1]+1, left))
	browsertest.Run(c.Browser, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, end[0], end[1], left))
}

func TestStepsMoveByDragAndByKeyboardAndUndoTakesThatBack(t *testing.T) {
	c, _ := openCanvas(t, apitypes.Admin, "/workflows/greet", small)
	c.drag(`.node[data-path="steps.1"]`, `[data-place="steps.0"]`)
	c.hasYAML("steps:\n  - id: pause")
	c.settle()

	c.Until(`(document.querySelector(".node[tabindex='0']").focus(), true)`)
	c.Keys(kb.ArrowDown)
	browsertest.Run(c.Browser, chromedp.KeyEvent(kb.ArrowUp, chromedp.KeyModifiers(kb.ModifierAlt)))
	c.hasYAML(small)
	c.settle()
	c.Keys(kb.Delete)
	c.Until(`document.querySelectorAll(".node").length === 2`)
	c.Press("", "Undo")
	c.hasYAML(small)
	c.settle()
	if c.warnsOnLeaving() {
		t.Error("the draft is as it was saved, but leaving warns")
	}
}

func TestARunIsDrawnOnItsOwnVersion(t *testing.T) {
	c, _ := openCanvas(t, apitypes.Admin, "/workflows/order", nested)
	c.Inspect("canvas-nested")
	c.choose("steps.1")
	c.Inspect("canvas-branch")
	c.Click("#do-remove")
	c.See("Unsaved changes")
	c.runByHand(`{"total": 20, "items": ["a", "b"]}`)
	c.shows("stock", "succeeded")
	c.shows("shipped", "waiting")
	c.Press("", "Fit")
	c.Inspect("canvas-live")
	c.Press("", "Back to the draft")
	c.Press("", "Undo")
	c.Until(`document.querySelector("#drawing .taken")`)
}

func TestAViewerSeesALargeCanvasAndCanChangeNothing(t *testing.T) {
	c, _ := openCanvas(t, apitypes.Viewer, "/workflows/large", large())
	c.choose("steps.155.branch.1.steps.0")
	c.Until(`document.querySelector("[name='field.id']").value === "call_25_7"`)
	if count := c.Count("[data-place], [data-do=save], #start, #editor :is(input:not([type=hidden]), textarea, select):not([readonly], :disabled)"); count > 0 {
		t.Errorf("%d controls can change something", count)
	}
	c.Inspect("canvas-large")
}

func TestLiveViewStopsAfter15IdleMinutesUntilARunByHand(t *testing.T) {
	c, _ := openCanvas(t, apitypes.Operator, "/workflows/greet", small)
	// The page gets a clock that the test moves, whose timers fire at once, and its polls are counted.
	c.Until(`(() => {
		const [start, later, clear, send] = [Date.now(), setTimeout, clearTimeout, fetch];
		Object.assign(window, {minutes: 0, polls: 0, timers: new Set(), fetch: (...a) => (polls++, send(...a))});
		window.setTimeout = (f) => {
			const id = later(() => (timers.delete(id), f()), 5);
			return timers.add(id), id;
		};
		window.clearTimeout = (id) => (timers.delete(id), clear(id));
		Date.now = () => start + minutes * 60000;
		return dispatchEvent(new Event("keydown"));
	})()`)
	pollsOn := func() {
		c.Until(`(polls = 0, true)`)
		c.Until(`polls > 2`)
	}
	c.Until(`minutes = 14.9`)
	pollsOn()

	c.Until(`Object.defineProperty(document, "hidden", {value: true, configurable: true})`)
	c.Until(`timers.size === 0`)
	c.Until(`delete document.hidden && document.dispatchEvent(new Event("visibilitychange"))`)
	pollsOn()

	c.Until(`minutes = 15`)
	c.See("stopped after 15 idle minutes")
	c.Until(`(polls = 0, true)`)
	c.choose("steps.0")
	c.Until(`document.dispatchEvent(new Event("visibilitychange"))`)
	c.Until(`timers.size === 0 && polls === 1`)

	c.runByHand("{}")
	c.shows("pause", "waiting")
	pollsOn()
	c.Until(`!document.body.innerText.includes("idle minutes")`)
}
