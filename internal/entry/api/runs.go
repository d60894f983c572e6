package api

import (
	"context"
	"encoding/json"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

func (s *server) runRoutes() {
	handle(s, route{apitypes.Operator, "POST /api/workflows/{name}/runs", "start-run", "Run a workflow by hand"}, s.start, http.StatusAccepted, http.StatusOK)
	handle(s, route{apitypes.Viewer, "GET /api/runs", "list-runs", "List runs, newest first and without their steps"}, s.listRuns)
	handle(s, route{apitypes.Viewer, "GET /api/runs/{id}", "get-run", "Get a run with its steps"}, s.getRun)
	handle(s, route{apitypes.Viewer, "GET /api/runs/{id}/trigger", "get-trigger", "Get a run's trigger data, whatever its size"}, s.getTrigger)
	handle(s, route{apitypes.Viewer, "GET /api/runs/{id}/steps/{path}", "get-step", "Get one step of a run"}, s.getStep)
	handle(s, route{apitypes.Viewer, "GET /api/runs/{id}/steps/{path}/{field}", "get-step-value", "Get a step's input, output or error, whatever its size"}, s.getStepValue)
	handle(s, route{apitypes.Operator, "POST /api/runs/{id}/cancel", "cancel-run", "Cancel a live run"}, s.cancel)
	handle(s, route{apitypes.Operator, "POST /api/runs/{id}/rerun", "rerun-run", "Make a new run from an ended one, and answer the new one"}, s.rerun)
	handle(s, route{apitypes.Operator, "POST /api/runs/{id}/resume", "resume-run", "Go on with a run that failed or timed out"}, s.resume)
	handle(s, route{apitypes.Operator, "POST /api/runs/{id}/release", "release-run", "Let a held run start now"}, s.release)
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

func (s *server) start(ctx context.Context, in *struct {
	Named
	Key string `header:"Idempotency-Key" doc:"Makes a repeated request answer the first one's run."`
	jsonBody[runInput]
}) (*startOutput, error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	admitted, err := s.service.Manual.Start(ctx, in.Name, body.Input.value, in.Key)
	if admitted.Run == "" {
		return &startOutput{Status: http.StatusOK}, err
	}
	return &startOutput{http.StatusAccepted, started{&admitted.Run}}, err
}

func (s *server) listRuns(ctx context.Context, in *struct {
	filterQuery
	Paging
}) (*answer[apitypes.List[apitypes.Run]], error) {
	filter, err := in.texts.filter()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.History.Runs(ctx, filter, in.After, in.Limit))
}

func (s *server) getRun(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return answerWith(s.service.History.Run(ctx, in.ID))
}

func (s *server) getTrigger(ctx context.Context, in *Identified) (*answer[json.RawMessage], error) {
	return answerWith[json.RawMessage](s.service.History.Trigger(ctx, in.ID))
}

// StepPath names one step of a run.
type StepPath struct {
	Identified
	Path string `path:"path" doc:"The step's id, and the index in each loop around it: send.3"`
}

func (s *server) getStep(ctx context.Context, in *struct {
	StepPath
	From int `query:"from" minimum:"0" doc:"The first item to show of a loop."`
}) (*answer[apitypes.Step], error) {
	return answerWith(s.service.History.Step(ctx, in.ID, in.Path, in.From))
}

func (s *server) getStepValue(ctx context.Context, in *struct {
	StepPath
	Field string `path:"field" enum:"input,output,error"`
}) (*answer[json.RawMessage], error) {
	return answerWith[json.RawMessage](s.service.History.Value(ctx, in.ID, in.Path, in.Field))
}

// runAfter answers the run that an action has left, unless that failed.
func (s *server) runAfter(ctx context.Context, id string, err error) (*answer[apitypes.Run], error) {
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.History.Run(ctx, id))
}

func (s *server) cancel(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return s.runAfter(ctx, in.ID, s.service.Runs.Cancel(ctx, in.ID))
}

func (s *server) release(ctx context.Context, in *Identified) (*answer[apitypes.Run], error) {
	return s.runAfter(ctx, in.ID, s.service.Runs.Release(ctx, in.ID))
}

type repetition struct {
	Input userJSON `json:"input,omitempty" doc:"Takes the place of what the trigger gave: trigger.body, trigger.event or trigger.record."`
	Force bool     `json:"force,omitempty" doc:"Rerun a failed run although it has a successor."`
}

func (repetition) shape() string { return `{"input": {"id": 7}}` }

func (s *server) rerun(ctx context.Context, in *struct {
	Identified
	jsonBody[repetition]
}) (*answer[apitypes.Run], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	admitted, err := s.service.Runs.Rerun(ctx, in.ID, apitypes.RerunOptions{Input: body.Input.value, NewInput: body.Input.given, Force: body.Force})
	return s.runAfter(ctx, admitted.Run, err)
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

func (s *server) resume(ctx context.Context, in *struct {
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
	return s.runAfter(ctx, in.ID, s.service.Runs.Resume(ctx, in.ID, apitypes.ResumeOptions{Current: current, Rename: rename, Force: body.Force}))
}
