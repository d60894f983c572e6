package remote

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// calendarCommands is `bide calendars`.
type calendarCommands tools

func (g calendarCommands) group() *cobra.Command {
	return command.Group("calendars", "See and delete stored calendars; apply stores them", `
  bide calendars list
  bide calendars show berlin-office`, g.list(), g.show(), g.export(), g.delete())
}

func (g calendarCommands) list() *cobra.Command {
	return g.server.command("list", "List calendars", `
  bide calendars list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, g.screen, c.Calendars.List(), paging{}, columns[apitypes.Calendar]{
			headings: []string{"Name", "Time zone", "Stored", "Description"},
			row: func(calendar apitypes.Calendar) []any {
				return []any{calendar.Name, calendar.Timezone, screen.Time(calendar.UpdatedAt, calendar.Timezone), calendar.Description}
			},
			empty: "There are no calendars; store some with `bide apply`.",
		})
	})
}

func (g calendarCommands) show() *cobra.Command {
	return g.server.command("show NAME", "Show whether a calendar is open, and which workflows use it", `
  bide calendars show berlin-office`, func(ctx context.Context, c *client.Client, args []string) error {
		calendar, err := c.Calendars.Get(ctx, args[0])
		if err != nil {
			return err
		}
		now := "open"
		if calendar.Problem != "" {
			now = "unknown, since " + calendar.Problem
		} else if !calendar.ClosedUntil.IsZero() {
			now = "closed until " + screen.Time(calendar.ClosedUntil, calendar.Timezone)
		}
		return g.screen.Print(calendar, func() {
			g.screen.Out.Facts([][2]string{
				{"Name", calendar.Name}, {"Description", calendar.Description}, {"Time zone", calendar.Timezone}, {"Now", now},
				{"Used by", strings.Join(calendar.UsedBy, ", ")}, {"Stored", screen.Time(calendar.UpdatedAt, calendar.Timezone)},
			})
		})
	})
}

func (g calendarCommands) export() *cobra.Command {
	return g.server.command("export NAME", "Print a calendar's document, with the text of its iCalendar files", `
  bide calendars export berlin-office > berlin-office.yaml`, func(ctx context.Context, c *client.Client, args []string) error {
		calendar, err := c.Calendars.Get(ctx, args[0])
		if err != nil {
			return err
		}
		return g.screen.Print(calendar, func() { g.screen.Out.Verbatim(calendar.Document) })
	})
}

func (g calendarCommands) delete() *cobra.Command {
	return g.server.command("delete NAME", "Delete a calendar that no workflow uses", `
  bide calendars delete berlin-office`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.Calendars.Delete(ctx, args[0]); err != nil {
			return err
		}
		return g.screen.Say(map[string]string{"deleted": args[0]}, "Deleted calendar %s", args[0])
	})
}
