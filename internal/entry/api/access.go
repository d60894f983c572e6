package api

import (
	"context"
	"crypto/subtle"
	"net/http"

	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/ledger"
	"bide/internal/service"
)

type callerKey struct{}

// caller is the token of the request in ctx.
func caller(ctx context.Context) service.Token {
	token, _ := ctx.Value(callerKey{}).(service.Token)
	return token
}

// authenticate returns the request's context with its caller in it.
func (s *server) authenticate(r *http.Request) (_ context.Context, err error) {
	secret := inbound.Bearer(r)
	if secret == "" {
		return nil, problem.New(http.StatusUnauthorized, `the API needs a token; send it in the header "Authorization: Bearer TOKEN"`)
	}
	token := service.Token{Name: service.AdminName, Role: ledger.Admin}
	// Digests are compared, so that the time taken does not tell the token's length either.
	if subtle.ConstantTimeCompare([]byte(ledger.Digest(secret)), []byte(ledger.Digest(s.adminToken))) != 1 {
		if token, err = s.service.Authenticate(r.Context(), secret); err != nil {
			return nil, err
		}
	}
	return service.WithActor(context.WithValue(r.Context(), callerKey{}, token), token.Name), nil
}

func (s *server) accessRoutes() {
	handle(s, route{ledger.Viewer, "GET /api/me", "get-me", "Get the name and role of the token in use"}, s.me)
	handle(s, route{ledger.Admin, "GET /api/tokens", "list-tokens", "List tokens by name"}, s.listTokens)
	handle(s, route{ledger.Admin, "POST /api/tokens", "create-token", "Create a token, and show its secret this once"}, s.createToken, http.StatusCreated)
	handle(s, route{ledger.Admin, "DELETE /api/tokens/{name}", "revoke-token", "Revoke a token"}, s.revokeToken)
	handle(s, route{ledger.Admin, "GET /api/audit", "list-audit", "List who changed or did what, newest first"}, s.listAudit)
}

func (s *server) me(ctx context.Context, _ *nothing) (*answer[service.Token], error) {
	return answerWith(caller(ctx), nil)
}

func (s *server) listTokens(ctx context.Context, in *Paging) (*answer[service.List[service.Token]], error) {
	tokens, err := s.service.Tokens(ctx)
	return answerWith(pageOf(tokens, *in, func(t service.Token) string { return t.Name }), err)
}

type newToken struct {
	Name string `json:"name"`
	Role string `json:"role" enum:"viewer,operator,admin"`
}

func (newToken) shape() string { return `{"name": "ci", "role": "operator"}` }

func (s *server) createToken(ctx context.Context, in *jsonBody[newToken]) (*answer[service.Token], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.CreateToken(ctx, body.Name, keyword[ledger.Role](body.Role)))
}

func (s *server) revokeToken(ctx context.Context, in *Named) (*nothing, error) {
	return nil, s.service.RevokeToken(ctx, in.Name)
}

func (s *server) listAudit(ctx context.Context, in *Paging) (*answer[service.List[service.AuditEntry]], error) {
	return answerWith(s.service.Audit(ctx, in.After, in.Limit))
}
