package browser_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/tests/browser/browsertest"
)

// hook posts to a webhook without auth, and returns its run.
func hook(t *testing.T, baseURL, name, body string) string {
	t.Helper()
	answer, err := http.Post(baseURL+"/hooks/"+name, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	var accepted struct{ Run string }
	if err := json.NewDecoder(answer.Body).Decode(&accepted); err != nil || accepted.Run == "" {
		t.Fatalf("the webhook answered %s: %v", answer.Status, err)
	}
	return accepted.Run
}

// payments is a provider that is down under /down, and elsewhere takes only the right key.
func payments(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/down":
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Header.Get("Authorization") != "Bearer right-key":
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, `{"error": "<b>unknown</b> key"}`)
		default:
			_, _ = io.WriteString(w, `{"charge": "ch_1"}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func charging(name, url string) string {
	return fmt.Sprintf(`
name: %s
description: Charge the card, then confirm the order.
timezone: Europe/Berlin
trigger: {webhook: {auth: none}}
steps:
  - {id: price, set: {order: "${{ trigger.body.id }}", cents: 4900}}
  - id: charge
    http:
      url: %s
      headers: {Authorization: "Bearer ${{ secrets.PAY_KEY }}"}
      json: {order: "${{ steps.price.output.order }}", cents: "${{ steps.price.output.cents }}"}
  - {id: confirm, set: {charge: "${{ steps.charge.output.body.charge }}"}}
`, name, url)
}

const order = `{"id": ` + longID + `}`

func TestAFailureIsReadFixedAndResumed(t *testing.T) {
	server := browsertest.Start(t)
	server.Apply(charging("order", payments(t)))
	b := server.SignIn(apitypes.Admin)
	setKey := func(key string) {
		b.Submit("", "Secrets")
		b.Fill("[name=name]", "PAY_KEY")
		b.Fill("[name=value]", key)
		b.Submit("", "Save")
		b.See("PAY_KEY is saved")
	}
	setKey("wrong-key")
	run := hook(t, server.URL, "order", order)
	awaitStatus(t, server.Service, run, engine.Failed)

	b.Go("/workflows/order/runs?status=failed")
	b.Click("tbody a")
	b.See("<b>unknown</b> key")
	if shown := b.Text("#step-charge"); !strings.Contains(shown, longID) || strings.Contains(shown, "wrong-key") {
		t.Errorf("the step shows\n%s", shown)
	}
	b.Inspect("run-failed")
	b.Press("#actions", "Rerun")
	b.Press("", "New input")
	b.Inspect("run-rerun")
	b.Keys(kb.Escape)

	setKey("right-key\n")
	b.Go("/runs/" + run)
	b.Until(`(document.querySelector("#actions button").focus(), true)`)
	b.Keys(kb.Enter)
	b.See("Resume this run?")
	b.Keys(kb.Tab + kb.Enter)
	b.See("The run succeeded")
}

const picker = "2006-01-02T15:04"

func TestAWindowHoldsARunAndIsRemovedWithEachChoice(t *testing.T) {
	server := browsertest.Start(t)
	server.Apply(`{name: order, trigger: {webhook: {auth: none}}, steps: [{id: a, set: {}}]}`)
	b := server.SignIn(apitypes.Admin)
	for answer, status := range map[string]engine.Status{"Run them now": engine.Succeeded, "Never run them": engine.Cancelled, "Run them at the end": engine.Held} {
		now := time.Now().In(must(time.LoadLocation("Asia/Tokyo")))
		b.Go(settingsPath)
		b.Press("#delay", "During a window")
		b.Fill(`[name="delayed_start.name"]`, "Stocktaking")
		b.Fill(`[name="delayed_start.window.timezone"]`, "Asia/Tokyo")
		b.Fill(`[name="delayed_start.window.repeat"]`, "monthly")
		b.Fill(`[name="delayed_start.window.start"]`, now.Add(-time.Hour).Format(picker))
		b.Fill(`[name="delayed_start.window.end"]`, now.Add(30*time.Hour).Format(picker))
		b.See("Days in Asia/Tokyo")
		b.Submit("#delay", "Apply")
		b.See("Active until")

		run := hook(t, server.URL, "order", "{}")
		b.Go("/runs/" + run)
		b.See("Held by Stocktaking until")
		b.Go(settingsPath)
		if editable := b.Count(`#delay :is(input, select):enabled:not([type=hidden], .for-always *)`); editable != 1 {
			t.Errorf("%d fields can be edited while the window is active", editable)
		}
		b.Fill(`[name="delayed_start.window.end"]`, now.Add(50*time.Hour).Format(picker))
		b.Submit("#delay", "Apply")
		b.See("Applied.")

		b.Submit("#delay", "Revert to defaults")
		b.See("1 run is held")
		b.Press("", answer)
		b.Submit("", "Remove the delayed start")
		b.See("There is none, so runs start at once")
		awaitStatus(t, server.Service, run, status)
		if status == engine.Held {
			b.Go("/runs/" + run)
			b.Press("#actions", "Release")
			b.Submit("", "Release")
			b.See("The run succeeded")
		}
	}
}

func TestASectionIsAppliedAndReverted(t *testing.T) {
	server := browsertest.Start(t)
	server.Apply(plain)
	b := server.SignIn(apitypes.Admin)
	document := func() string { return must(server.Service.Directory.Workflow(t.Context(), "order")).Document }
	b.Go(settingsPath)
	b.Press("#failures", "A fixed number of times")
	b.Fill(`[name="retry.interval"]`, "2h")
	b.Submit("#failures", "Apply")
	b.See("between 1m and 60m")
	b.Fill(`[name="retry.interval"]`, "5m")
	b.Submit("#failures", "Apply")

	b.Fill(`[name="notify.on_failure.address"]`, "ops@example.com")
	b.Fill(`.recipient + .recipient [name="notify.on_failure.address"]`, "lead@example.com")
	b.Submit("#notify", "Apply")
	b.Press("#logs", "Never")
	b.Submit("#logs", "Apply")
	b.See("Not possible while the log level is never")
	if b.Count("[name=resume]:enabled, [name=restart]:enabled") > 0 {
		t.Error("resume or restart can be set with logs: never")
	}
	for _, want := range []string{"interval: 5m", "logs: never", "ops@example.com", "lead@example.com", "# keep me"} {
		if !strings.Contains(document(), want) {
			t.Errorf("the document lacks %q:\n%s", want, document())
		}
	}
	for _, section := range []string{"#failures", "#logs", "#notify"} {
		b.Submit(section, "Revert to defaults")
		b.See("Back at the defaults.")
	}
	if document() != plain {
		t.Errorf("the document is\n%s", document())
	}
}

func TestABulkActionIsCountedAndThenShowsItsProgress(t *testing.T) {
	server := browsertest.Start(t)
	server.Apply(plain)
	server.Apply(`{name: held, trigger: {webhook: {auth: none}}, steps: [{id: a, set: {}}], settings: {delayed_start: {name: Undo, always: 1h}}}`)
	for range 6 {
		hook(t, server.URL, "held", "{}")
	}
	b := server.SignIn(apitypes.Operator)
	b.Go("/runs")
	b.Fill("[name=status]", "held")
	b.Submit("", "Filter")
	if offered := strings.Fields(b.Text(".bulk")); strings.Join(offered[len(offered)-3:], " ") != "match: Release… Cancel…" {
		t.Errorf("held runs are offered %q", offered)
	}
	b.Submit("", "Release")
	b.See("6 runs will be released")
	b.Inspect("bulk-count")
	b.Fill("[name=rate]", "3")
	b.Submit("", "Release 6 runs")
	b.See("Done: 6 of 6 runs released")
	b.Inspect("bulk-done")
}
