package api

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

func (s *server) settingsRoutes() {
	handle(s, route{apitypes.Viewer, "GET /api/workflows/{name}/settings", "get-settings", "Get the settings in force, with defaults filled in"}, s.getSettings)
	handle(s, route{apitypes.Admin, "PATCH /api/workflows/{name}/settings", "change-settings", "Change some settings"}, s.changeSettings)
	handle(s, route{apitypes.Admin, "DELETE /api/workflows/{name}/settings", "reset-settings", "Put settings back to their defaults"}, s.resetSettings)
}

func answerSettings(settings apitypes.Settings, err error) (*versioned[map[string]any], error) {
	return &versioned[map[string]any]{etag(settings.Version), settings.Values}, err
}

func (s *server) getSettings(ctx context.Context, in *Named) (*versioned[map[string]any], error) {
	return answerSettings(s.service.Settings.Get(ctx, in.Name))
}

func (s *server) changeSettings(ctx context.Context, in *struct {
	Edit
	patchBody
}) (*versioned[map[string]any], error) {
	options, err := s.editOptions(ctx, in.Edit)
	if err != nil {
		return nil, err
	}
	patch, err := in.read(`{"retry": "15m"}`)
	if err != nil {
		return nil, err
	}
	return answerSettings(s.service.Settings.Change(ctx, in.Name, patch, options))
}

func (s *server) resetSettings(ctx context.Context, in *struct {
	Edit
	Keys []string `query:"keys,explode" doc:"The settings to reset. Without it, all are."`
	sent
}) (*versioned[map[string]any], error) {
	// A script whose list came out empty does not mean all.
	if len(in.Keys) == 0 && in.request.URL.Query().Has("keys") {
		return nil, problem.BadRequest("keys is empty; name some settings, or leave it out to reset all")
	}
	options, err := s.editOptions(ctx, in.Edit)
	if err != nil {
		return nil, err
	}
	return answerSettings(s.service.Settings.Reset(ctx, in.Name, keywords[string](in.Keys), options))
}
