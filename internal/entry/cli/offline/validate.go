package offline

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/base/document"
	"bide/internal/entry/cli/check"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
)

// validateCommand is `bide validate`.
type validateCommand struct{ screen *screen.Screen }

func (g validateCommand) command() *cobra.Command {
	return command.New("validate PATH...", "Check documents, offline", `
  bide validate order.yaml
  bide validate workflows/ --json`, func(_ context.Context, paths []string) error {
		documents, err := source.Load(paths...)
		if err != nil {
			return err
		}
		if g.screen.JSON {
			return g.printJSON(documents)
		}
		if err := check.All(g.screen.Notes, documents); err != nil {
			return err
		}
		g.screen.Out.Linef("No errors in %s", documents.Count())
		return nil
	})
}

// validation is the result as JSON.
type validation struct {
	Valid     bool              `json:"valid"`
	Workflows source.Documents  `json:"workflows"`
	Calendars source.Documents  `json:"calendars"`
	Problems  document.Problems `json:"problems"`
}

func (g validateCommand) printJSON(documents source.Documents) error {
	problems := documents.Problems()
	result := validation{
		Valid:     problems.Err() == nil,
		Workflows: documents.Of(source.Workflow),
		Calendars: documents.Of(source.Calendar),
		Problems:  problems,
	}
	if err := g.screen.Out.JSON(result); err != nil {
		return err
	}
	if !result.Valid {
		return command.ErrReported
	}
	return nil
}
