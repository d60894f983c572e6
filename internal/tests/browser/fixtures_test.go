package browser_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/core/engine"
	"bide/internal/service"
	"bide/internal/tests/samples"
)

const longID = "12345678901234567890123"

const settingsPath = "/workflows/order/settings"

const plain = "name: order # keep me\ntrigger: {schedule: {cron: 0 9 * * *}}\nsteps: [{id: a, set: {}}]\n"

const small = samples.Small

const nested = samples.Nested

// large has as many steps as a workflow may, most of them requests with expressions.
func large() string {
	var text strings.Builder
	text.WriteString("name: large\nsteps:\n")
	request := func(indent string, group, n int) {
		lines := "# Request %[2]d.\n- id: call_%[1]d_%[2]d\n  http:\n    url: https://example.com/%[1]d/%[2]d/${{ trigger.body.id }}\n    json: {total: \"${{ trigger.body.total }}\"}"
		text.WriteString(indent + strings.ReplaceAll(fmt.Sprintf(lines, group, n), "\n", "\n"+indent) + "\n")
	}
	for group := range 50 {
		for n := range 5 {
			request("  ", group, n)
		}
		fmt.Fprintf(&text, "  - id: route_%d\n    branch:\n", group)
		for n := 5; n < 9; n += 2 {
			fmt.Fprintf(&text, "      - if: trigger.body.total > %d\n        steps:\n", n)
			request("          ", group, n)
			request("          ", group, n+1)
		}
	}
	return text.String()
}

func closure(day string) string {
	return "\ufeffBEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:" + day + "\r\nRRULE:FREQ=YEARLY\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func awaitStatus(t *testing.T, svc *service.Service, id string, want engine.Status) {
	t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for must(svc.History.Run(t.Context(), id)).Status != want {
		if time.Now().After(deadline) {
			t.Fatalf("run %s never became %s", id, want)
		}
		time.Sleep(5 * time.Millisecond)
	}
}
