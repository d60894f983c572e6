package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/base/document"
	"bide/internal/base/words"
	"bide/internal/entry/cli/source"
)

func (a *app) validate() *cobra.Command {
	return command("validate PATH...", "Check documents, offline", `
  bide validate order.yaml
  bide validate workflows/ --json`, func(_ context.Context, paths []string) error {
		documents, err := source.Load(paths...)
		if err != nil {
			return err
		}
		if !a.json {
			if err = a.check(documents); err == nil {
				a.out.Linef("No errors in %s", count(documents))
			}
			return err
		}
		problems := documents.Problems()
		err = a.out.JSON(struct {
			Valid     bool              `json:"valid"`
			Workflows source.Documents  `json:"workflows"`
			Calendars source.Documents  `json:"calendars"`
			Problems  document.Problems `json:"problems"`
		}{problems.Err() == nil, documents.Of(source.Workflow), documents.Of(source.Calendar), problems})
		if err == nil && problems.Err() != nil {
			return errReported
		}
		return err
	})
}

// check reports every problem and warning, and fails if a document is invalid.
func (a *app) check(documents source.Documents) error {
	invalid := 0
	for _, d := range documents {
		for _, problem := range d.Problems {
			a.notes.Linef("%s", problem)
		}
		if d.Problems.Err() != nil {
			invalid++
		}
	}
	if invalid > 0 {
		return fmt.Errorf("found errors in %d of %s", invalid, count(documents))
	}
	return nil
}

// count writes "2 workflows and 1 calendar".
func count(documents source.Documents) string {
	var parts []string
	for _, kind := range []source.Kind{source.Workflow, source.Calendar} {
		if n := len(documents.Of(kind)); n > 0 {
			parts = append(parts, words.Count(n, string(kind)))
		}
	}
	return document.Join(parts, "and")
}

// loadFile returns the documents of one file and those that gather adds to them, if all are valid.
func (a *app) loadFile(path string, gather func(path string) (source.Documents, error)) (source.Documents, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, usagef("%s is a folder; name one file in it", path)
	}
	documents, err := gather(path)
	if err != nil {
		return nil, err
	}
	return documents, a.check(documents)
}
