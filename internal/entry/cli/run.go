package cli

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

	"bide/internal/core/engine"
	"bide/internal/entry/api"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

func (a *app) run() *cobra.Command {
	var input string
	var full bool
	cmd := command("run FILE", "Run the first workflow in FILE once, with no server", `
  bide run order.yaml --input '{"id": 7}'
  BIDE_SECRET_PAY_KEY=test bide run order.yaml --input @order.json --json`, func(ctx context.Context, args []string) error {
		body, err := readJSON("--input", input)
		if err != nil {
			return err
		}
		documents, err := a.loadFile(args[0], source.WithCallees)
		if err != nil {
			return err
		}
		if len(documents.Of(source.Workflow)) == 0 {
			return fmt.Errorf("%s holds no workflow, only calendars", args[0])
		}
		return a.runOnce(ctx, documents, body, full)
	})
	cmd.Flags().StringVar(&input, "input", "{}", inputHelp)
	cmd.Flags().BoolVar(&full, "full", false, "show inputs too, and long values whole")
	return cmd
}

const inputHelp = "the run's trigger.body: `JSON`, @FILE, or @- for standard input"

func (a *app) runOnce(ctx context.Context, documents source.Documents, input any, full bool) (err error) {
	settings, err := local.ReadSettings(os.Environ())
	if err != nil {
		return err
	}
	a.warnOfMissing(documents, settings)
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
		a.notes.Linef("Callbacks are served at %s, for this machine only.", settings.PublicURL)
	}
	watch := newWatcher(a.notes, workflows)
	if watch.runtime, err = local.Open(local.Config{Settings: settings, Observe: watch.observe, Log: a.log()}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, watch.runtime.Close()) }()

	svc := watch.runtime.Service
	if err := storeForOneRun(ctx, svc, documents); err != nil {
		return err
	}
	admitted, err := svc.Start(ctx, workflows[0].Name, input, "")
	if err != nil {
		return err
	}
	if watch.root = admitted.Run; admitted.Run == "" {
		return a.noRun(workflows[0].Name)
	}
	unfinished := a.workWhileWatched(a.untilSignal(ctx, drainNote), watch, callbacks)
	return errors.Join(a.printOutcome(ctx, svc, admitted.Run, full, unfinished == nil), unfinished)
}

// storeForOneRun arms no schedule, whose ticks would make real calls that nobody asked for.
func storeForOneRun(ctx context.Context, svc *service.Service, documents source.Documents) error {
	for _, d := range documents.Of(source.Workflow) {
		unscheduled := *d.Workflow
		unscheduled.Trigger.Schedule = nil
		if _, err := svc.Apply(ctx, &unscheduled, service.ApplyOptions{}); err != nil {
			return err
		}
	}
	return storeCalendars(ctx, svc, documents)
}

func (a *app) workWhileWatched(ctx context.Context, watch *watcher, callbacks net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var group errgroup.Group
	group.Go(func() error {
		defer stop()
		if callbacks == nil {
			watch.runtime.Work(ctx)
			return nil
		}
		routes := http.NewServeMux()
		routes.Handle("/callbacks/", api.New(watch.runtime.Service, api.Config{AdminToken: rand.Text(), Log: a.log()}))
		return watch.runtime.Serve(ctx, callbacks, routes)
	})
	group.Go(func() error {
		defer stop()
		return watch.wait(ctx)
	})
	return group.Wait()
}

// printOutcome prints the run, and fails unless it succeeded or the caller has a failure of its own to tell.
func (a *app) printOutcome(ctx context.Context, svc *service.Service, id string, full, judge bool) error {
	run, err := svc.Run(ctx, id)
	// Nothing is left for a link to lead to once the command has ended.
	if err == nil && (full || a.json) {
		err = followLinks(ctx, svc, &run)
	}
	if err == nil {
		err = a.print(run, func() {
			a.notes.Linef("")
			a.out.Run(run, full)
		})
	}
	if err == nil && judge && run.Status != engine.Succeeded {
		return errReported
	}
	return err
}

func (a *app) noRun(workflow string) error {
	if err := a.print(map[string]any{"run": nil}, func() {}); err != nil {
		return err
	}
	return fmt.Errorf("the if of workflow %s does not hold for this input, so there is no run", workflow)
}

// warnOfMissing stands in for the service's warnings, whose advice needs a server.
func (a *app) warnOfMissing(documents source.Documents, settings local.Settings) {
	for _, d := range documents.Of(source.Workflow) {
		var warnings []string
		unset := service.UnsetIn(d.Workflow, settings.Secrets, settings.Vars, settings.SendsMail())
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
			if _, err := calendarNamed(documents, name); err != nil {
				warnings = append(warnings, err.Error())
			}
		}
		if unset.Mail {
			warnings = append(warnings, "it sends mail, which is not set up; set BIDE_SMTP_URL and BIDE_MAIL_FROM")
		}
		a.warn(d, warnings)
	}
}
