package remote

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// recordCommands is `bide records`.
type recordCommands tools

func (g recordCommands) group() *cobra.Command {
	return command.Group("records", "Read and write the records that runs wait on", `
  bide records set contact/7 '{"registered": true}'
  bide records get contact/7`, g.get(), g.set(), g.delete(), g.list())
}

// onRecord returns a command whose first argument is a record's key.
func (g recordCommands) onRecord(use, short, example string, run func(context.Context, *client.Client, workflow.RecordKey, []string) error) *cobra.Command {
	return g.server.command(use, short, example, func(ctx context.Context, c *client.Client, args []string) error {
		key, err := workflow.ParseRecordKey(args[0])
		if err != nil {
			return command.Usagef("%w", err)
		}
		return run(ctx, c, key, args[1:])
	})
}

func (g recordCommands) get() *cobra.Command {
	return g.onRecord("get TYPE/ID", "Print a record's fields, as JSON; credentials are masked for all but admins", `
  bide records get contact/7`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, _ []string) error {
		fields, err := c.Records.Get(ctx, key)
		if err != nil {
			return err
		}
		return g.screen.Out.JSON(fields)
	})
}

func (g recordCommands) set() *cobra.Command {
	return g.onRecord("set TYPE/ID JSON", "Merge fields (JSON, @FILE or @-) into a record, and print it; null removes a field", `
  bide records set contact/7 '{"registered": true}'
  bide records set contract/12 @contract.json`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, args []string) error {
		decoded, err := command.ReadJSON("the fields", args[0])
		if err != nil {
			return err
		}
		patch, is := decoded.(map[string]any)
		if !is {
			return command.Usagef(`the fields are %s, but they must be an object such as {"registered": true}`, value.Kind(decoded))
		}
		fields, err := c.Records.Patch(ctx, key, patch)
		if err != nil {
			return err
		}
		return g.screen.Out.JSON(fields)
	})
}

func (g recordCommands) delete() *cobra.Command {
	return g.onRecord("delete TYPE/ID", "Delete a record; a wait on it fails", `
  bide records delete contact/7`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, _ []string) error {
		if err := c.Records.Delete(ctx, key); err != nil {
			return err
		}
		return g.screen.Say(map[string]string{"deleted": key.String()}, "Deleted record %s", key)
	})
}

func (g recordCommands) list() *cobra.Command {
	var p paging
	return p.addFlags(g.server.command("list [TYPE]", "List the keys of records", `
  bide records list contact`, func(ctx context.Context, c *client.Client, args []string) error {
		return printList(ctx, g.screen, c.Records.List(strings.Join(args, "")), p, columns[apitypes.RecordEntry]{
			headings: []string{"Key", "Changed"},
			row:      func(r apitypes.RecordEntry) []any { return []any{r.Key, screen.Time(r.UpdatedAt, "UTC")} },
			empty:    "There are no records.",
		})
	}))
}
