package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// runCommands is `bide runs`.
type runCommands tools

func (g runCommands) group() *cobra.Command {
	return command.Group("runs", "See runs, and cancel, retry or release them", `
  bide runs list --workflow order --status failed
  bide runs resume --workflow order --step charge --since 2h --dry-run`,
		g.list(), g.show(), g.cancel(), g.rerun(), g.resume(), g.release())
}

func (g runCommands) list() *cobra.Command {
	var filters filterFlags
	var p paging
	return p.addFlags(filters.addFlags(g.server.command("list", "List runs, newest first", `
  bide runs list
  bide runs list --workflow order --status failed,timed_out --since 2h`, func(ctx context.Context, c *client.Client, _ []string) error {
		filter, err := filters.read(ctx, c)
		if err != nil {
			return err
		}
		list, err := c.Runs.List(filter).Gather(ctx, p.after, int(p.limit))
		if err != nil {
			return err
		}
		if len(list.Items) == 0 {
			hintAtWorkflow(ctx, c, g.screen.Notes, filter.Workflow)
		}
		return showList(g.screen, list, columns[apitypes.Run]{
			headings: []string{"ID", "Workflow", "Status", "Triggered", "Reason"},
			row: func(run apitypes.Run) []any {
				return []any{run.ID, run.Workflow, run.Status, screen.Time(run.TriggeredAt, run.Timezone), run.Reason}
			},
			empty: "No runs match.",
		})
	})))
}

func (g runCommands) show() *cobra.Command {
	var full bool
	cmd := g.server.command("show ID", "Show a run: how it stands and why, then its steps", `
  bide runs show 01JNB8W5T3Q6X9R2M4K7D0ZC1V
  bide runs show 01JNB8W5T3Q6X9R2M4K7D0ZC1V --full --json`, func(ctx context.Context, c *client.Client, args []string) error {
		run, err := c.Runs.Get(ctx, args[0])
		if err == nil && full {
			err = client.FollowLinks(ctx, c.Runs, &run)
		}
		if err != nil {
			return err
		}
		return g.screen.Print(run, func() { g.screen.Out.Run(run, screen.Detail(full)) })
	})
	cmd.Flags().BoolVar(&full, "full", false, "show the trigger and inputs too, and fetch large values and every loop item")
	return cmd
}
