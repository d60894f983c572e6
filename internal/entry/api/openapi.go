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

// describe adds the body and the further statuses to an operation in the OpenAPI document. It comes after the
// operation is registered, because huma would itself read a body that it knew of by then.
func (routes *router) describe(method, path string, input any, statuses []int) {
	item := routes.huma.OpenAPI().Paths[path]
	op := map[string]*huma.Operation{
		http.MethodGet: item.Get, http.MethodPut: item.Put, http.MethodPost: item.Post, http.MethodPatch: item.Patch, http.MethodDelete: item.Delete,
	}[method]
	if body, ok := input.(describedBody); ok {
		op.RequestBody = body.describe(routes.huma.OpenAPI().Components.Schemas)
	}
	for _, status := range statuses {
		response := *op.Responses[strconv.Itoa(op.DefaultStatus)]
		response.Description = http.StatusText(status)
		op.Responses[strconv.Itoa(status)] = &response
	}
}

func (routes *router) serveOpenAPI(baseURL func(context.Context) string) {
	handle(routes, route{apitypes.Viewer, "GET /api/openapi.json", "get-openapi", "Get this description of the API"},
		func(ctx context.Context, _ *nothing) (*answer[json.RawMessage], error) {
			spec := *routes.huma.OpenAPI()
			spec.Servers = []*huma.Server{{URL: baseURL(ctx)}}
			return answerWith[json.RawMessage](spec.MarshalJSON())
		})
}
