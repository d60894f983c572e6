package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/service"
)

func (a *app) calendars() *cobra.Command {
	return group("calendars", "See and delete stored calendars; apply stores them", `
  bide calendars list
  bide calendars show berlin-office`, a.listCalendars(), a.showCalendar(), a.exportCalendar(), a.deleteCalendar())
}

func (a *app) listCalendars() *cobra.Command {
	return a.remote("list", "List calendars", `
  bide calendars list`, func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, a, c.Calendars(), paging{}, columns[service.Calendar]{
			headings: []string{"Name", "Time zone", "Stored", "Description"},
			row: func(calendar service.Calendar) []any {
				return []any{calendar.Name, calendar.Timezone, screen.Time(calendar.UpdatedAt, calendar.Timezone), calendar.Description}
			},
			empty: "There are no calendars; store some with `bide apply`.",
		})
	})
}

func (a *app) showCalendar() *cobra.Command {
	return a.remote("show NAME", "Show whether a calendar is open, and which workflows use it", `
  bide calendars show berlin-office`, func(ctx context.Context, c *client.Client, args []string) error {
		calendar, err := c.Calendar(ctx, args[0])
		if err != nil {
			return err
		}
		now := "open"
		if calendar.Problem != "" {
			now = "unknown, since " + calendar.Problem
		} else if !calendar.ClosedUntil.IsZero() {
			now = "closed until " + screen.Time(calendar.ClosedUntil, calendar.Timezone)
		}
		return a.print(calendar, func() {
			a.out.Facts([][2]string{
				{"Name", calendar.Name}, {"Description", calendar.Description}, {"Time zone", calendar.Timezone}, {"Now", now},
				{"Used by", strings.Join(calendar.UsedBy, ", ")}, {"Stored", screen.Time(calendar.UpdatedAt, calendar.Timezone)},
			})
		})
	})
}

func (a *app) exportCalendar() *cobra.Command {
	return a.remote("export NAME", "Print a calendar's document, with the text of its iCalendar files", `
  bide calendars export berlin-office > berlin-office.yaml`, func(ctx context.Context, c *client.Client, args []string) error {
		calendar, err := c.Calendar(ctx, args[0])
		if err != nil {
			return err
		}
		return a.print(calendar, func() { a.out.Verbatim(calendar.Document) })
	})
}

func (a *app) deleteCalendar() *cobra.Command {
	return a.remote("delete NAME", "Delete a calendar that no workflow uses", `
  bide calendars delete berlin-office`, func(ctx context.Context, c *client.Client, args []string) error {
		if err := c.DeleteCalendar(ctx, args[0]); err != nil {
			return err
		}
		return a.say(map[string]string{"deleted": args[0]}, "Deleted calendar %s", args[0])
	})
}
