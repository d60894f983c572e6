package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/source"
	"bide/internal/ledger"
	"bide/internal/service"
)

func addHeldFlag(cmd *cobra.Command, held *ledger.Choice) *cobra.Command {
	return addChoiceFlag(cmd, "held", "the `choice` for held runs, where the change needs one", held, ledger.Choices...)
}

func (a *app) apply() *cobra.Command {
	var options client.ApplyOptions
	cmd := command("apply PATH...", "Store documents, showing what changes", `
  bide apply workflows/ --dry-run
  bide apply order.yaml --held run_now`, func(ctx context.Context, paths []string) error {
		documents, err := a.loadToApply(ctx, paths)
		if err != nil {
			return fmt.Errorf("%w; nothing was applied", err)
		}
		documents = documents.CalendarsFirst()
		c, err := a.connect()
		if err != nil {
			return err
		}
		results, err := a.tryApply(ctx, c, documents, options)
		if err != nil {
			return err
		}
		if !options.DryRun {
			results, err = a.store(ctx, c, documents, options)
		}
		return errors.Join(a.printApplied(documents, results, options.DryRun), err)
	})
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and store nothing")
	cmd.Flags().BoolVar(&options.Force, "force", false, "overwrite edits that were made elsewhere since the last apply")
	return addHeldFlag(cmd, &options.Held)
}

// loadToApply returns the documents at the paths, if all are valid. A slip passes in a workflow that the server has with the very same text.
func (a *app) loadToApply(ctx context.Context, paths []string) (source.Documents, error) {
	documents, err := source.Load(paths...)
	if err != nil {
		return nil, err
	}
	unasked := documents.ExcuseStored(func(w *workflow.Workflow) (bool, error) {
		c, err := a.connect()
		if err != nil {
			return false, err
		}
		stored, err := c.Workflow(ctx, w.Name)
		if refusal, is := errors.AsType[*problem.Error](err); is && refusal.Status == http.StatusNotFound {
			return false, nil
		}
		return stored.Document == w.Source, err
	})
	if unasked != nil {
		a.notes.Linef("warning: %v", unasked)
	}
	return documents, a.check(documents)
}

// change is what storing a document did, or would do. It has no webhook's URL, since pipelines keep apply's output.
type change struct {
	Kind   source.Kind `json:"kind"`
	Name   string      `json:"name"`
	Result string      `json:"result"`
	// Version is zero for a calendar.
	Version  int      `json:"version,omitempty"`
	Diff     string   `json:"diff,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func send(ctx context.Context, c *client.Client, d source.Document, options client.ApplyOptions) (change, error) {
	if d.Kind == source.Calendar {
		applied, err := c.ApplyCalendar(ctx, d.Calendar, options.DryRun)
		return change{Kind: d.Kind, Name: d.Name, Result: applied.Result, Diff: applied.Diff}, err
	}
	applied, err := c.Apply(ctx, d.Workflow, options)
	return change{d.Kind, d.Name, applied.Result, applied.Version, applied.Diff, applied.Warnings}, err
}

// tryApply asks the server about every document, so that none is stored if it would refuse one.
func (a *app) tryApply(ctx context.Context, c *client.Client, documents source.Documents, options client.ApplyOptions) ([]change, error) {
	options.DryRun = true
	defer a.notes.Status("")
	var results []change
	for i, d := range documents {
		a.notes.Status(fmt.Sprintf("Checking %d of %d", i+1, len(documents)))
		applied, err := send(ctx, c, d, options)
		if refusal, is := errors.AsType[*problem.Error](err); is && refusal.Status != http.StatusForbidden {
			a.notes.Linef("%s: %s", d.File, strings.TrimRight(refusal.Detail+"\n"+refusal.Diff, "\n"))
		} else if err != nil {
			return nil, err
		} else {
			results = append(results, applied)
		}
	}
	if refused := len(documents) - len(results); refused > 0 {
		return nil, fmt.Errorf("the server refuses %d of %s; nothing was applied", refused, count(documents))
	}
	return results, nil
}

// store returns what it has stored, also with an error.
func (a *app) store(ctx context.Context, c *client.Client, documents source.Documents, options client.ApplyOptions) ([]change, error) {
	defer a.notes.Status("")
	results := []change{}
	for i, d := range documents {
		a.notes.Status(fmt.Sprintf("Storing %d of %d", i+1, len(documents)))
		applied, err := send(ctx, c, d, options)
		if err != nil {
			return results, fmt.Errorf("stopped at %s %s, with %d of %d applied: %w", d.Kind, d.Name, i, len(documents), err)
		}
		results = append(results, applied)
	}
	return results, nil
}

func (a *app) printApplied(documents source.Documents, results []change, dryRun bool) error {
	for i := range results {
		results[i].Warnings = news(results[i].Warnings, documents[i], documents)
		a.warn(documents[i], results[i].Warnings)
	}
	return a.print(service.List[change]{Items: results}, func() {
		for _, applied := range results {
			result := applied.Result
			if dryRun && result != "unchanged" {
				result = "would be " + result
			}
			if applied.Kind == source.Calendar {
				a.out.Linef("calendar %s: %s", applied.Name, result)
			} else {
				a.out.Linef("%s: %s, version %d", applied.Name, result, applied.Version)
			}
			if applied.Diff != "" {
				a.out.Linef("%s", strings.TrimSuffix(applied.Diff, "\n"))
			}
		}
	})
}

// news drops the warnings that validation has given already, and those of callees and calendars that are being applied too.
func news(warnings []string, of source.Document, documents source.Documents) []string {
	return slices.DeleteFunc(warnings, func(warning string) bool {
		given := func(p document.Problem) bool { return strings.HasSuffix(warning, p.Message) }
		return slices.ContainsFunc(of.Problems, given) || slices.ContainsFunc(documents, func(d source.Document) bool {
			return d.Kind == source.Workflow && warning == service.MissingWorkflow(d.Name) ||
				d.Kind == source.Calendar && warning == service.MissingCalendar(d.Name)
		})
	})
}

func (a *app) warn(d source.Document, warnings []string) {
	for _, warning := range warnings {
		a.notes.Linef("%s: warning: %s: %s", d.File, d.Name, warning)
	}
}
