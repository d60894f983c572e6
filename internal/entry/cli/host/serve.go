package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/connect"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/console/page"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
	"bide/internal/service/caller"
)

// serveCommand is `bide serve`.
type serveCommand struct {
	screen *screen.Screen
	data   *local.Folder
}

func (g serveCommand) command() *cobra.Command {
	var address string
	cmd := command.New("serve [PATH...]", "Run the engine, its API and the console here, after applying the documents at PATH", `
  bide serve workflows/
  BIDE_PUBLIC_URL=https://bide.example.com bide serve --listen :8080 --data /var/lib/bide`,
		func(ctx context.Context, paths []string) error {
			if _, _, err := net.SplitHostPort(address); err != nil {
				return command.Usagef("--listen is %q, but it must be a host and a port, such as 127.0.0.1:8080", address)
			}
			if *g.data == "" {
				return command.Usagef("--data must name a folder")
			}
			documents, err := source.Load(paths...)
			// Slips are judged once the store is open, since they pass in what it holds already.
			if err == nil && !documents.Compiles() {
				err = check.All(g.screen.Notes, documents)
			}
			if err != nil {
				return fmt.Errorf("%w; nothing was applied", err)
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			defer listener.Close()
			return g.serveOn(untilSignal(ctx, g.screen.Notes, drainNote), listener, documents)
		})
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes a free one")
	return cmd
}

func (g serveCommand) serveOn(ctx context.Context, listener net.Listener, documents source.Documents) (err error) {
	settings, err := local.ReadSettings(os.Environ())
	if err != nil {
		return err
	}
	url := local.URL(listener)
	folder := *g.data
	log := newLog(g.screen.Notes)
	settings.PublicURL = cmp.Or(settings.PublicURL, url)
	runtime, err := local.Open(local.Config{Settings: settings, Folder: folder, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runtime.Close()) }()

	// A signal during the start is heeded by Serve, once the documents are all in.
	starting := context.WithoutCancel(ctx)
	if err := g.checkAtStart(starting, runtime.Service, documents); err != nil {
		return err
	}
	token := connect.TokenFromEnvironment()
	if token == "" {
		if token, err = folder.EnsureToken(); err != nil {
			return err
		}
		g.screen.Notes.Linef("The admin token is in %s", folder.TokenPath())
	}
	if err := g.applyAtStart(starting, runtime.Service, documents); err != nil {
		return err
	}
	if err := folder.Announce(url); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Withdraw()) }()
	if err := g.greet(starting, runtime.Service, url, token); err != nil {
		return err
	}
	return runtime.Serve(ctx, listener, api.New(runtime.Service, api.Config{AdminToken: token, Log: log, Backup: runtime.Backup}))
}

// checkAtStart lets a slip pass in a file that was applied before, so that it stops no server that ran with it.
func (g serveCommand) checkAtStart(ctx context.Context, svc *service.Service, documents source.Documents) error {
	err := documents.ExcuseStored(func(w *workflow.Workflow) (bool, error) { return svc.Workflows.WasApplied(ctx, w) })
	if err == nil {
		err = check.All(g.screen.Notes, documents)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was applied", err)
	}
	return nil
}

// applyAtStart keeps the stored version of a workflow whose change is refused, since the server must come up for its runs.
func (g serveCommand) applyAtStart(ctx context.Context, svc *service.Service, documents source.Documents) error {
	ctx = caller.WithName(ctx, "bide serve")
	if err := storeCalendars(ctx, svc, documents); err != nil {
		return err
	}
	var needs setUp
	for _, d := range documents.Of(source.Workflow) {
		applied, err := svc.Workflows.Apply(ctx, d.Workflow, apitypes.ApplyOptions{FromFile: true})
		if errors.Is(err, refuse.ErrRefused) {
			applied.Warnings = []string{fmt.Sprintf("the stored version is kept, since %v", err)}
		} else if err != nil {
			return fmt.Errorf("%s: %w", d.File, err)
		}
		check.Warn(g.screen.Notes, d, check.NewWarnings(needs.take(applied), d, documents))
	}
	needs.warn(g.screen.Notes)
	return nil
}

func storeCalendars(ctx context.Context, svc *service.Service, documents source.Documents) error {
	for _, d := range documents.Of(source.Calendar) {
		if _, err := svc.Calendars.Apply(ctx, d.Calendar, apitypes.ApplyOptions{}); err != nil {
			return fmt.Errorf("%s: %w", d.File, err)
		}
	}
	return nil
}

// greet prints the addresses. What is no terminal may be a log, and gets no webhook's token and no link that signs in.
func (g serveCommand) greet(ctx context.Context, svc *service.Service, url, token string) error {
	workflows, err := client.Pages[apitypes.Workflow](svc.Directory.Workflows).All(ctx)
	if err != nil {
		return err
	}
	table := screen.NewTable()
	for i, w := range workflows {
		note := ""
		if bare := w.WithoutToken(); !g.screen.Out.IsTerminal() && bare.WebhookURL != w.WebhookURL {
			w = bare
			note = fmt.Sprintf("(needs its token: see `bide workflows show %s`)", w.Name)
		}
		if !w.Enabled || w.Paused || w.Problem != "" {
			note = "(" + screen.WorkflowState(w) + ")"
		}
		workflows[i] = w
		table.Add("  "+w.Name, cmp.Or(w.WebhookURL, w.Trigger+" trigger"), note)
	}
	console := svc.BaseURL(ctx) + page.Root
	if g.screen.Out.IsTerminal() {
		if console, err = page.SignInLink(ctx, svc, token); err != nil {
			return err
		}
	}
	return g.screen.Print(map[string]any{"url": url, "workflows": workflows}, func() {
		g.screen.Out.Linef("Bide is listening on %s", url)
		g.screen.Out.Table(table)
		g.screen.Out.Linef("Open the console: %s", console)
	})
}
