package api

import (
	"context"
	"maps"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/service/control"
)

// secretRoutes keeps secrets and variables.
type secretRoutes struct {
	secrets control.Secrets
	vars    control.Vars
}

func (h secretRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/secrets", "list-secrets", "List the names of secrets"}, h.listSecrets)
	handle(r, route{apitypes.Admin, "PUT /api/secrets/{name}", "set-secret", "Store a secret, which is never returned"}, setText(h.secrets.Set))
	handle(r, route{apitypes.Admin, "DELETE /api/secrets/{name}", "delete-secret", "Delete a secret"}, deleteText(h.secrets.Delete))
	handle(r, route{apitypes.Viewer, "GET /api/vars", "list-vars", "List variables with their values"}, h.listVars)
	handle(r, route{apitypes.Admin, "PUT /api/vars/{name}", "set-var", "Store a variable"}, setText(h.vars.Set))
	handle(r, route{apitypes.Admin, "DELETE /api/vars/{name}", "delete-var", "Delete a variable"}, deleteText(h.vars.Delete))
}

type secret struct {
	Name string `json:"name"`
}

func (h secretRoutes) listSecrets(ctx context.Context, in *Paging) (*answer[apitypes.List[secret]], error) {
	names, err := h.secrets.Names(ctx)
	var secrets []secret
	for _, name := range names {
		secrets = append(secrets, secret{name})
	}
	return answerWith(pageOf(secrets, *in, func(s secret) string { return s.Name }), err)
}

type variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (h secretRoutes) listVars(ctx context.Context, in *Paging) (*answer[apitypes.List[variable]], error) {
	values, err := h.vars.All(ctx)
	var vars []variable
	for _, name := range slices.Sorted(maps.Keys(values)) {
		vars = append(vars, variable{name, values[name]})
	}
	return answerWith(pageOf(vars, *in, func(v variable) string { return v.Name }), err)
}

type textValue struct {
	Value *string `json:"value" nullable:"false"`
}

func (textValue) shape() string { return `{"value": "text"}` }

type textInput struct {
	Named
	jsonBody[textValue]
}

func setText(set func(ctx context.Context, name, value string) error) func(context.Context, *textInput) (*nothing, error) {
	return func(ctx context.Context, in *textInput) (*nothing, error) {
		body, err := in.read()
		if err != nil {
			return nil, err
		}
		if body.Value == nil {
			return nil, problem.BadRequest("value is missing; send a body such as %s", body.shape())
		}
		return nil, set(ctx, in.Name, *body.Value)
	}
}

func deleteText(remove func(ctx context.Context, name string) error) func(context.Context, *Named) (*nothing, error) {
	return func(ctx context.Context, in *Named) (*nothing, error) { return nil, remove(ctx, in.Name) }
}
