package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/service"
)

func (a *app) workflows() *cobra.Command {
	return group("workflows", "See, switch, run and delete stored workflows", `
  bide workflows list
  bide workflows show order`,
		a.listWorkflows(), a.showWorkflow(), a.exportWorkflow(), a.listVersions(), a.enable(), a.disable(),
		a.pause(), a.unpause(), a.deleteWorkflow(), a.startRun(), a.rotateToken(), a.settings())
}

func (a *app) listWorkflows() *cobra.Command {
	return a.remote("list", "List workflows", `
  bide workflows list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, a, c.Workflows(), paging{}, columns[service.Workflow]{
			headings: []string{"Name", "Version", "Trigger", "State", "Delayed start", "Next tick", "Description"},
			row: func(w service.Workflow) []any {
				return []any{w.Name, w.Version, w.Trigger, state(w), delayedStart(w), screen.Time(w.NextTick, w.Timezone), w.Description}
			},
			empty: "There are no workflows; store some with `bide apply`.",
		})
	})
}

func state(w service.Workflow) string {
	switch {
	case w.Problem != "":
		return "does not compile"
	case w.Paused && w.Enabled:
		return "paused"
	case w.Paused:
		return "disabled and paused"
	case w.Enabled:
		return "enabled"
	}
	return "disabled"
}

func delayedStart(w service.Workflow) string {
	if w.DelayedStartUntil.IsZero() {
		return w.DelayedStartStatus
	}
	return w.DelayedStartStatus + " until " + screen.Time(w.DelayedStartUntil, w.Timezone)
}

func (a *app) showWorkflow() *cobra.Command {
	return a.remote("show NAME", "Show a workflow, with its webhook's URL", `
  bide workflows show order
  bide workflows show order --json | jq -r .webhook_url`, func(ctx context.Context, c *client.Client, args []string) error {
		w, err := c.Workflow(ctx, args[0])
		if err != nil {
			return err
		}
		return a.print(w, func() {
			a.out.Facts([][2]string{
				{"Name", w.Name}, {"Description", w.Description}, {"Version", fmt.Sprint(w.Version)}, {"State", state(w)}, {"Problem", w.Problem},
				{"Trigger", w.Trigger}, {"Webhook", w.WebhookURL}, {"Next tick", screen.Time(w.NextTick, w.Timezone)},
				{"Time zone", w.Timezone}, {"Delayed start", delayedStart(w)},
			})
		})
	})
}

func (a *app) exportWorkflow() *cobra.Command {
	var number int
	cmd := a.remote("export NAME", "Print a workflow's document", `
  bide workflows export order > order.yaml
  bide workflows export order --version 2`, func(ctx context.Context, c *client.Client, args []string) error {
		if number == 0 {
			w, err := c.Workflow(ctx, args[0])
			if err != nil {
				return err
			}
			number = w.Version
		}
		version, err := c.Version(ctx, args[0], number)
		if err != nil {
			return err
		}
		return a.print(version, func() { a.out.Verbatim(version.Document) })
	})
	cmd.Flags().IntVar(&number, "version", 0, "the `number` of an earlier version")
	return cmd
}

func (a *app) listVersions() *cobra.Command {
	var p paging
	return p.addFlags(a.remote("versions NAME", "List a workflow's versions, newest first", `
  bide workflows versions order`, func(ctx context.Context, c *client.Client, args []string) error {
		zone, err := zoneOf(ctx, c, args[0])
		if err != nil {
			return err
		}
		return printList(ctx, a, c.Versions(args[0]), p, columns[service.Version]{
			headings: []string{"Version", "Stored", "By"},
			row:      func(v service.Version) []any { return []any{v.Version, screen.Time(v.CreatedAt, zone), v.By} },
			empty:    "There are no earlier versions.",
		})
	}))
}
