package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/service/caller"
)

type tokenKey struct{}

// tokenOf is the token of the request in ctx.
func tokenOf(ctx context.Context) apitypes.Token {
	token, _ := ctx.Value(tokenKey{}).(apitypes.Token)
	return token
}

// authenticate returns the request's context with its caller in it.
func (s *server) authenticate(r *http.Request) (context.Context, error) {
	secret := inbound.Bearer(r)
	if secret == "" {
		return nil, problem.New(http.StatusUnauthorized, `the API needs a token; send it in the header "Authorization: Bearer TOKEN"`)
	}
	token, err := s.auth.Authenticate(r.Context(), secret)
	if err != nil {
		return nil, err
	}
	return caller.WithName(context.WithValue(r.Context(), tokenKey{}, token), token.Name), nil
}

func (s *server) accessRoutes() {
	handle(s, route{apitypes.Viewer, "GET /api/me", "get-me", "Get the name and role of the token in use"}, s.me)
	handle(s, route{apitypes.Admin, "GET /api/tokens", "list-tokens", "List tokens by name"}, s.listTokens)
	handle(s, route{apitypes.Admin, "POST /api/tokens", "create-token", "Create a token, and show its secret this once"}, s.createToken, http.StatusCreated)
	handle(s, route{apitypes.Admin, "DELETE /api/tokens/{name}", "revoke-token", "Revoke a token"}, s.revokeToken)
	handle(s, route{apitypes.Admin, "GET /api/audit", "list-audit", "List who changed or did what, newest first"}, s.listAudit)
}

func (s *server) me(ctx context.Context, _ *nothing) (*answer[apitypes.Token], error) {
	return answerWith(tokenOf(ctx), nil)
}

func (s *server) listTokens(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.Token]], error) {
	tokens, err := s.service.Tokens.List(ctx)
	return answerWith(pageOf(tokens, *in, func(t apitypes.Token) string { return t.Name }), err)
}

type newToken struct {
	Name string `json:"name"`
	Role string `json:"role" enum:"viewer,operator,admin"`
}

func (newToken) shape() string { return `{"name": "ci", "role": "operator"}` }

func (s *server) createToken(ctx context.Context, in *jsonBody[newToken]) (*answer[apitypes.Token], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.Tokens.Create(ctx, body.Name, keyword[apitypes.Role](body.Role)))
}

func (s *server) revokeToken(ctx context.Context, in *Named) (*nothing, error) {
	return nil, s.service.Tokens.Revoke(ctx, in.Name)
}

func (s *server) listAudit(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.AuditEntry]], error) {
	return answerWith(s.service.Trail.List(ctx, in.After, in.Limit))
}
