package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

func (g workflowCommands) enable() *cobra.Command {
	return g.server.command("enable NAME", "Let a workflow start runs", `
  bide workflows enable order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.Enable(ctx, args[0])
		if err != nil {
			return err
		}
		return g.screen.Say(w, "Workflow %s is %s", w.Name, screen.WorkflowState(w))
	})
}

func (g workflowCommands) disable() *cobra.Command {
	var held apitypes.Choice
	return addHeldFlag(g.server.command("disable NAME", "Keep a workflow from starting runs; those under way go on", `
  bide workflows disable order
  bide workflows disable order --held run_at_end`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.Disable(ctx, args[0], held)
		if err != nil {
			return err
		}
		return g.screen.Say(w, "Workflow %s is disabled", w.Name)
	}), &held)
}

func (g workflowCommands) pause() *cobra.Command {
	return g.server.command("pause NAME", "Hold every newly triggered run until unpause; those under way go on", `
  bide workflows pause order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.Pause(ctx, args[0])
		if err != nil {
			return err
		}
		return g.screen.Say(w, "Workflow %s is %s", w.Name, screen.WorkflowState(w))
	})
}

func (g workflowCommands) unpause() *cobra.Command {
	var held apitypes.Choice
	cmd := g.server.command("unpause NAME", "End a pause, and start or cancel the runs that it held", `
  bide workflows unpause order --held run_now`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.Unpause(ctx, args[0], held)
		if err != nil {
			return err
		}
		return g.screen.Say(w, "Workflow %s is %s", w.Name, screen.WorkflowState(w))
	})
	return command.AddChoiceFlag(cmd, "held", "the `choice` for the runs that the pause held", &held, apitypes.RunNow, apitypes.Never)
}

func (g workflowCommands) delete() *cobra.Command {
	var cancelRuns bool
	cmd := g.server.command("delete NAME", "Delete a workflow; its history stays", `
  bide workflows delete order
  bide workflows delete order --cancel`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.Workflows.Delete(ctx, args[0], apitypes.DeleteOptions{CancelRuns: cancelRuns}); err != nil {
			return err
		}
		return g.screen.Say(map[string]string{"deleted": args[0]}, "Deleted workflow %s", args[0])
	})
	cmd.Flags().BoolVar(&cancelRuns, "cancel", false, "cancel its live runs with it")
	return cmd
}

func (g workflowCommands) rotateToken() *cobra.Command {
	return g.server.command("rotate-token NAME", "Give a webhook a new URL; the old one stops working at once", `
  bide workflows rotate-token order`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflows.RotateToken(ctx, args[0])
		if err != nil {
			return err
		}
		if w.WebhookURL == "" {
			return g.screen.Say(w, "Workflow %s has a new token, but no webhook", w.Name)
		}
		return g.screen.Say(w, "%s", w.WebhookURL)
	})
}

func (g workflowCommands) run() *cobra.Command {
	var input string
	var wait bool
	cmd := g.server.command("run NAME", "Run a stored workflow by hand, and print the run's id", `
  bide workflows run order --input '{"id": 7}'
  bide workflows run order --input @order.json --wait`, func(ctx context.Context, c *client.Client, args []string) error {
		body, err := command.ReadJSON("--input", input)
		if err != nil {
			return err
		}
		id, err := c.Runs.Start(ctx, args[0], body)
		switch {
		case err != nil:
			return err
		case id == "":
			return g.screen.NoRun(args[0])
		case wait:
			return g.awaitRun(ctx, c, id)
		}
		return g.screen.Say(map[string]string{"run": id}, "%s", id)
	})
	cmd.Flags().StringVar(&input, "input", "{}", command.InputHelp)
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the run's end, show it, and fail unless it succeeded")
	return g.server.repeatable(cmd)
}

func (g workflowCommands) awaitRun(ctx context.Context, c *client.Client, id string) error {
	g.screen.Notes.Linef("Waiting for run %s, which goes on if you interrupt.", id)
	var run apitypes.Run
	err := poll(g.screen.Notes, func() (progress string, done bool, err error) {
		run, err = c.Runs.Get(ctx, id)
		return string(run.Status), run.Status.Ended(), err
	})
	if err != nil {
		return err
	}
	if err := g.screen.Print(run, func() { g.screen.Out.Run(run, screen.Brief) }); err != nil {
		return err
	}
	if run.Status != engine.Succeeded {
		return command.ErrReported
	}
	return nil
}
