package remote

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// workflowCommands is `bide workflows`.
type workflowCommands tools

func (g workflowCommands) group() *cobra.Command {
	return command.Group("workflows", "See, switch, run and delete stored workflows", `
  bide workflows list
  bide workflows show order`,
		g.list(), g.show(), g.export(), g.versions(), g.enable(), g.disable(),
		g.pause(), g.unpause(), g.delete(), g.run(), g.rotateToken(), settingCommands(g).group())
}

func (g workflowCommands) list() *cobra.Command {
	return g.server.command("list", "List workflows", `
  bide workflows list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, g.screen, c.Workflows.List(), paging{}, columns[apitypes.Workflow]{
			headings: []string{"Name", "Version", "Trigger", "State", "Delayed start", "Next tick", "Description"},
			row: func(w apitypes.Workflow) []any {
				return []any{w.Name, w.Version, w.Trigger, screen.WorkflowState(w), delayedStart(w), screen.Time(w.NextTick, w.Timezone), w.Description}
			},
			empty: "There are no workflows; store some with `bide apply`.",
		})
	})
}

func delayedStart(w apitypes.Workflow) string {
	if w.DelayedStartUntil.IsZero() {
		return w.DelayedStartStatus
	}
	return w.DelayedStartStatus + " until " + screen.Time(w.DelayedStartUntil, w.Timezone)
}

func (g workflowCommands) show() *cobra.Command {
	return g.server.command("show NAME", "Show a workflow, with its webhook's URL", `
  bide workflows show order
  bide workflows show order --json | jq -r .webhook_url`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.Get(ctx, args[0])
		if err != nil {
			return err
		}
		return g.screen.Print(w, func() {
			g.screen.Out.Facts([][2]string{
				{"Name", w.Name}, {"Description", w.Description}, {"Version", fmt.Sprint(w.Version)}, {"State", screen.WorkflowState(w)}, {"Problem", w.Problem},
				{"Trigger", w.Trigger}, {"Webhook", w.WebhookURL}, {"Next tick", screen.Time(w.NextTick, w.Timezone)},
				{"Time zone", w.Timezone}, {"Delayed start", delayedStart(w)},
			})
		})
	})
}

func (g workflowCommands) export() *cobra.Command {
	var number int
	cmd := g.server.command("export NAME", "Print a workflow's document", `
  bide workflows export order > order.yaml
  bide workflows export order --version 2`, func(ctx context.Context, c *client.Client, args []string) error {
		if number == 0 {
			w, err := c.Workflows.Get(ctx, args[0])
			if err != nil {
				return err
			}
			number = w.Version
		}
		version, err := c.Workflows.Version(ctx, args[0], number)
		if err != nil {
			return err
		}
		return g.screen.Print(version, func() { g.screen.Out.Verbatim(version.Document) })
	})
	cmd.Flags().IntVar(&number, "version", 0, "the `number` of an earlier version")
	return cmd
}

func (g workflowCommands) versions() *cobra.Command {
	var p paging
	return p.addFlags(g.server.command("versions NAME", "List a workflow's versions, newest first", `
  bide workflows versions order`, func(ctx context.Context, c *client.Client, args []string) error {
		zone, err := zoneOf(ctx, c, args[0])
		if err != nil {
			return err
		}
		return printList(ctx, g.screen, c.Workflows.Versions(args[0]), p, columns[apitypes.Version]{
			headings: []string{"Version", "Stored", "By"},
			row:      func(v apitypes.Version) []any { return []any{v.Version, screen.Time(v.CreatedAt, zone), v.By} },
			empty:    "There are no earlier versions.",
		})
	}))
}
