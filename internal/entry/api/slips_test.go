package api_test

import (
	"net/http"
	"strings"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
)

const slipped = "name: w\nsteps:\n  - {id: a, set: \"{{ trigger.body.id }}\"}\n"

// storeUnchecked stores the slipped workflow as text that no check has seen, under whatever source.
func (r *rig) storeUnchecked(source string) {
	r.t.Helper()
	w, _, err := workflow.Parse("", []byte(slipped))
	if err == nil {
		w.Source = source
		_, err = r.service.Workflows.Apply(r.t.Context(), w, apitypes.ApplyOptions{})
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

func (got reply) mentions(text string) reply {
	got.t.Helper()
	if !strings.Contains(got.body, text) {
		got.t.Errorf("%s: the answer lacks %q: %s", got.request, text, got.body)
	}
	return got
}

func TestASlipIsRefusedInNewTextButNotInWhatIsStored(t *testing.T) {
	r := newRig(t)
	r.storesNothing(func() {
		r.admin("PUT /api/workflows/w", slipped).is(http.StatusUnprocessableEntity).mentions(`"line":3`).mentions("write ${{ trigger.body.id }}")
	})

	r.storeUnchecked(slipped)
	r.await("runs/"+r.start("w", "{}"), "succeeded")
	r.admin("PUT /api/workflows/w", slipped).is(http.StatusOK).mentions(`"result":"unchanged"`).mentions("line 3: ")
	r.admin("PUT /api/workflows/w", slipped+"# changed\n").is(http.StatusUnprocessableEntity)

	r.admin("PATCH /api/workflows/w/settings", `{"retry": "15m"}`).is(http.StatusOK)
	r.admin("PATCH /api/workflows/w/settings", `{"notify": {"on_failure": [{"webhook": "https://x.test/${vars.PATH}"}]}}`).
		is(http.StatusUnprocessableEntity).mentions("write ${{ vars.PATH }}")
}

func TestTheSettingsOfADocumentInJSONAreChangedInPlace(t *testing.T) {
	r := newRig(t)
	r.admin("PUT /api/workflows/w", `{"name": "w", "steps": [{"id": "a", "set": {"text": "Done \ud83c\udf89"}}]}`).is(http.StatusCreated)
	r.admin("PATCH /api/workflows/w/settings", `{"retry": "15m"}`).is(http.StatusOK)
	const want = `{"name": "w", "steps": [{"id": "a", "set": {"text": "Done \ud83c\udf89"}}], "settings": {"retry":"15m"}}`
	if got := r.admin("GET /api/workflows/w", "").text("document"); got != want {
		t.Error(got)
	}
	r.await("runs/"+r.start("w", "{}"), "succeeded").mentions("Done 🎉")
}

func TestAStoredWorkflowThatDoesNotCompileIsShownReplacedAndDeleted(t *testing.T) {
	r := newRig(t)
	r.storeUnchecked("steps: [")
	r.admin("GET /api/workflows", "").is(http.StatusOK).mentions("does not compile")
	r.admin("GET /api/workflows/w", "").is(http.StatusOK).mentions(`"document":"steps: ["`)
	r.admin("GET /api/workflows/w/settings", "").is(http.StatusOK)
	r.admin("POST /api/workflows/w/runs", "{}").is(http.StatusConflict).mentions("does not compile")
	r.admin("PUT /api/workflows/w", "name: w\nsteps: [{id: a, set: 1}]").is(http.StatusOK)
	r.await("runs/"+r.start("w", "{}"), "succeeded")

	r.storeUnchecked("steps: [")
	r.admin("DELETE /api/workflows/w", "").is(http.StatusNoContent)
}
