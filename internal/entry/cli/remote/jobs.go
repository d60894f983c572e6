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

// jobCommands is `bide bulk`.
type jobCommands tools

func (g jobCommands) group() *cobra.Command {
	return command.Group("bulk", "See, start and stop the jobs that act on runs in bulk", `
  bide bulk show 01JNB9A0C4E7G1H3J5K8M2N6PQ`,
		g.onJob("show", "Show a bulk job's progress", client.Jobs.Get),
		g.onJob("start", "Start a job on the runs that a dry run has counted", client.Jobs.StartCounted),
		g.onJob("stop", "Stop a bulk job; what it has done stays done", client.Jobs.Stop))
}

func (g jobCommands) onJob(name, short string, call func(client.Jobs, context.Context, string) (apitypes.Job, error)) *cobra.Command {
	return g.server.command(name+" ID", short, "  bide bulk "+name+" 01JNB9A0C4E7G1H3J5K8M2N6PQ", func(ctx context.Context, c *client.Client, args []string) error {
		job, err := call(c.Jobs, ctx, args[0])
		if err != nil {
			return err
		}
		return g.screen.Print(job, func() {
			g.screen.Out.Facts([][2]string{
				{"Job", job.ID}, {"Action", string(job.Action)}, {"Status", string(job.Status)},
				{"Matched", fmt.Sprint(job.Matched)}, {"Left out", fmt.Sprint(job.LeftOut)}, {"Left out for", job.LeftOutBecause},
				{"Done", fmt.Sprint(job.Done)}, {"Refused", fmt.Sprint(job.Refused)}, {"Last refusal", job.Refusal},
				{"Started", screen.Time(job.CreatedAt, "UTC")}, {"Ended", screen.Time(job.EndedAt, "UTC")},
			})
		})
	})
}
