// Package check tells people what is wrong with the documents that a command has read.
package check

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
)

// All reports every problem and warning, and fails if a document is invalid.
func All(notes *screen.Stream, documents source.Documents) error {
	invalid := 0
	for _, d := range documents {
		for _, problem := range d.Problems {
			notes.Linef("%s", problem)
		}
		if d.Problems.Err() != nil {
			invalid++
		}
	}
	if invalid > 0 {
		return fmt.Errorf("found errors in %d of %s", invalid, documents.Count())
	}
	return nil
}

// LoadFile returns the documents of one file and those that gather adds to them, if all are valid.
func LoadFile(notes *screen.Stream, path string, gather func(path string) (source.Documents, error)) (source.Documents, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, command.Usagef("%s is a folder; name one file in it", path)
	}
	documents, err := gather(path)
	if err != nil {
		return nil, err
	}
	return documents, All(notes, documents)
}

// Warn reports warnings about a document.
func Warn(notes *screen.Stream, d source.Document, warnings []string) {
	for _, warning := range warnings {
		notes.Linef("%s: warning: %s: %s", d.File, d.Name, warning)
	}
}

// NewWarnings drops the warnings that validation has given already, and those of callees and calendars that are being applied too.
func NewWarnings(warnings []string, of source.Document, documents source.Documents) []string {
	return slices.DeleteFunc(warnings, func(warning string) bool {
		given := func(p document.Problem) bool { return strings.HasSuffix(warning, p.Message) }
		return slices.ContainsFunc(of.Problems, given) || slices.ContainsFunc(documents, func(d source.Document) bool {
			return d.Kind == source.Workflow && warning == apitypes.MissingWorkflow(d.Name) ||
				d.Kind == source.Calendar && warning == apitypes.MissingCalendar(d.Name)
		})
	})
}
