package api

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/service/control"
	"bide/internal/service/query"
)

// settingsRoutes reads and changes a workflow's settings.
type settingsRoutes struct {
	settings  control.Settings
	directory query.Directory
}

func (h settingsRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/workflows/{name}/settings", "get-settings", "Get the settings in force, with defaults filled in"}, h.getSettings)
	handle(r, route{apitypes.Admin, "PATCH /api/workflows/{name}/settings", "change-settings", "Change some settings"}, h.changeSettings)
	handle(r, route{apitypes.Admin, "DELETE /api/workflows/{name}/settings", "reset-settings", "Put settings back to their defaults"}, h.resetSettings)
}

func answerSettings(settings apitypes.Settings, err error) (*versioned[map[string]any], error) {
	return &versioned[map[string]any]{etag(settings.Version), settings.Values}, err
}

func (h settingsRoutes) getSettings(ctx context.Context, in *Named) (*versioned[map[string]any], error) {
	return answerSettings(h.settings.Get(ctx, in.Name))
}

func (h settingsRoutes) changeSettings(ctx context.Context, in *struct {
	Edit
	patchBody
}) (*versioned[map[string]any], error) {
	options, err := in.applyOptions(ctx, h.directory)
	if err != nil {
		return nil, err
	}
	patch, err := in.read(`{"retry": "15m"}`)
	if err != nil {
		return nil, err
	}
	return answerSettings(h.settings.Change(ctx, in.Name, patch, options))
}

func (h settingsRoutes) resetSettings(ctx context.Context, in *struct {
	Edit
	Keys []string `query:"keys,explode" doc:"The settings to reset. Without it, all are."`
	sent
}) (*versioned[map[string]any], error) {
	// Without keys all are reset, so an empty list, as from a script's unset variable, must not be taken for none.
	if len(in.Keys) == 0 && in.request.URL.Query().Has("keys") {
		return nil, problem.BadRequest("keys is empty; name some settings, or leave it out to reset all")
	}
	options, err := in.applyOptions(ctx, h.directory)
	if err != nil {
		return nil, err
	}
	return answerSettings(h.settings.Reset(ctx, in.Name, keywords[string](in.Keys), options))
}
