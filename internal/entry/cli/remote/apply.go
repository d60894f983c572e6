package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/source"
)

// applyCommand is `bide apply`.
type applyCommand tools

func addHeldFlag(cmd *cobra.Command, held *apitypes.Choice) *cobra.Command {
	return command.AddChoiceFlag(cmd, "held", "the `choice` for held runs, where the change needs one", held, apitypes.Choices...)
}

func (g applyCommand) command() *cobra.Command {
	var options client.ApplyOptions
	cmd := command.New("apply PATH...", "Store documents, showing what changes", `
  bide apply workflows/ --dry-run
  bide apply order.yaml --held run_now`, func(ctx context.Context, paths []string) error {
		documents, err := g.loadToApply(ctx, paths)
		if err != nil {
			return fmt.Errorf("%w; nothing was applied", err)
		}
		documents = documents.CalendarsFirst()
		c, err := g.server.connect()
		if err != nil {
			return err
		}
		results, err := g.tryApply(ctx, c, documents, options)
		if err != nil {
			return err
		}
		if !options.DryRun {
			results, err = g.store(ctx, c, documents, options)
		}
		return errors.Join(g.printApplied(documents, results, options), err)
	})
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and store nothing")
	cmd.Flags().BoolVar(&options.Force, "force", false, "overwrite edits that were made elsewhere since the last apply")
	return addHeldFlag(cmd, &options.Held)
}

// loadToApply returns the documents at the paths, if all are valid. A slip passes in a workflow that the server has with the very same text.
func (g applyCommand) loadToApply(ctx context.Context, paths []string) (source.Documents, error) {
	documents, err := source.Load(paths...)
	if err != nil {
		return nil, err
	}
	unasked := documents.ExcuseStored(func(w *workflow.Workflow) (bool, error) {
		c, err := g.server.connect()
		if err != nil {
			return false, err
		}
		stored, err := c.Workflows.Get(ctx, w.Name)
		if client.IsNotFound(err) {
			return false, nil
		}
		return stored.Document == w.Source, err
	})
	if unasked != nil {
		g.screen.Notes.Linef("warning: %v", unasked)
	}
	return documents, check.All(g.screen.Notes, documents)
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
		applied, err := c.Calendars.Apply(ctx, d.Calendar, options.DryRun)
		return change{Kind: d.Kind, Name: d.Name, Result: applied.Result, Diff: applied.Diff}, err
	}
	applied, err := c.Workflows.Apply(ctx, d.Workflow, options)
	return change{Kind: d.Kind, Name: d.Name, Result: applied.Result, Version: applied.Version, Diff: applied.Diff, Warnings: applied.Warnings}, err
}

// tryApply asks the server about every document, so that none is stored if it would refuse one.
func (g applyCommand) tryApply(ctx context.Context, c *client.Client, documents source.Documents, options client.ApplyOptions) ([]change, error) {
	options.DryRun = true
	defer g.screen.Notes.Status("")
	var results []change
	for i, d := range documents {
		g.screen.Notes.Status(fmt.Sprintf("Checking %d of %d", i+1, len(documents)))
		applied, err := send(ctx, c, d, options)
		refusal, refused := errors.AsType[*problem.Error](err)
		switch {
		case refused && refusal.Status != http.StatusForbidden:
			g.screen.Notes.Linef("%s: %s", d.File, strings.TrimRight(refusal.Detail+"\n"+refusal.Diff, "\n"))
		case err != nil:
			return nil, err
		default:
			results = append(results, applied)
		}
	}
	if refused := len(documents) - len(results); refused > 0 {
		return nil, fmt.Errorf("the server refuses %d of %s; nothing was applied", refused, documents.Count())
	}
	return results, nil
}

// store returns what it has stored, also with an error.
func (g applyCommand) store(ctx context.Context, c *client.Client, documents source.Documents, options client.ApplyOptions) ([]change, error) {
	defer g.screen.Notes.Status("")
	results := []change{}
	for i, d := range documents {
		g.screen.Notes.Status(fmt.Sprintf("Storing %d of %d", i+1, len(documents)))
		applied, err := send(ctx, c, d, options)
		if err != nil {
			return results, fmt.Errorf("stopped at %s %s, with %d of %d applied: %w", d.Kind, d.Name, i, len(documents), err)
		}
		results = append(results, applied)
	}
	return results, nil
}

func (g applyCommand) printApplied(documents source.Documents, results []change, options client.ApplyOptions) error {
	for i := range results {
		results[i].Warnings = check.NewWarnings(results[i].Warnings, documents[i], documents)
		check.Warn(g.screen.Notes, documents[i], results[i].Warnings)
	}
	return g.screen.Print(apitypes.List[change]{Items: results}, func() {
		for _, applied := range results {
			result := applied.Result
			if options.DryRun && result != "unchanged" {
				result = "would be " + result
			}
			if applied.Kind == source.Calendar {
				g.screen.Out.Linef("calendar %s: %s", applied.Name, result)
			} else {
				g.screen.Out.Linef("%s: %s, version %d", applied.Name, result, applied.Version)
			}
			if applied.Diff != "" {
				g.screen.Out.Linef("%s", strings.TrimSuffix(applied.Diff, "\n"))
			}
		}
	})
}
