package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service"
)

// ApplyOptions says how a document from a file is to be stored.
type ApplyOptions struct {
	Held          ledger.Choice
	DryRun, Force bool
}

// Apply stores a workflow, unless it was edited elsewhere since it was last applied.
func (c *Client) Apply(ctx context.Context, w *workflow.Workflow, o ApplyOptions) (service.Applied, error) {
	r := to(http.MethodPut, "workflows", w.Name).sending([]byte(w.Source))
	return call[service.Applied](ctx, c, r.with("held", string(o.Held)).withFlag("apply", true).withFlag("dry_run", o.DryRun).withFlag("force", o.Force))
}

// Workflows lists workflows by name.
func (c *Client) Workflows() Pages[service.Workflow] {
	return pages[service.Workflow](c, to(http.MethodGet, "workflows"))
}

// Workflow returns a workflow with its document.
func (c *Client) Workflow(ctx context.Context, name string) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodGet, "workflows", name))
}

// Versions lists a workflow's versions, newest first.
func (c *Client) Versions(name string) Pages[service.Version] {
	return pages[service.Version](c, to(http.MethodGet, "workflows", name, "versions"))
}

// Version returns a version with its document.
func (c *Client) Version(ctx context.Context, name string, number int) (service.Version, error) {
	return call[service.Version](ctx, c, to(http.MethodGet, "workflows", name, "versions", strconv.Itoa(number)))
}

// Enable lets a workflow start runs.
func (c *Client) Enable(ctx context.Context, name string) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodPost, "workflows", name, "enable"))
}

// Disable keeps a workflow from starting runs.
func (c *Client) Disable(ctx context.Context, name string, held ledger.Choice) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodPost, "workflows", name, "disable").with("held", string(held)))
}

// Pause holds every newly triggered run of a workflow.
func (c *Client) Pause(ctx context.Context, name string) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodPost, "workflows", name, "pause"))
}

// Unpause ends a pause.
func (c *Client) Unpause(ctx context.Context, name string, held ledger.Choice) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodPost, "workflows", name, "unpause").with("held", string(held)))
}

// RotateToken gives a workflow's webhook a new token.
func (c *Client) RotateToken(ctx context.Context, name string) (service.Workflow, error) {
	return call[service.Workflow](ctx, c, to(http.MethodPost, "workflows", name, "token"))
}

// DeleteWorkflow removes a workflow, and keeps its history.
func (c *Client) DeleteWorkflow(ctx context.Context, name string, cancelRuns bool) error {
	return c.do(ctx, to(http.MethodDelete, "workflows", name).withFlag("cancel", cancelRuns))
}

// Settings is the settings in force, by key.
type Settings map[string]json.RawMessage

// Settings returns a workflow's settings, defaults filled in.
func (c *Client) Settings(ctx context.Context, name string) (Settings, error) {
	return call[Settings](ctx, c, to(http.MethodGet, "workflows", name, "settings"))
}

// PatchSettings changes settings by a JSON merge patch.
func (c *Client) PatchSettings(ctx context.Context, name string, patch map[string]any, held ledger.Choice) (Settings, error) {
	return call[Settings](ctx, c, to(http.MethodPatch, "workflows", name, "settings").with("held", string(held)).sending(patch))
}

// ResetSettings puts settings back to their defaults.
func (c *Client) ResetSettings(ctx context.Context, name string, keys []string, held ledger.Choice) (Settings, error) {
	return call[Settings](ctx, c, to(http.MethodDelete, "workflows", name, "settings").with("held", string(held)).with("keys", strings.Join(keys, ",")))
}
