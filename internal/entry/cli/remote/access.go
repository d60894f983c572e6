package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// accessCommands is `bide tokens` and `bide audit`.
type accessCommands tools

func (g accessCommands) tokens() *cobra.Command {
	return command.Group("tokens", "Manage the API's tokens", `
  bide tokens create ci --role operator`, g.createToken(), g.listTokens(), g.revokeToken())
}

func (g accessCommands) createToken() *cobra.Command {
	role := apitypes.Viewer
	cmd := g.server.command("create NAME", "Create a token, and print it this once", `
  bide tokens create ci --role operator`, func(ctx context.Context, c *client.Client, args []string) error {
		token, err := c.Tokens.Create(ctx, args[0], role)
		if err != nil {
			return err
		}
		g.screen.Notes.Linef("Token %s has the role %s. It cannot be shown again.", token.Name, token.Role)
		return g.screen.Say(token, "%s", token.Secret)
	})
	return command.AddChoiceFlag(g.server.repeatable(cmd), "role", "the token's `role`", &role, apitypes.Roles...)
}

func (g accessCommands) listTokens() *cobra.Command {
	return g.server.command("list", "List tokens", `
  bide tokens list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, g.screen, c.Tokens.List(), paging{}, columns[apitypes.Token]{
			headings: []string{"Name", "Role", "Created"},
			row:      func(t apitypes.Token) []any { return []any{t.Name, t.Role, screen.Time(t.CreatedAt, "UTC")} },
			empty:    "There are no tokens besides the installation's own.",
		})
	})
}

func (g accessCommands) revokeToken() *cobra.Command {
	return g.server.command("revoke NAME", "Make a token stop working at once", `
  bide tokens revoke ci`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.Tokens.Revoke(ctx, args[0]); err != nil {
			return err
		}
		return g.screen.Say(map[string]string{"revoked": args[0]}, "Revoked token %s", args[0])
	})
}

func (g accessCommands) audit() *cobra.Command {
	var p paging
	return p.addFlags(g.server.command("audit", "List who changed or did what, newest first", `
  bide audit --limit 20`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, g.screen, c.Audit(), p, columns[apitypes.AuditEntry]{
			headings: []string{"Time", "Who", "Action", "Subject", "Detail"},
			row: func(e apitypes.AuditEntry) []any {
				return []any{screen.Time(e.At, "UTC"), e.Actor, e.Action, e.Subject, e.Detail}
			},
			empty: "The audit trail is empty.",
		})
	}))
}
