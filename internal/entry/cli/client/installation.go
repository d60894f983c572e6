package client

import (
	"context"
	"net/http"

	"bide/internal/ledger"
	"bide/internal/service"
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

// Texts lists secrets or variables by name.
func (c *Client) Texts(kind TextKind) Pages[Text] {
	return pages[Text](c, to(http.MethodGet, kind.route()))
}

// SetText stores a secret or a variable.
func (c *Client) SetText(ctx context.Context, kind TextKind, name, text string) error {
	return c.do(ctx, to(http.MethodPut, kind.route(), name).sending(map[string]string{"value": text}))
}

// DeleteText removes a secret or a variable.
func (c *Client) DeleteText(ctx context.Context, kind TextKind, name string) error {
	return c.do(ctx, to(http.MethodDelete, kind.route(), name))
}

// Tokens lists API tokens by name.
func (c *Client) Tokens() Pages[service.Token] {
	return pages[service.Token](c, to(http.MethodGet, "tokens"))
}

// CreateToken returns a new token with its secret.
func (c *Client) CreateToken(ctx context.Context, name string, role ledger.Role) (service.Token, error) {
	return call[service.Token](ctx, c, to(http.MethodPost, "tokens").sending(map[string]string{"name": name, "role": string(role)}))
}

// RevokeToken makes a token stop working.
func (c *Client) RevokeToken(ctx context.Context, name string) error {
	return c.do(ctx, to(http.MethodDelete, "tokens", name))
}

// Audit lists the audit trail, newest first.
func (c *Client) Audit() Pages[service.AuditEntry] {
	return pages[service.AuditEntry](c, to(http.MethodGet, "audit"))
}
