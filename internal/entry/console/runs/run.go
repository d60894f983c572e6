package runs

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

func showRun(r *page.Request) error {
	run, err := r.Service.History.Run(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	allowed, err := r.Service.Runs.Allowed(r.Context(), run.ID)
	if err != nil {
		return err
	}
	if !r.Token.May(apitypes.Operator) {
		allowed.Actions, allowed.Refusals = nil, nil
	}
	return r.Render(runPage(newTimeline(run, r.Service.Now()), allowed))
}

// showItems shows a loop's items past those on the run's page.
func showItems(r *page.Request) error {
	run, err := r.Service.History.Run(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	path := r.PathValue("path")
	from, _ := strconv.Atoi(r.Field("from")) // without one, from the first
	step, err := r.Service.History.Step(r.Context(), run.ID, path, from)
	if err != nil {
		return err
	}
	t := newTimeline(run, r.Service.Now())
	return r.Render(itemsPage(t, row{Step: step, indices: path[len(step.ID):]}))
}

func showTrigger(r *page.Request) error {
	data, err := r.Service.History.Trigger(r.Context(), r.PathValue("id"))
	return sendJSON(r, data, err)
}

func showValue(r *page.Request) error {
	data, err := r.Service.History.Value(r.Context(), r.PathValue("id"), r.PathValue("path"), r.PathValue("field"))
	return sendJSON(r, data, err)
}

// sendJSON sends plain text, since a browser's JSON viewer rounds long numbers.
func sendJSON(r *page.Request, data []byte, err error) error {
	if err == nil {
		r.Send(http.StatusOK, "text/plain; charset=utf-8", []byte(page.Indent(data)))
	}
	return err
}

func backToRun(r *page.Request, notice string, err error) error {
	if err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "runs", r.PathValue("id")), notice)
}

func cancel(r *page.Request) error {
	return backToRun(r, "The run is cancelled.", r.Service.Runs.Cancel(r.Context(), r.PathValue("id")))
}

func release(r *page.Request) error {
	return backToRun(r, "The run is released.", r.Service.Runs.Release(r.Context(), r.PathValue("id")))
}

func forced(r *page.Request) bool { return r.Field("force") == "true" }

func rerun(r *page.Request) error {
	id := r.PathValue("id")
	options := apitypes.RerunOptions{NewInput: r.Field("data") == "new", Force: forced(r)}
	admitted, err := startAgain(r, id, options)
	switch {
	case err == nil:
		return r.Redirect(page.URL(r.Context(), "runs", admitted.Run), "This is the new run.")
	case options.NewInput:
		p := r.Explain(err)
		allowed, _ := r.Service.Runs.Allowed(r.Context(), id) // what was typed is given back even if this fails too
		return r.RenderStatus(p.Status, rerunPage(id, r.Text("input"), allowed.Superseded, p))
	}
	return err
}

func startAgain(r *page.Request, id string, options apitypes.RerunOptions) (apitypes.Admitted, error) {
	if options.NewInput {
		input, err := value.Decode([]byte(r.Text("input")))
		if err != nil {
			return apitypes.Admitted{}, problem.BadRequest("the new input must be JSON: %v", err)
		}
		options.Input = input
	}
	return r.Service.Runs.Rerun(r.Context(), id, options)
}

// inputOf returns the trigger's body, event or record as it is logged, for editing.
func inputOf(run apitypes.Run) string {
	var trigger map[string]json.RawMessage
	_ = json.Unmarshal(run.Trigger, &trigger) // fails if the trigger is not shown, and the form then starts empty
	return page.Indent(trigger[apitypes.InputField(trigger)])
}

// reasonOf returns the run's reason, or for a run without one a sentence that says how it stands.
func reasonOf(run apitypes.Run) string {
	switch {
	case run.Reason != "":
		return run.Reason
	case run.Status == engine.Succeeded:
		return "The run succeeded in " + took(run)
	case run.Status == engine.Queued:
		return "The run is about to start"
	}
	return "The run is at work"
}

// refreshSeconds is how often a run's page looks for news, and zero if none will come.
func refreshSeconds(run apitypes.Run) int {
	switch {
	case run.Status.Ended() && run.RestartAt.IsZero():
		return 0
	case run.Status == engine.Running || run.Status == engine.Queued && run.Reason == "":
		return 1
	}
	return 5
}

// childrenOf returns the call steps that have started a run.
func childrenOf(steps []apitypes.Step) (calls []apitypes.Step) {
	for _, step := range steps {
		if step.Child != "" {
			calls = append(calls, step)
		}
		calls = append(calls, childrenOf(step.Steps)...)
	}
	return calls
}

func offers(allowed apitypes.Allowed, action apitypes.Action) bool {
	return slices.Contains(allowed.Actions, action)
}
