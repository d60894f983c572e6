package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/ledger"
	"bide/internal/service"
)

func (a *app) tokens() *cobra.Command {
	return group("tokens", "Manage the API's tokens", `
  bide tokens create ci --role operator`, a.createToken(), a.listTokens(), a.revokeToken())
}

func (a *app) createToken() *cobra.Command {
	role := ledger.Viewer
	cmd := a.remote("create NAME", "Create a token, and print it this once", `
  bide tokens create ci --role operator`, func(ctx context.Context, c *client.Client, args []string) error {
		token, err := c.CreateToken(ctx, args[0], role)
		if err != nil {
			return err
		}
		a.notes.Linef("Token %s has the role %s. It cannot be shown again.", token.Name, token.Role)
		return a.say(token, "%s", token.Secret)
	})
	return addChoiceFlag(a.repeatable(cmd), "role", "the token's `role`", &role, ledger.Roles...)
}

func (a *app) listTokens() *cobra.Command {
	return a.remote("list", "List tokens", `
  bide tokens list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, a, c.Tokens(), paging{}, columns[service.Token]{
			headings: []string{"Name", "Role", "Created"},
			row:      func(t service.Token) []any { return []any{t.Name, t.Role, screen.Time(t.CreatedAt, "UTC")} },
			empty:    "There are no tokens besides the installation's own.",
		})
	})
}

func (a *app) revokeToken() *cobra.Command {
	return a.remote("revoke NAME", "Make a token stop working at once", `
  bide tokens revoke ci`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.RevokeToken(ctx, args[0]); err != nil {
			return err
		}
		return a.say(map[string]string{"revoked": args[0]}, "Revoked token %s", args[0])
	})
}

func (a *app) audit() *cobra.Command {
	var p paging
	return p.addFlags(a.remote("audit", "List who changed or did what, newest first", `
  bide audit --limit 20`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, a, c.Audit(), p, columns[service.AuditEntry]{
			headings: []string{"Time", "Who", "Action", "Subject", "Detail"},
			row: func(e service.AuditEntry) []any {
				return []any{screen.Time(e.At, "UTC"), e.Actor, e.Action, e.Subject, e.Detail}
			},
			empty: "The audit trail is empty.",
		})
	}))
}
