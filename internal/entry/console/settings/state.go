package settings

import (
	"errors"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

// question is asked before a change that needs a choice for the held runs.
type question struct {
	title, button string
	// action is where the answer goes, below the workflow's path.
	action  []string
	answers []answer
}

type answer struct {
	choice       apitypes.Choice
	label, about string
}

var (
	runNow   = answer{apitypes.RunNow, "Run them now", "They all start at once."}
	runAtEnd = answer{apitypes.RunAtEnd, "Run them at the end", "Each starts at the time that it is already held until."}
	never    = answer{apitypes.Never, "Never run them", "They end as cancelled."}
)

var questions = map[string]question{
	"remove":  {"Remove the delayed start?", "Remove the delayed start", []string{"settings", "delay", "revert"}, []answer{runNow, runAtEnd, never}},
	"disable": {"Disable the workflow?", "Disable the workflow", []string{"disable"}, []answer{runNow, runAtEnd, never}},
	"unpause": {"Unpause the workflow?", "Unpause the workflow", []string{"unpause"}, []answer{
		{apitypes.RunNow, "Run them now", "Those that the pause has held start at once, unless the delayed start holds them on."},
		{apitypes.Never, "Never run them", "Those that the pause has held end as cancelled."},
	}},
}

func choice(r *page.Request) apitypes.Choice { return apitypes.Choice(r.Field("held")) }

// needsChoice leaves it to the service to say when a choice is needed: these changes are refused for nothing else.
func needsChoice(r *page.Request, err error) bool {
	return choice(r) == "" && errors.Is(err, refuse.ErrRefused)
}

func ask(r *page.Request, change string) error {
	return r.Redirect(page.URL(r.Context(), "workflows", r.PathValue("name"), "held", change), "")
}

func askAboutHeld(r *page.Request) error {
	q, known := questions[r.PathValue("change")]
	if !known {
		return problem.New(http.StatusNotFound, "there is no page at this address")
	}
	w, err := r.Workflow()
	if err != nil {
		return err
	}
	held, err := r.Service.Directory.HeldCount(r.Context(), w.Name)
	if err != nil {
		return err
	}
	return r.Render(questionPage(w, q, held))
}

func heldInWords(count int) string {
	switch count {
	case 0:
		return "No run is held"
	case 1:
		return "1 run is held"
	case apitypes.MaxCount:
		return page.Number(count) + " runs or more are held"
	}
	return page.Number(count) + " runs are held"
}

func changed(r *page.Request, notice string, err error) error {
	if err != nil {
		return err
	}
	return r.Redirect(settingsURL(r), notice)
}

func enable(r *page.Request) error {
	_, err := r.Service.Workflows.Enable(r.Context(), r.PathValue("name"))
	return changed(r, "The workflow is enabled.", err)
}

func disable(r *page.Request) error {
	_, err := r.Service.Workflows.Disable(r.Context(), r.PathValue("name"), choice(r))
	if needsChoice(r, err) {
		return ask(r, "disable")
	}
	return changed(r, "The workflow is disabled.", err)
}

func pause(r *page.Request) error {
	_, err := r.Service.Workflows.Pause(r.Context(), r.PathValue("name"))
	return changed(r, "The workflow is paused.", err)
}

func unpause(r *page.Request) error {
	_, err := r.Service.Workflows.Unpause(r.Context(), r.PathValue("name"), choice(r))
	if needsChoice(r, err) {
		return ask(r, "unpause")
	}
	return changed(r, "The workflow is no longer paused.", err)
}

func rotateToken(r *page.Request) error {
	_, err := r.Service.Workflows.RotateToken(r.Context(), r.PathValue("name"))
	return changed(r, "The webhook has a new URL, and the old one no longer works.", err)
}

func remove(r *page.Request) error {
	name := r.PathValue("name")
	if err := r.Service.Workflows.Delete(r.Context(), name, apitypes.DeleteOptions{CancelRuns: r.Field("cancel") != ""}); err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "workflows"), "Workflow "+name+" is deleted. Its runs stay in the history.")
}
