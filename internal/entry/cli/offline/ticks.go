package offline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bide/internal/base/words"
	"bide/internal/core/calendar"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
)

const maxTicks = 10_000

// ticksCommand is `bide ticks`.
type ticksCommand struct{ screen *screen.Screen }

func (g ticksCommand) command() *cobra.Command {
	var from string
	var count int
	cmd := command.New("ticks FILE", "List the next times of the first schedule in FILE", `
  bide ticks report.yaml
  bide ticks report.yaml --from 2027-01-01 --count 12 --json`, func(_ context.Context, args []string) error {
		if count < 1 || count > maxTicks {
			return command.Usagef("--count is %d, but it must be between 1 and %d", count, maxTicks)
		}
		documents, err := check.LoadFile(g.screen.Notes, args[0], source.WithCalendars)
		if err != nil {
			return err
		}
		first := slices.IndexFunc(documents, func(d source.Document) bool { return d.Workflow != nil && d.Workflow.Trigger.Schedule != nil })
		if first < 0 {
			return fmt.Errorf(`no workflow in %s has a schedule, such as trigger: {schedule: {cron: "0 9 * * *"}}`, args[0])
		}
		schedule := documents[first].Workflow.Trigger.Schedule
		after, err := command.TimeFlag("--from", from, schedule.Zone, time.Now())
		if err != nil {
			return err
		}
		var days *calendar.Calendar
		if schedule.Calendar != "" {
			if days, err = documents.Calendar(schedule.Calendar); err != nil {
				return err
			}
		}
		// As if it were applied then: a server counts `every` from that minute.
		ticks, err := schedule.Ticks(after, after.Truncate(time.Minute), count, days)
		if err != nil {
			return err
		}
		if len(ticks) < count {
			g.screen.Notes.Linef("Found %s, and then none for ten years.", words.Count(len(ticks), "time"))
		}
		return g.print(ticks, schedule.Zone)
	})
	cmd.Flags().StringVar(&from, "from", "", "the `time` to list after, in the workflow's zone (default now)")
	cmd.Flags().IntVar(&count, "count", 10, "how `many` times to list")
	return cmd
}

func (g ticksCommand) print(ticks []time.Time, zone *time.Location) error {
	return g.screen.Print(ticks, func() {
		layout := listedTime
		if slices.ContainsFunc(ticks, func(tick time.Time) bool { return tick.Second() != 0 }) {
			layout = "Mon 2 Jan 2006 15:04:05 MST"
		}
		for _, tick := range ticks {
			g.screen.Out.Linef("%s", tick.In(zone).Format(layout))
		}
	})
}
