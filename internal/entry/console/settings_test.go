package console_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
)

const settingsPath = "/workflows/order/settings"

var sectionIDs = []string{"delay", "failures", "recovery", "limits", "logs", "flow", "notify", "canvas"}

const plain = "name: order # keep me\ntrigger: {schedule: {cron: 0 9 * * *}}\nsteps: [{id: a, set: {}}]\n"

const everySetting = plain + `settings:
  on_task_failure: stop
  retry: {count: 4, interval: 2 minutes}
  manual_retry: 3d
  resume: false
  restart: 2
  max_runtime: PT10M
  max_wait: 2d
  expire_waiting_after: 1w
  logs: on-error
  retention: 30d
  live_view: true
  auto_connect: false
  notify:
    on_failure: [{email: ops@example.com}, {slack: "${{ secrets.HOOK }}"}]
    on_success: [{webhook: "https://example.com/done"}]
  delayed_start:
    name: "2100"
    description: "Two\nlines"
    buffer: none
    window: {start: "2100-10-31T02:30:00+01:00", end: 2100-11-02 08:00:30, timezone: europe/berlin, repeat: yearly}
  concurrency: {limit: 2, on_limit: skip, key: trigger.scheduled_at}
  throttle: {limit: 5, per: 1h}
  debounce: {for: 10s}
`

func attribute(n *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}

// fieldsOf returns what a browser would send for the untouched form with that id.
func fieldsOf(n *html.Node, id string, inside bool) (fields []string) {
	own, _ := attribute(n, "id")
	name, named := attribute(n, "name")
	text, _ := attribute(n, "value")
	kind, _ := attribute(n, "type")
	_, checked := attribute(n, "checked")
	if _, disabled := attribute(n, "disabled"); disabled || (kind == "radio" || kind == "checkbox") && !checked {
		return nil
	}
	for child := range n.ChildNodes() {
		if _, selected := attribute(child, "selected"); child.Data == "option" && (selected || child == n.FirstChild) {
			text, _ = attribute(child, "value")
		}
		fields = append(fields, fieldsOf(child, id, inside || own == id)...)
	}
	if inside && named {
		fields = append(fields, name, strings.ReplaceAll(text, "\n", ""))
	}
	return fields
}

func (v *visitor) section(id string) []string {
	return fieldsOf(must(html.Parse(v.get(settingsPath).is(http.StatusOK).Body)), id, false)
}

func TestApplyingAnUntouchedSectionMakesNoVersion(t *testing.T) {
	for _, source := range []string{
		plain,
		everySetting,
		plain + "settings: {retry: 2h, logs: never, delayed_start: {name: Undo, always: 120 minutes}}",
		plain + "settings: {retry: never, restart: true, manual_retry: never, delayed_start: {name: Office, calendar: missing}}",
	} {
		r := newRig(t, "")
		r.apply(source)
		admin := r.as(apitypes.Admin)
		for _, id := range sectionIDs {
			if next := admin.post(settingsPath+"/"+id, admin.section(id)...).next(); !strings.Contains(next, "was=unchanged") {
				t.Errorf("section %s changed the document to\n%s", id, must(r.service.Directory.Workflow(t.Context(), "order")).Document)
			}
		}
	}
}

func TestTheSectionsSetAndRevertEverySetting(t *testing.T) {
	model, r := newRig(t, ""), newRig(t, "")
	model.apply(everySetting)
	r.apply(plain)
	from, admin := model.as(apitypes.Admin), r.as(apitypes.Admin)
	for _, id := range sectionIDs {
		admin.post(settingsPath+"/"+id, append([]string{"version", ""}, from.section(id)...)...).next()
		if want, got := from.section(id)[2:], admin.section(id)[2:]; !slices.Equal(got, want) {
			t.Errorf("section %s is\n%q, not\n%q", id, got, want)
		}
	}
	for _, key := range workflow.SettingKeys {
		if !strings.Contains(must(r.service.Directory.Workflow(t.Context(), "order")).Document, key+":") {
			t.Errorf("no section sets %s", key)
		}
	}
	for _, id := range sectionIDs {
		admin.post(settingsPath + "/" + id + "/revert").next()
	}
	if got := must(r.service.Directory.Workflow(t.Context(), "order")).Document; got != plain {
		t.Errorf("the document is\n%s", got)
	}
}

func TestARefusedSettingIsShownWithWhatWasTyped(t *testing.T) {
	r := newRig(t, "")
	r.apply(plain)
	admin := r.as(apitypes.Admin)
	admin.post(settingsPath+"/limits", "max_wait", "26 days").is(http.StatusUnprocessableEntity, "25d", `value="26 days"`).lacks("Line ")
	admin.post(settingsPath+"/limits", "version", "1", "max_wait", "2d").next()
	admin.post(settingsPath+"/limits", "version", "1", "max_wait", "3d").is(http.StatusConflict, "has changed since")
}
