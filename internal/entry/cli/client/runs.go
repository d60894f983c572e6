package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"bide/internal/apitypes"
)

// Runs is the part of the API for single runs and lists of runs.
type Runs struct{ client *Client }

// List lists runs, newest first.
func (api Runs) List(filter apitypes.RunFilter) Pages[apitypes.Run] {
	r := to(http.MethodGet, "runs")
	for _, field := range apitypes.FilterFields {
		for _, text := range field.Write(filter) {
			r.query.Add(field.Name, text)
		}
	}
	return pages[apitypes.Run](api.client, r)
}

// Start runs a workflow by hand. The id is empty if the workflow's `if` is false.
func (api Runs) Start(ctx context.Context, name string, input any) (id string, err error) {
	started, err := call[struct{ Run string }](ctx, api.client, to(http.MethodPost, "workflows", name, "runs").sending(map[string]any{"input": input}))
	return started.Run, err
}

// Get returns a run with its steps.
func (api Runs) Get(ctx context.Context, id string) (apitypes.Run, error) {
	return call[apitypes.Run](ctx, api.client, to(http.MethodGet, "runs", id))
}

// Trigger returns a run's trigger data, whatever its size.
func (api Runs) Trigger(ctx context.Context, id string) ([]byte, error) {
	return call[json.RawMessage](ctx, api.client, to(http.MethodGet, "runs", id, "trigger"))
}

// Step returns one step, and if it is a loop its items from the given one on.
func (api Runs) Step(ctx context.Context, id, path string, from int) (apitypes.Step, error) {
	return call[apitypes.Step](ctx, api.client, to(http.MethodGet, "runs", id, "steps", path).with("from", strconv.Itoa(from)))
}

// Value returns a step's input, output or error, whatever its size.
func (api Runs) Value(ctx context.Context, id, path, field string) ([]byte, error) {
	return call[json.RawMessage](ctx, api.client, to(http.MethodGet, "runs", id, "steps", path, field))
}

// Rename gives the new id of each step that the current version lacks, or "" for one that is gone.
type Rename map[string]string

// MarshalJSON writes null for a step that is gone.
func (r Rename) MarshalJSON() ([]byte, error) {
	ids := make(map[string]*string, len(r))
	for from, to := range r {
		ids[from] = nil
		if to != "" {
			ids[from] = &to
		}
	}
	return json.Marshal(ids)
}

// ActionOptions is what some actions take.
type ActionOptions struct {
	// Input, unless nil, takes the place of a rerun's body, event or record.
	Input *any `json:"input,omitempty"`
	// Version is "current" for a resume on the workflow's current version.
	Version string `json:"version,omitempty"`
	Rename  Rename `json:"rename,omitempty"`
	// Force retries a run although it has a successor.
	Force bool `json:"force,omitempty"`
}

// Act cancels, reruns, resumes or releases a run. It returns the run, which after a rerun is the new one.
func (api Runs) Act(ctx context.Context, action apitypes.Action, id string, o ActionOptions) (apitypes.Run, error) {
	return call[apitypes.Run](ctx, api.client, to(http.MethodPost, "runs", id, string(action)).sending(o))
}
