package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bide/internal/base/times"
	"bide/internal/core/calendar"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
)

// listedTime has the year, which the times in a reason leave out.
const listedTime = "Mon 2 Jan 2006 15:04 MST"

func (a *app) windows() *cobra.Command {
	var from, to string
	cmd := command("windows FILE", "List the periods in which the first workflow or calendar in FILE holds runs", `
  bide windows order.yaml
  bide windows office.yaml --from 2027-01-01 --to 2030-01-01 --json`, func(_ context.Context, args []string) error {
		documents, err := a.loadFile(args[0], source.WithCalendars)
		if err != nil {
			return err
		}
		zone := ownZone(documents[0])
		start, err := timeFlag("--from", from, zone, time.Now())
		if err != nil {
			return err
		}
		end, err := timeFlag("--to", to, zone, start.AddDate(1, 0, 0))
		if err != nil {
			return err
		}
		if !end.After(start) {
			return usagef("--to must be after --from, which is now unless it is given")
		}
		periods, err := heldPeriods(documents, start, end)
		if err != nil {
			return err
		}
		return a.printWindows(documents[0], periods, start, end)
	})
	cmd.Flags().StringVar(&from, "from", "", "the `time` to list from, in the document's zone (default now)")
	cmd.Flags().StringVar(&to, "to", "", "the `time` to list up to (default a year later)")
	return cmd
}

func timeFlag(name, text string, zone *time.Location, fallback time.Time) (time.Time, error) {
	if text == "" {
		return fallback, nil
	}
	t, err := times.ParseTime(text, zone)
	if err != nil {
		return t, usagef("%s: %w", name, err)
	}
	return t, nil
}

func ownZone(d source.Document) *time.Location {
	if d.Kind == source.Calendar {
		return d.Calendar.Zone
	}
	return d.Workflow.Zone
}

func calendarNamed(documents source.Documents, name string) (*calendar.Calendar, error) {
	d, found := documents.Find(source.Calendar, name)
	if !found {
		return nil, fmt.Errorf("calendar %s is not in the same file or folder; if a server has it, save it there with `bide calendars export %[1]s`", name)
	}
	return d.Calendar, nil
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
		days, err := calendarNamed(documents, delay.Calendar)
		if err != nil {
			return nil, err
		}
		return days.Closed(from, to)
	}
}

func (a *app) printWindows(d source.Document, periods []times.Period, from, to time.Time) error {
	type period struct {
		Start time.Time `json:"start"`
		End   time.Time `json:"end"`
	}
	local := func(t time.Time) string { return t.In(ownZone(d)).Format(listedTime) }
	switch {
	case len(periods) > 0:
	case d.Kind == source.Calendar:
		a.notes.Linef("Calendar %s is open from %s to %s.", d.Name, local(from), local(to))
	case d.Workflow.Settings.DelayedStart == nil:
		a.notes.Linef("Workflow %s has no delayed start.", d.Name)
	case d.Workflow.Settings.DelayedStart.Always > 0:
		a.notes.Linef("Workflow %s has no window: it holds every run for %s.", d.Name, times.FormatDuration(d.Workflow.Settings.DelayedStart.Always))
	default:
		a.notes.Linef("Workflow %s holds no runs from %s to %s.", d.Name, local(from), local(to))
	}
	listed, table := []period{}, screen.NewTable("Start", "End")
	for _, p := range periods {
		listed = append(listed, period{p.Start.UTC(), p.End.UTC()})
		table.Add(local(p.Start), local(p.End))
	}
	return a.print(listed, func() { a.out.Table(table) })
}
