package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/entry/api"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

// runCommand is `bide run`, with its flags.
type runCommand struct {
	screen *screen.Screen
	input  string
	full   bool
}

func (g *runCommand) command() *cobra.Command {
	cmd := command.New("run FILE", "Run the first workflow in FILE once, with no server", `
  bide run order.yaml --input '{"id": 7}'
  BIDE_SECRET_PAY_KEY=test bide run order.yaml --input @order.json --json`, func(ctx context.Context, args []string) error {
		body, err := command.ReadJSON("--input", g.input)
		if err != nil {
			return err
		}
		documents, err := check.LoadFile(g.screen.Notes, args[0], source.WithCallees)
		if err != nil {
			return err
		}
		if len(documents.Of(source.Workflow)) == 0 {
			return fmt.Errorf("%s holds no workflow, only calendars", args[0])
		}
		return g.runOnce(ctx, documents, body)
	})
	cmd.Flags().StringVar(&g.input, "input", "{}", command.InputHelp)
	cmd.Flags().BoolVar(&g.full, "full", false, "show inputs too, and long values whole")
	return cmd
}

func (g *runCommand) runOnce(ctx context.Context, documents source.Documents, input any) (err error) {
	settings, err := local.ReadSettings(os.Environ())
	if err != nil {
		return err
	}
	g.warnOfMissing(documents, settings)
	workflows := documents.Of(source.Workflow)
	// BIDE_PUBLIC_URL leads to a server, which would not know this run.
	settings.PublicURL = ""
	var callbacks net.Listener
	if slices.ContainsFunc(workflows, func(d source.Document) bool { return len(d.Workflow.Callbacks) > 0 }) {
		if callbacks, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
		defer callbacks.Close()
		settings.PublicURL = local.URL(callbacks)
		g.screen.Notes.Linef("Callbacks are served at %s, for this machine only.", settings.PublicURL)
	}
	watch := newWatcher(g.screen.Notes, workflows)
	if watch.runtime, err = local.Open(local.Config{Settings: settings, Observe: watch.observe, Log: newLog(g.screen.Notes)}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, watch.runtime.Close()) }()

	svc := watch.runtime.Service
	if err := storeForOneRun(ctx, svc, documents); err != nil {
		return err
	}
	admitted, err := svc.Manual.Start(ctx, workflows[0].Name, input, "")
	if err != nil {
		return err
	}
	if admitted.Run == "" {
		return g.screen.NoRun(workflows[0].Name)
	}
	watch.root = admitted.Run
	unfinished := g.workWhileWatched(untilSignal(ctx, g.screen.Notes, drainNote), watch, callbacks)
	status, err := g.printRun(ctx, svc, admitted.Run)
	if err != nil || unfinished != nil {
		return errors.Join(err, unfinished)
	}
	if status != engine.Succeeded {
		return command.ErrReported
	}
	return nil
}

// storeForOneRun arms no schedule, whose ticks would make real calls that nobody asked for.
func storeForOneRun(ctx context.Context, svc *service.Service, documents source.Documents) error {
	for _, d := range documents.Of(source.Workflow) {
		unscheduled := *d.Workflow
		unscheduled.Trigger.Schedule = nil
		if _, err := svc.Workflows.Apply(ctx, &unscheduled, apitypes.ApplyOptions{}); err != nil {
			return err
		}
	}
	return storeCalendars(ctx, svc, documents)
}

func (g *runCommand) workWhileWatched(ctx context.Context, watch *watcher, callbacks net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var group errgroup.Group
	group.Go(func() error {
		defer stop()
		if callbacks == nil {
			watch.runtime.Work(ctx)
			return nil
		}
		routes := http.NewServeMux()
		routes.Handle("/callbacks/", api.New(watch.runtime.Service, api.Config{AdminToken: rand.Text(), Log: newLog(g.screen.Notes)}))
		return watch.runtime.Serve(ctx, callbacks, routes)
	})
	group.Go(func() error {
		defer stop()
		return watch.wait(ctx)
	})
	return group.Wait()
}

// printRun prints the run, and returns its status.
func (g *runCommand) printRun(ctx context.Context, svc *service.Service, id string) (engine.Status, error) {
	run, err := svc.History.Run(ctx, id)
	if err != nil {
		return "", err
	}
	// Nothing is left for a link to lead to once the command has ended.
	if g.full || g.screen.JSON {
		if err := client.FollowLinks(ctx, svc.History, &run); err != nil {
			return "", err
		}
	}
	return run.Status, g.screen.Print(run, func() {
		g.screen.Notes.Linef("")
		g.screen.Out.Run(run, screen.Detail(g.full))
	})
}

// warnOfMissing stands in for the service's warnings, whose advice needs a server.
func (g *runCommand) warnOfMissing(documents source.Documents, settings local.Settings) {
	for _, d := range documents.Of(source.Workflow) {
		var warnings []string
		unset := apitypes.Setup{Secrets: settings.Secrets, Vars: settings.Vars, SendsMail: settings.SendsMail()}.UnsetFor(d.Workflow)
		for _, name := range unset.Secrets {
			warnings = append(warnings, fmt.Sprintf("secret %s is not set; set BIDE_SECRET_%[1]s", name))
		}
		for _, name := range unset.Vars {
			warnings = append(warnings, fmt.Sprintf("var %s is not set; set BIDE_VAR_%[1]s", name))
		}
		for _, name := range d.Workflow.Uses.Workflows {
			if _, found := documents.Find(source.Workflow, name); !found {
				warnings = append(warnings, fmt.Sprintf("workflow %s, which it calls, is not in the same file or folder", name))
			}
		}
		for _, name := range d.Workflow.Uses.Calendars {
			if _, err := documents.Calendar(name); err != nil {
				warnings = append(warnings, err.Error())
			}
		}
		if unset.Mail {
			warnings = append(warnings, "it sends mail, which is not set up; set BIDE_SMTP_URL and BIDE_MAIL_FROM")
		}
		check.Warn(g.screen.Notes, d, warnings)
	}
}
