package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/tests/browser/browsertest"
)

const invitation = `
name: event-invitation
description: Invite each guest, wait for the registration, say thanks.
trigger: {webhook: {auth: none}}
steps:
  - id: guests
    loop:
      over: ${{ trigger.body.guests }}
      steps: [{id: invite, call: {workflow: send-mail, input: {to: "${{ item }}"}}}]
  - {id: registered, wait: {record: contact/42, when: record.registered == true, timeout: 10d}}
  - {id: thanks, call: {workflow: send-mail}}
`

// furnish gives a server workflows, and runs in each state. It returns the pages of some, by name.
func furnish(t *testing.T, server *browsertest.Server) map[string]string {
	provider, now := payments(t), time.Now().UTC()
	must(t, server.Service.Secrets.Set(t.Context(), "PAY_KEY", "wrong-key"))
	must(t, server.Service.Vars.Set(t.Context(), "SHOP_URL", "https://shop.example.com"))
	must(server.Service.Records.Patch(t.Context(), workflow.RecordKey{Type: "contact", ID: "42"}, map[string]any{"email": "ada@example.com", "registered": false}))
	server.Apply(charging("order", provider))
	server.Apply(charging("renewal", provider+"/down"))
	server.Apply(invitation)
	server.Apply(`{name: send-mail, steps: [{id: done, set: {sent: true}}]}`)
	server.Apply(`{name: daily-report, description: Sum up yesterday's orders., timezone: Europe/Berlin, trigger: {schedule: {cron: 0 7 * * *}}, steps: [{id: a, set: {}}],
  settings: {delayed_start: {name: Year end, window: {start: 2099-12-30, end: 2100-01-02}}}}`)
	server.Apply(fmt.Sprintf(`{name: sync-stock, description: Copy stock levels to the shop., trigger: {webhook: {auth: none}}, steps: [{id: a, set: {}}],
  settings: {delayed_start: {name: Stocktaking, window: {start: %q, end: %q, repeat: monthly}}}}`, now.Add(-time.Hour).Format(picker), now.Add(60*time.Hour).Format(picker)))
	run := func(name, body string, status engine.Status) string {
		id := hook(t, server.URL, name, body)
		awaitStatus(t, server.Service, id, status)
		return "/runs/" + id
	}
	failed := run("order", order, engine.Failed)
	must(t, server.Service.Secrets.Set(t.Context(), "PAY_KEY", "right-key"))
	for range 3 {
		run("order", order, engine.Succeeded)
		run("sync-stock", "{}", engine.Held)
	}
	return map[string]string{
		"run-ended": failed, "run-held": run("sync-stock", "{}", engine.Held), "run-suspended": run("renewal", order, engine.Suspended),
		"run-waiting": run("event-invitation", `{"guests": ["ada@example.com", "bo@example.com"]}`, engine.Waiting),
		"workflows":   "/workflows", "runs": "/runs", "workflow-runs": "/workflows/order/runs", "settings": "/workflows/sync-stock/settings",
		"records": "/records", "record": "/record?key=contact/42", "secrets": "/secrets", "vars": "/vars", "calendars": "/calendars",
	}
}

func TestEmptyPagesSayWhatToDoNext(t *testing.T) {
	b := browsertest.Start(t).SignIn(apitypes.Admin)
	for _, name := range []string{"workflows", "runs", "calendars", "records", "secrets", "vars"} {
		b.Go("/" + name)
		if b.Text(".empty p") == "" {
			t.Errorf("%s gives no advice", name)
		}
		b.Inspect("empty-" + name)
	}
}

func TestEveryPageIsAccessibleInLightAndDarkAndOnAPhone(t *testing.T) {
	server := browsertest.Start(t)
	pages, b := furnish(t, server), server.SignIn(apitypes.Admin)

	file := filepath.Join(t.TempDir(), "closures.ics")
	must(t, os.WriteFile(file, []byte(closure("20200812")), 0o600))
	b.Go("/new-calendar")
	b.Inspect("calendar-new")
	browsertest.Run(b, chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	b.Submit("", "Save")
	b.Until(`document.querySelector("textarea").value.includes("closures.ics")`)
	b.Inspect("calendar")

	b.Go("/tokens")
	b.Fill("[name=name]", "ada")
	b.Submit("", "Create")
	must(server.Service.Tokens.Authenticator("").Authenticate(t.Context(), b.Text("#new-token")))
	b.Inspect("tokens")

	b.Go("/workflows/sync-stock/settings")
	b.Submit("#state", "Disable")
	b.See("4 runs are held")
	b.Inspect("held-question")

	pages["audit"] = "/audit"
	for name, path := range pages {
		b.Go(path)
		b.Inspect(name)
	}
}

func TestAViewerIsOfferedNoChange(t *testing.T) {
	server := browsertest.Start(t)
	pages, b := furnish(t, server), server.SignIn(apitypes.Viewer)
	for name, path := range pages {
		b.Go(path)
		if b.Count(`main form[method=post] :is(button, input, select, textarea):enabled, main [data-opens], a[href*="/new-"], a[href$="/tokens"]`) > 0 {
			t.Errorf("%s offers a viewer a change", name)
		}
	}
	b.Go("/workflows/order/settings")
	b.Inspect("settings-viewer")
	if status := browsertest.Eval[int](b, `fetch("pause", {method: "POST"}).then(answer => answer.status)`); status != 403 {
		t.Errorf("a viewer's pause got %d", status)
	}
}
