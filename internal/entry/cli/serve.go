package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/console/page"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

const drainNote = "Stopping once the attempts in flight are stored. Interrupt again to stop at once."

func (a *app) serve() *cobra.Command {
	var address string
	cmd := command("serve [PATH...]", "Run the engine, its API and the console here, after applying the documents at PATH", `
  bide serve workflows/
  BIDE_PUBLIC_URL=https://bide.example.com bide serve --listen :8080 --data /var/lib/bide`,
		func(ctx context.Context, paths []string) error {
			if _, _, err := net.SplitHostPort(address); err != nil {
				return usagef("--listen is %q, but it must be a host and a port, such as 127.0.0.1:8080", address)
			}
			if a.data == "" {
				return usagef("--data must name a folder")
			}
			documents, err := source.Load(paths...)
			// Slips are judged once the store is open, since they pass in what it holds already.
			if err == nil && !documents.Compiles() {
				err = a.check(documents)
			}
			if err != nil {
				return fmt.Errorf("%w; nothing was applied", err)
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			defer listener.Close()
			return a.serveOn(a.untilSignal(ctx, drainNote), listener, documents)
		})
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes a free one")
	return cmd
}

func (a *app) serveOn(ctx context.Context, listener net.Listener, documents source.Documents) (err error) {
	settings, err := local.ReadSettings(os.Environ())
	if err != nil {
		return err
	}
	url, folder, log := local.URL(listener), local.Folder(a.data), a.log()
	settings.PublicURL = cmp.Or(settings.PublicURL, url)
	runtime, err := local.Open(local.Config{Settings: settings, Folder: folder, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runtime.Close()) }()

	// A signal during the start is heeded by Serve, once the documents are all in.
	starting := context.WithoutCancel(ctx)
	if err := a.checkAtStart(starting, runtime.Service, documents); err != nil {
		return err
	}
	token := tokenFromEnvironment()
	if token == "" {
		if token, err = folder.EnsureToken(); err != nil {
			return err
		}
		a.notes.Linef("The admin token is in %s", folder.TokenPath())
	}
	if err := a.applyAtStart(starting, runtime.Service, documents); err != nil {
		return err
	}
	if err := folder.Announce(url); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Withdraw()) }()
	if err := a.greet(starting, runtime.Service, url, token); err != nil {
		return err
	}
	return runtime.Serve(ctx, listener, api.New(runtime.Service, api.Config{AdminToken: token, Log: log, Backup: runtime.Backup}))
}

func (a *app) log() *slog.Logger { return slog.New(slog.NewTextHandler(a.notes, nil)) }

// checkAtStart lets a slip pass in a file that was applied before, so that it stops no server that ran with it.
func (a *app) checkAtStart(ctx context.Context, svc *service.Service, documents source.Documents) error {
	err := documents.ExcuseStored(func(w *workflow.Workflow) (bool, error) { return svc.WasApplied(ctx, w) })
	if err == nil {
		err = a.check(documents)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was applied", err)
	}
	return nil
}

// applyAtStart keeps the stored version of a workflow whose change is refused, since the server must come up for its runs.
func (a *app) applyAtStart(ctx context.Context, svc *service.Service, documents source.Documents) error {
	ctx = service.WithActor(ctx, "bide serve")
	if err := storeCalendars(ctx, svc, documents); err != nil {
		return err
	}
	var needs setUp
	for _, d := range documents.Of(source.Workflow) {
		applied, err := svc.Apply(ctx, d.Workflow, service.ApplyOptions{FromFile: true})
		if errors.Is(err, service.ErrRefused) {
			applied.Warnings = []string{fmt.Sprintf("the stored version is kept, since %v", err)}
		} else if err != nil {
			return fmt.Errorf("%s: %w", d.File, err)
		}
		a.warn(d, news(needs.take(applied), d, documents))
	}
	a.warnOfSetUp(needs)
	return nil
}

func storeCalendars(ctx context.Context, svc *service.Service, documents source.Documents) error {
	for _, d := range documents.Of(source.Calendar) {
		if _, err := svc.ApplyCalendar(ctx, d.Calendar, false); err != nil {
			return fmt.Errorf("%s: %w", d.File, err)
		}
	}
	return nil
}

// greet prints the addresses. What is no terminal may be a log, and gets no webhook's token and no link that signs in.
func (a *app) greet(ctx context.Context, svc *service.Service, url, token string) error {
	workflows, err := client.Pages[service.Workflow](svc.Workflows).All(ctx)
	if err != nil {
		return err
	}
	table := screen.NewTable()
	for i, w := range workflows {
		note := ""
		if bare := w.WithoutToken(); !a.out.IsTerminal() && bare.WebhookURL != w.WebhookURL {
			w, note = bare, fmt.Sprintf("(needs its token: see `bide workflows show %s`)", w.Name)
		}
		if !w.Enabled || w.Paused || w.Problem != "" {
			note = "(" + state(w) + ")"
		}
		workflows[i] = w
		table.Add("  "+w.Name, cmp.Or(w.WebhookURL, w.Trigger+" trigger"), note)
	}
	console := svc.BaseURL(ctx) + page.Root
	if a.out.IsTerminal() {
		if console, err = page.SignInLink(ctx, svc, token); err != nil {
			return err
		}
	}
	return a.print(map[string]any{"url": url, "workflows": workflows}, func() {
		a.out.Linef("Bide is listening on %s", url)
		a.out.Table(table)
		a.out.Linef("Open the console: %s", console)
	})
}
