package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/service"
)

func (a *app) records() *cobra.Command {
	return group("records", "Read and write the records that runs wait on", `
  bide records set contact/7 '{"registered": true}'
  bide records get contact/7`, a.getRecord(), a.setRecord(), a.deleteRecord(), a.listRecords())
}

// onRecord returns a command whose first argument is a record's key.
func (a *app) onRecord(use, short, example string, run func(context.Context, *client.Client, workflow.RecordKey, []string) error) *cobra.Command {
	return a.remote(use, short, example, func(ctx context.Context, c *client.Client, args []string) error {
		key, err := workflow.ParseRecordKey(args[0])
		if err != nil {
			return usageError{err}
		}
		return run(ctx, c, key, args[1:])
	})
}

func (a *app) getRecord() *cobra.Command {
	return a.onRecord("get TYPE/ID", "Print a record's fields, as JSON; credentials are masked for all but admins", `
  bide records get contact/7`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, _ []string) error {
		fields, err := c.Record(ctx, key)
		if err != nil {
			return err
		}
		return a.out.JSON(fields)
	})
}

func (a *app) setRecord() *cobra.Command {
	return a.onRecord("set TYPE/ID JSON", "Merge fields (JSON, @FILE or @-) into a record, and print it; null removes a field", `
  bide records set contact/7 '{"registered": true}'
  bide records set contract/12 @contract.json`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, args []string) error {
		decoded, err := readJSON("the fields", args[0])
		if err != nil {
			return err
		}
		patch, is := decoded.(map[string]any)
		if !is {
			return usagef(`the fields are %s, but they must be an object such as {"registered": true}`, value.Kind(decoded))
		}
		fields, err := c.PatchRecord(ctx, key, patch)
		if err != nil {
			return err
		}
		return a.out.JSON(fields)
	})
}

func (a *app) deleteRecord() *cobra.Command {
	return a.onRecord("delete TYPE/ID", "Delete a record; a wait on it fails", `
  bide records delete contact/7`, func(ctx context.Context, c *client.Client, key workflow.RecordKey, _ []string) error {
		if err := c.DeleteRecord(ctx, key); err != nil {
			return err
		}
		return a.say(map[string]string{"deleted": key.String()}, "Deleted record %s", key)
	})
}

func (a *app) listRecords() *cobra.Command {
	var p paging
	return p.addFlags(a.remote("list [TYPE]", "List the keys of records", `
  bide records list contact`, func(ctx context.Context, c *client.Client, args []string) error {
		return printList(ctx, a, c.Records(strings.Join(args, "")), p, columns[service.RecordEntry]{
			headings: []string{"Key", "Changed"},
			row:      func(r service.RecordEntry) []any { return []any{r.Key, screen.Time(r.UpdatedAt, "UTC")} },
			empty:    "There are no records.",
		})
	}))
}
