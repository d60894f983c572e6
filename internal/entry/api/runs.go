package api

import (
	"context"
	"encoding/json"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/service/control"
	"bide/internal/service/query"
	"bide/internal/service/trigger"
)

// runRoutes starts, shows and acts on single runs.
type runRoutes struct {
	manual  trigger.Manual
	runs    control.Runs
	history *query.History
}

func (h runRoutes) register(r *router) {
	handle(r, route{apitypes.Operator, "POST /api/workflows/{name}/runs", "start-run", "Run a workflow by hand"}, h.start, http.StatusAccepted, http.StatusOK)
	handle(r, route{apitypes.Viewer, "GET /api/runs", "list-runs", "List runs, newest first and without their steps"}, h.listRuns)
	handle(r, route{apitypes.Viewer, "GET /api/runs/{id}", "get-run", "Get a run with its steps"}, h.getRun)
	handle(r, route{apitypes.Viewer, "GET /api/runs/{id}/trigger", "get-trigger", "Get a run's trigger data, whatever its size"}, h.getTrigger)
	handle(r, route{apitypes.Viewer, "GET /api/runs/{id}/steps/{path}", "get-step", "Get one step of a run"}, h.getStep)
	handle(r, route{apitypes.Viewer, "GET /api/runs/{id}/steps/{path}/{field}", "get-step-value", "Get a step's input, output or error, whatever its size"}, h.getStepValue)
	handle(r, route{apitypes.Operator, "POST /api/runs/{id}/cancel", "cancel-run", "Cancel a live run"}, h.cancel)
	handle(r, route{apitypes.Operator, "POST /api/runs/{id}/rerun", "rerun-run", "Make a new run from an ended one, and answer the new one"}, h.rerun)
	handle(r, route{apitypes.Operator, "POST /api/runs/{id}/resume", "resume-run", "Go on with a run that failed or timed out"}, h.resume)
	handle(r, route{apitypes.Operator, "POST /api/runs/{id}/release", "release-run", "Let a held run start now"}, h.release)
}

type runInput struct {
	Input userJSON `json:"input,omitempty" doc:"Becomes trigger.body."`
}

func (runInput) shape() string { return `{"input": {"id": 7}}` }

type started struct {
	Run *string `json:"run" doc:"The run's id, or null if the workflow's if is false."`
}

type startOutput struct {
	Status int
	Body   started
}

func (h runRoutes) start(ctx context.Context, in *struct {
	Named
	Key string `header:"Idempotency-Key" doc:"Makes a repeated request answer the first one's run."`
	jsonBody[runInput]
}) (*startOutput, error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	admitted, err := h.manual.Start(ctx, in.Name, body.Input.value, in.Key)
	if err != nil {
		return nil, err
	}
	if admitted.Run == "" {
		return &startOutput{Status: http.StatusOK}, nil
	}
	return &startOutput{Status: http.StatusAccepted, Body: started{Run: &admitted.Run}}, nil
}

func (h runRoutes) listRuns(ctx context.Context, in *struct {
	filterQuery
	Paging
}) (*answer[apitypes.List[apitypes.Run]], error) {
	filter, err := in.texts.filter()
	if err != nil {
		return nil, err
	}
	return answerWith(h.history.Runs(ctx, filter, in.After, in.Limit))
}

func (h runRoutes) getRun(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return answerWith(h.history.Run(ctx, in.ID))
}

func (h runRoutes) getTrigger(ctx context.Context, in *Identified) (*answer[json.RawMessage], error) {
	return answerWith[json.RawMessage](h.history.Trigger(ctx, in.ID))
}

// StepPath names one step of a run.
type StepPath struct {
	Identified
	Path string `path:"path" doc:"The step's id, and the index in each loop around it: send.3"`
}

func (h runRoutes) getStep(ctx context.Context, in *struct {
	StepPath
	From int `query:"from" minimum:"0" doc:"The first item to show of a loop."`
}) (*answer[apitypes.Step], error) {
	return answerWith(h.history.Step(ctx, in.ID, in.Path, in.From))
}

func (h runRoutes) getStepValue(ctx context.Context, in *struct {
	StepPath
	Field string `path:"field" enum:"input,output,error"`
}) (*answer[json.RawMessage], error) {
	return answerWith[json.RawMessage](h.history.Value(ctx, in.ID, in.Path, in.Field))
}

// runAfter answers with the run as it is after an action, or with the action's error.
func (h runRoutes) runAfter(ctx context.Context, id string, err error) (*answer[apitypes.Run], error) {
	if err != nil {
		return nil, err
	}
	return answerWith(h.history.Run(ctx, id))
}

func (h runRoutes) cancel(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return h.runAfter(ctx, in.ID, h.runs.Cancel(ctx, in.ID))
}

func (h runRoutes) release(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return h.runAfter(ctx, in.ID, h.runs.Release(ctx, in.ID))
}

type repetition struct {
	Input userJSON `json:"input,omitempty" doc:"Takes the place of what the trigger gave: trigger.body, trigger.event or trigger.record."`
	Force bool     `json:"force,omitempty" doc:"Rerun a failed run although it has a successor."`
}

func (repetition) shape() string { return `{"input": {"id": 7}}` }

func (h runRoutes) rerun(ctx context.Context, in *struct {
	Identified
	jsonBody[repetition]
}) (*answer[apitypes.Run], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	admitted, err := h.runs.Rerun(ctx, in.ID, apitypes.RerunOptions{Input: body.Input.value, NewInput: body.Input.given, Force: body.Force})
	return h.runAfter(ctx, admitted.Run, err)
}

type resumption struct {
	Version string  `json:"version,omitempty" enum:"own,current" doc:"The version of the workflow to go on with. The default is the run's own."`
	Rename  renames `json:"rename,omitempty"`
	Force   bool    `json:"force,omitempty" doc:"Resume a run although it has a successor."`
}

func (resumption) shape() string {
	return `{"version": "current", "rename": {"charge": "take_payment"}}`
}

func onCurrent(version string) (bool, error) {
	switch keyword[string](version) {
	case "", "own":
		return false, nil
	case "current":
		return true, nil
	}
	return false, problem.BadRequest("version is %.40q, but it must be own or current", version)
}

func (h runRoutes) resume(ctx context.Context, in *struct {
	Identified
	jsonBody[resumption]
}) (*answer[apitypes.Run], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	current, err := onCurrent(body.Version)
	if err != nil {
		return nil, err
	}
	rename, err := body.Rename.read()
	if err != nil {
		return nil, err
	}
	return h.runAfter(ctx, in.ID, h.runs.Resume(ctx, in.ID, apitypes.ResumeOptions{Current: current, Rename: rename, Force: body.Force}))
}
