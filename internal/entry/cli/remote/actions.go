package remote

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
)

// action is a command that acts on runs, by id or in bulk.
type action struct {
	tools
	name apitypes.Action
	// past is the action as it is told of afterwards: "Cancelled".
	past string

	filters     filterFlags
	dryRun, yes bool
	rate        float64
	input       string
	current     bool
	force       bool
	renames     []string
}

func (g runCommands) cancel() *cobra.Command {
	return (&action{tools: tools(g), name: apitypes.CancelRuns, past: "Cancelled"}).command("Cancel live runs, and the children that they wait for", `
  bide runs cancel 01JNB8W5T3Q6X9R2M4K7D0ZC1V
  bide runs cancel --workflow order --status waiting --older-than 30d --yes`)
}

const forceHelp = "by id, also a failed run that has been rerun or restarted already, whose work may then be done twice"

func (g runCommands) rerun() *cobra.Command {
	act := &action{tools: tools(g), name: apitypes.RerunRuns, past: "Reran"}
	cmd := act.command("Make new runs from ended ones; in bulk, by default from those that failed or timed out", `
  bide runs rerun 01JNB8W5T3Q6X9R2M4K7D0ZC1V --input '{"id": 8}'
  bide runs rerun --workflow order --since 2h --rate 1`)
	cmd.Flags().StringVar(&act.input, "input", "", "by id, a new body, event or record for the trigger: `JSON`, @FILE, or @- for standard input")
	cmd.Flags().BoolVar(&act.force, "force", false, forceHelp)
	return g.server.repeatable(cmd)
}

func (g runCommands) resume() *cobra.Command {
	act := &action{tools: tools(g), name: apitypes.ResumeRuns, past: "Resumed"}
	cmd := act.command("Go on with runs that failed or timed out, repeating no step that succeeded", `
  bide runs resume 01JNB8W5T3Q6X9R2M4K7D0ZC1V
  bide runs resume --workflow order --step charge --error 503 --current
  bide runs resume 01JNB8W5T3Q6X9R2M4K7D0ZC1V --current --rename charge=take_payment --rename note=null`)
	cmd.Flags().StringSliceVar(&act.renames, "rename", nil, "with --current, what became of a step that this version lacks: `OLD=NEW`, or OLD=null if it is gone")
	cmd.Flags().BoolVar(&act.current, "current", false, "go on with the workflow's current version, and not the run's own")
	cmd.Flags().BoolVar(&act.force, "force", false, forceHelp)
	return cmd
}

func (g runCommands) release() *cobra.Command {
	return (&action{tools: tools(g), name: apitypes.ReleaseRuns, past: "Released"}).command("Let held runs start now", `
  bide runs release 01JNB8W5T3Q6X9R2M4K7D0ZC1V
  bide runs release --workflow order --rate 10`)
}

func (a *action) command(short, example string) *cobra.Command {
	cmd := a.filters.addFlags(a.server.command(string(a.name)+" [ID...]", short, example, a.act))
	cmd.Flags().BoolVar(&a.dryRun, "dry-run", false, "only count the runs that the filters match")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "act on the runs that the filters match without asking")
	cmd.Flags().Float64Var(&a.rate, "rate", 0, "in bulk, how many `runs` a second (default 5, and for cancel no limit)")
	cmd.Args = func(cmd *cobra.Command, ids []string) error {
		bulk, err := a.filters.given()
		switch {
		case err != nil:
			return err
		case len(ids) == 0 && !bulk:
			return command.Usagef("name runs by their ids, or select them with a filter such as --workflow or --status")
		case len(ids) > 0 && (bulk || a.dryRun || a.rate != 0):
			return command.Usagef("the filters, --dry-run and --rate are for acting in bulk; leave them out, or the ids")
		case bulk && a.input != "":
			return command.Usagef("--input is for runs that are named by their ids")
		case len(a.renames) > 0 && !a.current:
			return command.Usagef("--rename is for runs that move to another version; add --current")
		case bulk && a.force:
			return command.Usagef("--force is for runs that are named by their ids")
		case cmd.Flags().Changed("rate") && !(a.rate > 0):
			return command.Usagef("--rate must be above 0")
		}
		return nil
	}
	return cmd
}

func (a *action) act(ctx context.Context, c *client.Client, ids []string) error {
	rename, err := apitypes.ParseRename(a.renames)
	if err != nil {
		return command.Usagef("--rename: %w", err)
	}
	options := client.ActionOptions{Rename: rename, Force: a.force}
	if a.current {
		options.Version = "current"
	}
	if a.input != "" {
		input, err := command.ReadJSON("--input", a.input)
		if err != nil {
			return err
		}
		options.Input = &input
	}
	if len(ids) == 0 {
		return a.inBulk(ctx, c, options)
	}
	return a.byID(ctx, c, ids, options)
}

// byID goes on past a run that is refused. Its JSON is the run, or for several ids a list.
func (a *action) byID(ctx context.Context, c *client.Client, ids []string, options client.ActionOptions) error {
	var failed error
	runs := []apitypes.Run{}
	for _, id := range ids {
		run, err := c.Runs.Act(ctx, a.name, id, options)
		if err != nil {
			a.tellRefused(err)
			failed = command.ErrReported
			continue
		}
		runs = append(runs, run)
		if !a.screen.JSON {
			a.tellDone(run)
		}
	}
	switch {
	case a.screen.JSON && len(ids) > 1:
		return errors.Join(a.screen.Out.JSON(apitypes.List[apitypes.Run]{Items: runs}), failed)
	case a.screen.JSON && failed == nil:
		return a.screen.Out.JSON(runs[0])
	}
	return failed
}

func (a *action) tellRefused(err error) {
	a.screen.Notes.Linef("bide: %v", err)
	if refusal, is := errors.AsType[*problem.Error](err); is && len(refusal.MissingSteps) > 0 {
		a.screen.Notes.Linef("On the command line, that is --rename %s=NEW_ID, or --rename %[1]s=null.", refusal.MissingSteps[0])
	}
}

func (a *action) tellDone(run apitypes.Run) {
	if a.name == apitypes.RerunRuns {
		a.screen.Out.Linef("%s run %s as %s", a.past, run.Parent, run.ID)
	} else {
		a.screen.Out.Linef("%s run %s", a.past, run.ID)
	}
}
