package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bide/internal/apitypes"
	"bide/internal/base/suggest"
	"bide/internal/base/times"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// filterFlags is the flags that select runs: one for each of apitypes.FilterFields, and --older-than.
type filterFlags struct {
	fields    []*filterFlag
	olderThan string
	set       *pflag.FlagSet
}

// filterFlag is the flag of one field, with what it was given: choices if the field takes those, and otherwise text.
type filterFlag struct {
	apitypes.FilterField
	text    string
	choices []string
}

func (f *filterFlag) flagName() string { return strings.ReplaceAll(f.Name, "_", "-") }

// readInto adds what the flag was given to the filter.
func (f *filterFlag) readInto(filter *apitypes.RunFilter, zone *time.Location) error {
	parseTime := func(text string) (time.Time, error) {
		if age, err := times.ParseDuration(text); err == nil && f.FlagTakesAge {
			return time.Now().UTC().Add(-age), nil
		}
		return times.ParseTime(text, zone)
	}
	texts := f.choices
	if f.text != "" {
		texts = []string{f.text}
	}
	for _, text := range texts {
		if err := f.Read(filter, text, parseTime); err != nil {
			return command.Usagef("--%s: %w", f.flagName(), err)
		}
	}
	return nil
}

func (f *filterFlags) addFlags(cmd *cobra.Command) *cobra.Command {
	f.set = pflag.NewFlagSet("filters", pflag.ContinueOnError)
	for _, field := range apitypes.FilterFields {
		flag := &filterFlag{FilterField: field}
		f.fields = append(f.fields, flag)
		if field.Type == apitypes.FilterChoices {
			f.set.Var(command.Choices(&flag.choices, field.Options), flag.flagName(), field.FlagHelp)
		} else {
			f.set.StringVar(&flag.text, flag.flagName(), "", field.FlagHelp)
		}
	}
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

// read returns the filter that the flags describe.
func (f *filterFlags) read(ctx context.Context, c *client.Client) (apitypes.RunFilter, error) {
	var filter apitypes.RunFilter
	if _, err := f.given(); err != nil {
		return filter, err
	}
	zone, err := f.zone(ctx, c)
	if err != nil {
		return filter, err
	}
	for _, flag := range f.fields {
		if err := flag.readInto(&filter, zone); err != nil {
			return filter, err
		}
	}
	if f.olderThan != "" {
		age, err := times.ParseDuration(f.olderThan)
		if err != nil {
			return filter, command.Usagef("--older-than: %w", err)
		}
		filter.Until = time.Now().UTC().Add(-age)
	}
	return filter, nil
}

// zone is that of a time without an offset: the workflow's if one is named, and otherwise UTC.
func (f *filterFlags) zone(ctx context.Context, c *client.Client) (*time.Location, error) {
	workflow := f.set.Lookup("workflow").Value.String()
	hasTime := slices.ContainsFunc(f.fields, func(flag *filterFlag) bool { return flag.Type == apitypes.FilterTime && flag.text != "" })
	if workflow == "" || !hasTime {
		return time.UTC, nil
	}
	name, err := zoneOf(ctx, c, workflow)
	if err != nil {
		return nil, err
	}
	return times.LoadZone(name)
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
