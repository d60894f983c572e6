package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/service"
)

func (a *app) runs() *cobra.Command {
	return group("runs", "See runs, and cancel, retry or release them", `
  bide runs list --workflow order --status failed
  bide runs resume --workflow order --step charge --since 2h --dry-run`,
		a.listRuns(), a.showRun(), a.cancel(), a.rerun(), a.resume(), a.release())
}

func (a *app) listRuns() *cobra.Command {
	var filters filterFlags
	var p paging
	return p.addFlags(filters.addFlags(a.remote("list", "List runs, newest first", `
  bide runs list
  bide runs list --workflow order --status failed,timed_out --since 2h`, func(ctx context.Context, c *client.Client, _ []string) error {
		filter, err := filters.read(ctx, c)
		if err != nil {
			return err
		}
		list, err := c.Runs(filter).Gather(ctx, p.after, int(p.limit))
		if err != nil {
			return err
		}
		if len(list.Items) == 0 {
			a.hintAtWorkflow(ctx, c, filter.Workflow)
		}
		return showList(a, list, columns[service.Run]{
			headings: []string{"ID", "Workflow", "Status", "Triggered", "Reason"},
			row: func(run service.Run) []any {
				return []any{run.ID, run.Workflow, run.Status, screen.Time(run.TriggeredAt, run.Timezone), run.Reason}
			},
			empty: "No runs match.",
		})
	})))
}

func (a *app) showRun() *cobra.Command {
	var full bool
	cmd := a.remote("show ID", "Show a run: how it stands and why, then its steps", `
  bide runs show 01JNB8W5T3Q6X9R2M4K7D0ZC1V
  bide runs show 01JNB8W5T3Q6X9R2M4K7D0ZC1V --full --json`, func(ctx context.Context, c *client.Client, args []string) error {
		run, err := c.Run(ctx, args[0])
		if err == nil && full {
			err = followLinks(ctx, c, &run)
		}
		if err != nil {
			return err
		}
		return a.print(run, func() { a.out.Run(run, full) })
	})
	cmd.Flags().BoolVar(&full, "full", false, "show the trigger and inputs too, and fetch large values and every loop item")
	return cmd
}
