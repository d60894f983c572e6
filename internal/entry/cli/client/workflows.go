package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
)

// ApplyOptions says how a document from a file is to be stored.
type ApplyOptions struct {
	Held          apitypes.Choice
	DryRun, Force bool
}

// Workflows is the part of the API for workflows, their versions and their settings.
type Workflows struct{ client *Client }

// Apply stores a workflow, unless it was edited elsewhere since it was last applied.
func (api Workflows) Apply(ctx context.Context, w *workflow.Workflow, o ApplyOptions) (apitypes.Applied, error) {
	r := to(http.MethodPut, "workflows", w.Name).sending([]byte(w.Source))
	r = r.with("apply", "true").with("held", string(o.Held)).withFlag("dry_run", o.DryRun).withFlag("force", o.Force)
	return call[apitypes.Applied](ctx, api.client, r)
}

// List lists workflows by name.
func (api Workflows) List() Pages[apitypes.Workflow] {
	return pages[apitypes.Workflow](api.client, to(http.MethodGet, "workflows"))
}

// Get returns a workflow with its document.
func (api Workflows) Get(ctx context.Context, name string) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodGet, "workflows", name))
}

// Versions lists a workflow's versions, newest first.
func (api Workflows) Versions(name string) Pages[apitypes.Version] {
	return pages[apitypes.Version](api.client, to(http.MethodGet, "workflows", name, "versions"))
}

// Version returns a version with its document.
func (api Workflows) Version(ctx context.Context, name string, number int) (apitypes.Version, error) {
	return call[apitypes.Version](ctx, api.client, to(http.MethodGet, "workflows", name, "versions", strconv.Itoa(number)))
}

// Enable lets a workflow start runs.
func (api Workflows) Enable(ctx context.Context, name string) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodPost, "workflows", name, "enable"))
}

// Disable keeps a workflow from starting runs.
func (api Workflows) Disable(ctx context.Context, name string, held apitypes.Choice) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodPost, "workflows", name, "disable").with("held", string(held)))
}

// Pause holds every newly triggered run of a workflow.
func (api Workflows) Pause(ctx context.Context, name string) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodPost, "workflows", name, "pause"))
}

// Unpause ends a pause.
func (api Workflows) Unpause(ctx context.Context, name string, held apitypes.Choice) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodPost, "workflows", name, "unpause").with("held", string(held)))
}

// RotateToken gives a workflow's webhook a new token.
func (api Workflows) RotateToken(ctx context.Context, name string) (apitypes.Workflow, error) {
	return call[apitypes.Workflow](ctx, api.client, to(http.MethodPost, "workflows", name, "token"))
}

// Delete removes a workflow, and keeps its history.
func (api Workflows) Delete(ctx context.Context, name string, options apitypes.DeleteOptions) error {
	return api.client.do(ctx, to(http.MethodDelete, "workflows", name).withFlag("cancel", options.CancelRuns))
}

// Settings is the settings in force, by key.
type Settings map[string]json.RawMessage

// Settings returns a workflow's settings, defaults filled in.
func (api Workflows) Settings(ctx context.Context, name string) (Settings, error) {
	return call[Settings](ctx, api.client, to(http.MethodGet, "workflows", name, "settings"))
}

// PatchSettings changes settings by a JSON merge patch.
func (api Workflows) PatchSettings(ctx context.Context, name string, patch map[string]any, held apitypes.Choice) (Settings, error) {
	return call[Settings](ctx, api.client, to(http.MethodPatch, "workflows", name, "settings").with("held", string(held)).sending(patch))
}

// ResetSettings puts settings back to their defaults.
func (api Workflows) ResetSettings(ctx context.Context, name string, keys []string, held apitypes.Choice) (Settings, error) {
	return call[Settings](ctx, api.client, to(http.MethodDelete, "workflows", name, "settings").with("held", string(held)).with("keys", strings.Join(keys, ",")))
}
