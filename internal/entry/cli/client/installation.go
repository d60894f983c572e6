package client

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
)

// TextKind is a kind of named text that an installation keeps.
type TextKind string

// The kinds of text.
const (
	Secret TextKind = "secret"
	Var    TextKind = "var"
)

func (k TextKind) route() string { return string(k) + "s" }

// Text is a secret or a variable. Only a variable comes with its value.
type Text struct {
	Name  string  `json:"name"`
	Value *string `json:"value,omitempty"`
}

// Texts is the part of the API for secrets and variables.
type Texts struct{ client *Client }

// List lists secrets or variables by name.
func (api Texts) List(kind TextKind) Pages[Text] {
	return pages[Text](api.client, to(http.MethodGet, kind.route()))
}

// Set stores a secret or a variable.
func (api Texts) Set(ctx context.Context, kind TextKind, name, text string) error {
	return api.client.do(ctx, to(http.MethodPut, kind.route(), name).sending(map[string]string{"value": text}))
}

// Delete removes a secret or a variable.
func (api Texts) Delete(ctx context.Context, kind TextKind, name string) error {
	return api.client.do(ctx, to(http.MethodDelete, kind.route(), name))
}

// Tokens is the part of the API for tokens.
type Tokens struct{ client *Client }

// List lists API tokens by name.
func (api Tokens) List() Pages[apitypes.Token] {
	return pages[apitypes.Token](api.client, to(http.MethodGet, "tokens"))
}

// Create returns a new token with its secret.
func (api Tokens) Create(ctx context.Context, name string, role apitypes.Role) (apitypes.Token, error) {
	return call[apitypes.Token](ctx, api.client, to(http.MethodPost, "tokens").sending(map[string]string{"name": name, "role": string(role)}))
}

// Revoke makes a token stop working.
func (api Tokens) Revoke(ctx context.Context, name string) error {
	return api.client.do(ctx, to(http.MethodDelete, "tokens", name))
}

// Audit lists the audit trail, newest first.
func (c *Client) Audit() Pages[apitypes.AuditEntry] {
	return pages[apitypes.AuditEntry](c, to(http.MethodGet, "audit"))
}
