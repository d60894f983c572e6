package offline

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"bide/internal/base/times"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
)

// listedTime has the year, which the times in a reason leave out.
const listedTime = "Mon 2 Jan 2006 15:04 MST"

// windowsCommand is `bide windows`.
type windowsCommand struct{ screen *screen.Screen }

func (g windowsCommand) command() *cobra.Command {
	var from, to string
	cmd := command.New("windows FILE", "List the periods in which the first workflow or calendar in FILE holds runs", `
  bide windows order.yaml
  bide windows office.yaml --from 2027-01-01 --to 2030-01-01 --json`, func(_ context.Context, args []string) error {
		documents, err := check.LoadFile(g.screen.Notes, args[0], source.WithCalendars)
		if err != nil {
			return err
		}
		zone := ownZone(documents[0])
		start, err := command.TimeFlag("--from", from, zone, time.Now())
		if err != nil {
			return err
		}
		end, err := command.TimeFlag("--to", to, zone, start.AddDate(1, 0, 0))
		if err != nil {
			return err
		}
		if !end.After(start) {
			return command.Usagef("--to must be after --from, which is now unless it is given")
		}
		periods, err := heldPeriods(documents, start, end)
		if err != nil {
			return err
		}
		return g.print(documents[0], periods, start, end)
	})
	cmd.Flags().StringVar(&from, "from", "", "the `time` to list from, in the document's zone (default now)")
	cmd.Flags().StringVar(&to, "to", "", "the `time` to list up to (default a year later)")
	return cmd
}

func ownZone(d source.Document) *time.Location {
	if d.Kind == source.Calendar {
		return d.Calendar.Zone
	}
	return d.Workflow.Zone
}

// heldPeriods returns those of the first document.
func heldPeriods(documents source.Documents, from, to time.Time) ([]times.Period, error) {
	first := documents[0]
	if first.Kind == source.Calendar {
		return first.Calendar.Closed(from, to)
	}
	switch delay := first.Workflow.Settings.DelayedStart; {
	case delay == nil || delay.Always > 0:
		return nil, nil
	case delay.Window != nil:
		return delay.Window.Periods(from, to), nil
	default:
		days, err := documents.Calendar(delay.Calendar)
		if err != nil {
			return nil, err
		}
		return days.Closed(from, to)
	}
}

func (g windowsCommand) print(d source.Document, periods []times.Period, from, to time.Time) error {
	type period struct {
		Start time.Time `json:"start"`
		End   time.Time `json:"end"`
	}
	local := func(t time.Time) string { return t.In(ownZone(d)).Format(listedTime) }
	switch {
	case len(periods) > 0:
	case d.Kind == source.Calendar:
		g.screen.Notes.Linef("Calendar %s is open from %s to %s.", d.Name, local(from), local(to))
	case d.Workflow.Settings.DelayedStart == nil:
		g.screen.Notes.Linef("Workflow %s has no delayed start.", d.Name)
	case d.Workflow.Settings.DelayedStart.Always > 0:
		g.screen.Notes.Linef("Workflow %s has no window: it holds every run for %s.", d.Name, times.FormatDuration(d.Workflow.Settings.DelayedStart.Always))
	default:
		g.screen.Notes.Linef("Workflow %s holds no runs from %s to %s.", d.Name, local(from), local(to))
	}
	listed := []period{}
	table := screen.NewTable("Start", "End")
	for _, p := range periods {
		listed = append(listed, period{p.Start.UTC(), p.End.UTC()})
		table.Add(local(p.Start), local(p.End))
	}
	return g.screen.Print(listed, func() { g.screen.Out.Table(table) })
}
