package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/base/words"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/ledger"
	"bide/internal/service"
)

// inBulk counts the runs, asks, and then follows the job that the server does.
func (a *action) inBulk(ctx context.Context, c *client.Client, options client.ActionOptions) error {
	filter, err := a.filters.read(ctx, c)
	if err != nil {
		return err
	}
	request := client.Bulk{Action: a.name, Filter: filter, Rate: a.rate, Version: options.Version, Rename: options.Rename, DryRun: true}
	count, err := c.StartJob(ctx, request)
	if err == nil {
		count, err = a.followJob(ctx, c, count)
	}
	if err != nil {
		return err
	}
	if count.LeftOut > 0 {
		a.notes.Linef("Left out %s that it cannot %s; the last cause: %s", words.Count(count.LeftOut, "run"), a.name, count.LeftOutBecause)
	} else if count.Matched == 0 {
		a.hintAtWorkflow(ctx, c, filter.Workflow)
	}
	plan := fmt.Sprintf("This would %s %s", a.name, words.Count(count.Matched, "run"))
	if count.Rate > 0 && count.Matched > 0 {
		plan += fmt.Sprintf(", at %g a second", count.Rate)
	}
	switch {
	case a.dryRun:
		if count.Matched > 0 {
			a.notes.Linef("To act on just these runs, use `bide bulk start %s`.", count.ID)
		}
		return a.say(count, "%s.", plan)
	case !a.yes && (!screen.IsTerminal(os.Stdin) || !a.notes.IsTerminal()):
		return usagef("nothing was done, since there is no terminal to ask on. %s; add --yes to go ahead", plan)
	case count.Matched == 0:
		return a.say(count, "No runs match.")
	case !a.yes && !a.notes.Confirm(os.Stdin, plan+". Go ahead?"):
		return errors.New("nothing was done")
	}

	job, err := c.StartCounted(ctx, count.ID)
	if err != nil {
		return err
	}
	a.notes.Linef("Started job %s on %s. It goes on if you interrupt; stop it with `bide bulk stop %[1]s`.", job.ID, words.Count(count.Matched, "run"))
	if job, err = a.followJob(ctx, c, job); err != nil {
		return err
	}
	if err := a.say(job, "%s %s.", a.past, words.Count(job.Done, "run")); err != nil {
		return err
	}
	return shortfall(job)
}

func shortfall(job service.Job) error {
	switch {
	case job.Status == ledger.JobStopped:
		return fmt.Errorf("job %s was stopped", job.ID)
	case job.Refused > 0:
		return fmt.Errorf("could not %s %s; the last cause: %s", job.Action, words.Count(job.Refused, "run"), job.Refusal)
	}
	return nil
}

// followJob returns the job once it has ended.
func (a *app) followJob(ctx context.Context, c *client.Client, job service.Job) (_ service.Job, err error) {
	err = a.poll(func() (string, bool, error) {
		if job.EndedAt.IsZero() {
			job, err = c.Job(ctx, job.ID)
		}
		if job.Status == ledger.JobCounting {
			return fmt.Sprintf("Counting: %d so far", job.Matched), false, err
		}
		return fmt.Sprintf("%d of %d", job.Done+job.Refused, job.Matched), !job.EndedAt.IsZero(), err
	})
	return job, err
}

func (a *app) bulk() *cobra.Command {
	return group("bulk", "See, start and stop the jobs that act on runs in bulk", `
  bide bulk show 01JNB9A0C4E7G1H3J5K8M2N6PQ`,
		a.jobCommand("show", "Show a bulk job's progress", (*client.Client).Job),
		a.jobCommand("start", "Start a job on the runs that a dry run has counted", (*client.Client).StartCounted),
		a.jobCommand("stop", "Stop a bulk job; what it has done stays done", (*client.Client).StopJob))
}

func (a *app) jobCommand(name, short string, call func(*client.Client, context.Context, string) (service.Job, error)) *cobra.Command {
	return a.remote(name+" ID", short, "  bide bulk "+name+" 01JNB9A0C4E7G1H3J5K8M2N6PQ", func(ctx context.Context, c *client.Client, args []string) error {
		job, err := call(c, ctx, args[0])
		if err != nil {
			return err
		}
		return a.print(job, func() {
			a.out.Facts([][2]string{
				{"Job", job.ID}, {"Action", string(job.Action)}, {"Status", string(job.Status)},
				{"Matched", fmt.Sprint(job.Matched)}, {"Left out", fmt.Sprint(job.LeftOut)}, {"Left out for", job.LeftOutBecause},
				{"Done", fmt.Sprint(job.Done)}, {"Refused", fmt.Sprint(job.Refused)}, {"Last refusal", job.Refusal},
				{"Started", screen.Time(job.CreatedAt, "UTC")}, {"Ended", screen.Time(job.EndedAt, "UTC")},
			})
		})
	})
}
