package remote

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bide/internal/base/suggest"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// filterFlags is the flags that select runs.
type filterFlags struct {
	filter                  client.Filter
	since, until, olderThan string
	set                     *pflag.FlagSet
}

func (f *filterFlags) addFlags(cmd *cobra.Command) *cobra.Command {
	f.set = pflag.NewFlagSet("filters", pflag.ContinueOnError)
	f.set.StringVar(&f.filter.Workflow, "workflow", "", "only runs of the workflow of this `name`")
	f.set.Var(command.Choices(&f.filter.Statuses, engine.RunStatuses), "status", "only runs of these `statuses`, with commas between them")
	f.set.StringVar(&f.filter.Step, "step", "", "only runs that failed or are parked at the step of this `id`")
	f.set.StringVar(&f.filter.Error, "error", "", "only runs with this error code, or this `text` in their reason")
	f.set.StringVar(&f.since, "since", "", "only runs triggered since this `time`, or within a duration such as 2h")
	f.set.StringVar(&f.until, "until", "", "only runs triggered before this `time`")
	f.set.StringVar(&f.olderThan, "older-than", "", "only runs triggered more than this `duration` ago, such as 30d")
	cmd.Flags().AddFlagSet(f.set)
	cmd.MarkFlagsMutuallyExclusive("until", "older-than")
	return cmd
}

// given says whether any filter was. An empty one is refused: a script's unset variable must not select every run.
func (f *filterFlags) given() (some bool, err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		some = true
		if strings.TrimSpace(flag.Value.String()) == "" {
			err = command.Usagef("--%s is empty", flag.Name)
		}
	})
	return some, err
}

// read takes a time without an offset to be in the zone of the workflow, if one is named.
func (f *filterFlags) read(ctx context.Context, c *client.Client) (filter client.Filter, err error) {
	if _, err := f.given(); err != nil {
		return filter, err
	}
	filter = f.filter
	zoneName := "UTC"
	if filter.Workflow != "" && f.since+f.until != "" {
		if zoneName, err = zoneOf(ctx, c, filter.Workflow); err != nil {
			return filter, err
		}
	}
	zone, err := times.LoadZone(zoneName)
	if err != nil {
		return filter, err
	}
	if ago, notDuration := times.ParseDuration(f.since); notDuration == nil {
		filter.Since = time.Now().UTC().Add(-ago)
	} else if filter.Since, err = command.TimeFlag("--since", f.since, zone, time.Time{}); err != nil {
		return filter, err
	}
	if f.olderThan == "" {
		filter.Until, err = command.TimeFlag("--until", f.until, zone, time.Time{})
		return filter, err
	}
	age, err := times.ParseDuration(f.olderThan)
	if err != nil {
		return filter, command.Usagef("--older-than: %w", err)
	}
	filter.Until = time.Now().UTC().Add(-age)
	return filter, nil
}

// zoneOf names a workflow's time zone, which is UTC for one that has been deleted.
func zoneOf(ctx context.Context, c *client.Client, name string) (string, error) {
	w, err := c.Workflows.Get(ctx, name)
	if client.IsNotFound(err) {
		return "UTC", nil
	}
	return w.Timezone, err
}

// hintAtWorkflow follows a filter that matched nothing. An unknown name is no error, since a deleted workflow's runs stay.
func hintAtWorkflow(ctx context.Context, c *client.Client, notes *screen.Stream, name string) {
	if name == "" {
		return
	}
	if _, err := c.Workflows.Get(ctx, name); !client.IsNotFound(err) {
		return
	}
	stored, _ := c.Workflows.List().All(ctx) // the hint holds without them
	names := make([]string, len(stored))
	for i, w := range stored {
		names[i] = w.Name
	}
	advice := "`bide workflows list` shows their names."
	if nearest, found := suggest.Nearest(name, names); found {
		advice = fmt.Sprintf("did you mean %q?", nearest)
	}
	notes.Linef("There is no workflow %.80q; %s", name, advice)
}
