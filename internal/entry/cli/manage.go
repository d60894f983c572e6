package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"bide/internal/core/engine"
	"bide/internal/entry/cli/client"
	"bide/internal/ledger"
	"bide/internal/service"
)

func (a *app) enable() *cobra.Command {
	return a.remote("enable NAME", "Let a workflow start runs", `
  bide workflows enable order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Enable(ctx, args[0])
		if err != nil {
			return err
		}
		return a.say(w, "Workflow %s is %s", w.Name, state(w))
	})
}

func (a *app) disable() *cobra.Command {
	var held ledger.Choice
	return addHeldFlag(a.remote("disable NAME", "Keep a workflow from starting runs; those under way go on", `
  bide workflows disable order
  bide workflows disable order --held run_at_end`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Disable(ctx, args[0], held)
		if err != nil {
			return err
		}
		return a.say(w, "Workflow %s is disabled", w.Name)
	}), &held)
}

func (a *app) pause() *cobra.Command {
	return a.remote("pause NAME", "Hold every newly triggered run until unpause; those under way go on", `
  bide workflows pause order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Pause(ctx, args[0])
		if err != nil {
			return err
		}
		return a.say(w, "Workflow %s is %s", w.Name, state(w))
	})
}

func (a *app) unpause() *cobra.Command {
	var held ledger.Choice
	cmd := a.remote("unpause NAME", "End a pause, and start or cancel the runs that it held", `
  bide workflows unpause order --held run_now`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Unpause(ctx, args[0], held)
		if err != nil {
			return err
		}
		return a.say(w, "Workflow %s is %s", w.Name, state(w))
	})
	return addChoiceFlag(cmd, "held", "the `choice` for the runs that the pause held", &held, ledger.RunNow, ledger.Never)
}

func (a *app) deleteWorkflow() *cobra.Command {
	var cancelRuns bool
	cmd := a.remote("delete NAME", "Delete a workflow; its history stays", `
  bide workflows delete order
  bide workflows delete order --cancel`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.DeleteWorkflow(ctx, args[0], cancelRuns); err != nil {
			return err
		}
		return a.say(map[string]string{"deleted": args[0]}, "Deleted workflow %s", args[0])
	})
	cmd.Flags().BoolVar(&cancelRuns, "cancel", false, "cancel its live runs with it")
	return cmd
}

func (a *app) rotateToken() *cobra.Command {
	return a.remote("rotate-token NAME", "Give a webhook a new URL; the old one stops working at once", `
  bide workflows rotate-token order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.RotateToken(ctx, args[0])
		if err != nil {
			return err
		}
		if w.WebhookURL == "" {
			return a.say(w, "Workflow %s has a new token, but no webhook", w.Name)
		}
		return a.say(w, "%s", w.WebhookURL)
	})
}

func (a *app) startRun() *cobra.Command {
	var input string
	var wait bool
	cmd := a.remote("run NAME", "Run a stored workflow by hand, and print the run's id", `
  bide workflows run order --input '{"id": 7}'
  bide workflows run order --input @order.json --wait`, func(ctx context.Context, c *client.Client, args []string) error {
		body, err := readJSON("--input", input)
		if err != nil {
			return err
		}
		id, err := c.Start(ctx, args[0], body)
		switch {
		case err != nil:
			return err
		case id == "":
			return a.noRun(args[0])
		case wait:
			return a.awaitRun(ctx, c, id)
		}
		return a.say(map[string]string{"run": id}, "%s", id)
	})
	cmd.Flags().StringVar(&input, "input", "{}", inputHelp)
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the run's end, show it, and fail unless it succeeded")
	return a.repeatable(cmd)
}

func (a *app) awaitRun(ctx context.Context, c *client.Client, id string) (err error) {
	a.notes.Linef("Waiting for run %s, which goes on if you interrupt.", id)
	var run service.Run
	err = a.poll(func() (string, bool, error) {
		run, err = c.Run(ctx, id)
		return string(run.Status), run.Status.Ended(), err
	})
	if err == nil {
		err = a.print(run, func() { a.out.Run(run, false) })
	}
	if err == nil && run.Status != engine.Succeeded {
		return errReported
	}
	return err
}

// poll looks ever more rarely until the work is done, and shows its progress on a terminal.
func (a *app) poll(look func() (progress string, done bool, err error)) error {
	defer a.notes.Status("")
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		progress, done, err := look()
		if done || err != nil {
			return err
		}
		a.notes.Status(progress)
		time.Sleep(pause)
	}
}
