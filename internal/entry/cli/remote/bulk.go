package remote

import (
	"context"
	"errors"
	"fmt"
	"os"

	"bide/internal/apitypes"
	"bide/internal/base/words"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// inBulk counts the runs, asks, and then follows the job that the server does.
func (a *action) inBulk(ctx context.Context, c *client.Client, options client.ActionOptions) error {
	filter, err := a.filters.read(ctx, c)
	if err != nil {
		return err
	}
	request := client.Bulk{Action: a.name, Filter: client.Filter(filter), Rate: a.rate, Version: options.Version, Rename: options.Rename, DryRun: true}
	count, err := c.Jobs.Start(ctx, request)
	if err == nil {
		count, err = a.followJob(ctx, c, count)
	}
	if err != nil {
		return err
	}
	if count.LeftOut > 0 {
		a.screen.Notes.Linef("Left out %s that it cannot %s; the last cause: %s", words.Count(count.LeftOut, "run"), a.name, count.LeftOutBecause)
	} else if count.Matched == 0 {
		hintAtWorkflow(ctx, c, a.screen.Notes, filter.Workflow)
	}
	plan := fmt.Sprintf("This would %s %s", a.name, words.Count(count.Matched, "run"))
	if count.Rate > 0 && count.Matched > 0 {
		plan += fmt.Sprintf(", at %g a second", count.Rate)
	}
	switch {
	case a.dryRun:
		if count.Matched > 0 {
			a.screen.Notes.Linef("To act on just these runs, use `bide bulk start %s`.", count.ID)
		}
		return a.screen.Say(count, "%s.", plan)
	case !a.yes && (!screen.IsTerminal(os.Stdin) || !a.screen.Notes.IsTerminal()):
		return command.Usagef("nothing was done, since there is no terminal to ask on. %s; add --yes to go ahead", plan)
	case count.Matched == 0:
		return a.screen.Say(count, "No runs match.")
	case !a.yes && !a.screen.Notes.Confirm(os.Stdin, plan+". Go ahead?"):
		return errors.New("nothing was done")
	}

	job, err := c.Jobs.StartCounted(ctx, count.ID)
	if err != nil {
		return err
	}
	a.screen.Notes.Linef("Started job %s on %s. It goes on if you interrupt; stop it with `bide bulk stop %[1]s`.", job.ID, words.Count(count.Matched, "run"))
	if job, err = a.followJob(ctx, c, job); err != nil {
		return err
	}
	if err := a.screen.Say(job, "%s %s.", a.past, words.Count(job.Done, "run")); err != nil {
		return err
	}
	return shortfall(job)
}

func shortfall(job apitypes.Job) error {
	switch {
	case job.Status == apitypes.JobStopped:
		return fmt.Errorf("job %s was stopped", job.ID)
	case job.Refused > 0:
		return fmt.Errorf("could not %s %s; the last cause: %s", job.Action, words.Count(job.Refused, "run"), job.Refusal)
	}
	return nil
}

// followJob returns the job once it has ended.
func (a *action) followJob(ctx context.Context, c *client.Client, job apitypes.Job) (_ apitypes.Job, err error) {
	err = poll(a.screen.Notes, func() (string, bool, error) {
		if job.EndedAt.IsZero() {
			job, err = c.Jobs.Get(ctx, job.ID)
		}
		if job.Status == apitypes.JobCounting {
			return fmt.Sprintf("Counting: %d so far", job.Matched), false, err
		}
		return fmt.Sprintf("%d of %d", job.Done+job.Refused, job.Matched), !job.EndedAt.IsZero(), err
	})
	return job, err
}
