package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/service/access"
)

// accessRoutes keeps tokens, and shows the audit trail.
type accessRoutes struct {
	tokens access.Tokens
	trail  access.Trail
}

func (h accessRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/me", "get-me", "Get the name and role of the token in use"}, h.me)
	handle(r, route{apitypes.Admin, "GET /api/tokens", "list-tokens", "List tokens by name"}, h.listTokens)
	handle(r, route{apitypes.Admin, "POST /api/tokens", "create-token", "Create a token, and show its secret this once"}, h.createToken, http.StatusCreated)
	handle(r, route{apitypes.Admin, "DELETE /api/tokens/{name}", "revoke-token", "Revoke a token"}, h.revokeToken)
	handle(r, route{apitypes.Admin, "GET /api/audit", "list-audit", "List who changed or did what, newest first"}, h.listAudit)
}

func (h accessRoutes) me(ctx context.Context, _ *nothing) (*answer[apitypes.Token], error) {
	return answerWith(tokenOf(ctx), nil)
}

func (h accessRoutes) listTokens(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.Token]], error) {
	tokens, err := h.tokens.List(ctx)
	return answerWith(pageOf(tokens, *in, func(t apitypes.Token) string { return t.Name }), err)
}

type newToken struct {
	Name string `json:"name"`
	Role string `json:"role" enum:"viewer,operator,admin"`
}

func (newToken) shape() string { return `{"name": "ci", "role": "operator"}` }

func (h accessRoutes) createToken(ctx context.Context, in *jsonBody[newToken]) (*answer[apitypes.Token], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	return answerWith(h.tokens.Create(ctx, body.Name, keyword[apitypes.Role](body.Role)))
}

func (h accessRoutes) revokeToken(ctx context.Context, in *Named) (*nothing, error) {
	return nil, h.tokens.Revoke(ctx, in.Name)
}

func (h accessRoutes) listAudit(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.AuditEntry]], error) {
	return answerWith(h.trail.List(ctx, in.After, in.Limit))
}
