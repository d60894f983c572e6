package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

// Replacing NewError is huma's way to change the form of its own errors, which are about parameters.
func init() {
	huma.NewError = func(_ int, message string, errs ...error) huma.StatusError {
		var causes []string
		for _, err := range errs {
			if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
				_, name, _ := strings.Cut(detail.Location, ".")
				causes = append(causes, name+": "+detail.Message)
			}
		}
		if causes != nil {
			message = strings.Join(causes, "; ")
		}
		return problem.BadRequest("%s", message)
	}
	// Lists in answers are never null.
	huma.DefaultArrayNullable = false
}

// humaConfig leaves out huma's docs page, which loads from a CDN, and the $schema that it adds to answers.
func humaConfig() huma.Config {
	return huma.Config{
		Formats: huma.DefaultFormats,
		OpenAPI: &huma.OpenAPI{
			Info:     &huma.Info{Title: "Bide", Version: "1", Description: "The API of the Bide workflow engine."},
			Security: []map[string][]string{{"token": {}}},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
	}
}

// describe adds to a registered operation its further statuses and its body. Had huma known of the body, it would read it.
func (s *server) describe(method, path string, input any, statuses []int) {
	item := s.huma.OpenAPI().Paths[path]
	op := map[string]*huma.Operation{
		http.MethodGet: item.Get, http.MethodPut: item.Put, http.MethodPost: item.Post, http.MethodPatch: item.Patch, http.MethodDelete: item.Delete,
	}[method]
	if body, ok := input.(describedBody); ok {
		op.RequestBody = body.describe(s.huma.OpenAPI().Components.Schemas)
	}
	for _, status := range statuses {
		response := *op.Responses[strconv.Itoa(op.DefaultStatus)]
		response.Description = http.StatusText(status)
		op.Responses[strconv.Itoa(status)] = &response
	}
}

func (s *server) openAPIRoute() {
	handle(s, route{apitypes.Viewer, "GET /api/openapi.json", "get-openapi", "Get this description of the API"},
		func(ctx context.Context, _ *nothing) (*answer[json.RawMessage], error) {
			spec := *s.huma.OpenAPI()
			spec.Servers = []*huma.Server{{URL: s.service.BaseURL(ctx)}}
			return answerWith[json.RawMessage](spec.MarshalJSON())
		})
}
