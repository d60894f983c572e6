package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
)

// paging is the flags of a list that may be long. The zero paging lists all.
type paging struct {
	limit uint
	after string
}

func (p *paging) addFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().UintVar(&p.limit, "limit", 50, "list at most this `many`; 0 lists all")
	cmd.Flags().StringVar(&p.after, "after", "", "go on from the `next` of an earlier list")
	return cmd
}

// columns says how people see a list.
type columns[T any] struct {
	headings []string
	row      func(T) []any
	// empty is the note for a list without items.
	empty string
}

func printList[T any](ctx context.Context, s *screen.Screen, pages client.Pages[T], p paging, c columns[T]) error {
	list, err := pages.Gather(ctx, p.after, int(p.limit))
	if err != nil {
		return err
	}
	return showList(s, list, c)
}

func showList[T any](s *screen.Screen, list apitypes.List[T], c columns[T]) error {
	return s.Print(list, func() {
		table := screen.NewTable(c.headings...)
		for _, item := range list.Items {
			table.Add(c.row(item)...)
		}
		s.Out.Table(table)
		if len(list.Items) == 0 {
			s.Notes.Linef("%s", c.empty)
		}
		if list.Next != "" {
			s.Notes.Linef("There may be more: raise --limit, or go on with --after %q", list.Next)
		}
	})
}
