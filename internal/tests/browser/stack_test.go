package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/infra/emulator"
	"bide/internal/tests/browser/browsertest"
)

// The REST API is the one whose URL has a stage.
func TestTheConsoleWorksOnTheEmulatedStack(t *testing.T) {
	stack := must(emulator.StartStack(emulator.Options{Parameters: map[string]string{"ApiType": "rest"}}))
	t.Cleanup(stack.Close)
	source := `{name: order, trigger: {webhook: {auth: none}}, steps: [{id: note, set: {id: "${{ trigger.body.id }}"}}]}`
	request := must(http.NewRequest(http.MethodPut, stack.URL+"/api/workflows/order", strings.NewReader(source)))
	request.Header.Set("Authorization", "Bearer "+stack.Token)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()

	b := browsertest.Open(t, stack.URL)
	b.SignIn(stack.Token)
	b.Submit("main", "order")
	b.Submit("main", "Settings")
	b.Press("#delay", "Always")
	b.Fill(`[name="delayed_start.name"]`, "Cooling off")
	b.Submit("#delay", "Apply")
	b.See("Applied.")

	b.Go("/runs/" + hook(t, stack.URL, "order", order))
	b.See("Held by Cooling off")
	b.Press("#actions", "Release")
	b.Submit("", "Release")
	b.See("The run succeeded")
	b.Press("#step-note", "note")
	b.See(longID)
	b.Inspect("stack-run")
}
