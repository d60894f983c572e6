package canvas

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"bide/internal/apitypes"
	"bide/internal/entry/console/page"
)

const versionsPerPage = 25

// change is a line of a difference. Old and New are its numbers in the two texts, or 0 where it is not in one.
type change struct {
	Old, New int
	Text     string
}

// compare returns the parts in which two texts differ, each with the lines around it.
func compare(before, after string) (parts [][]change) {
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines) // fails only for edits of another text
	shift := 0
	for _, hunk := range unified.Hunks {
		var part []change
		number := hunk.FromLine
		for _, line := range hunk.Lines {
			c := change{Old: number, New: number + shift, Text: strings.TrimSuffix(line.Content, "\n")}
			switch line.Kind {
			case udiff.Insert:
				c.Old = 0
				shift++
			case udiff.Delete:
				c.New = 0
				shift--
				number++
			default:
				number++
			}
			part = append(part, c)
		}
		parts = append(parts, part)
	}
	return parts
}

func versions(r *page.Request) error { return showVersions(r, "") }

func difference(r *page.Request) error { return showVersions(r, r.PathValue("version")) }

// comparison is a version, and how it differs from another. Version 0 is the empty text.
type comparison struct {
	apitypes.Version
	Against int
	Parts   [][]change
}

func showVersions(r *page.Request, chosen string) error {
	ctx := r.Context()
	w, err := r.Workflow()
	if err != nil {
		return err
	}
	below, err := versionNumber(r.Field("after"), 0)
	if err != nil {
		return err
	}
	list, err := r.Service.Directory.Versions(ctx, w.Name, below, versionsPerPage)
	if err != nil {
		return err
	}
	newest := w.Version
	if len(list.Items) > 0 {
		newest = list.Items[0].Version
	}
	c, err := compared(r, chosen, newest)
	if err != nil {
		return err
	}
	return r.Render(versionsPage(w, list, c, r.Field("after")))
}

func compared(r *page.Request, chosen string, fallback int) (c comparison, err error) {
	number, err := versionNumber(chosen, fallback)
	if err != nil {
		return c, err
	}
	if c.Version, err = r.Service.Directory.Version(r.Context(), r.PathValue("name"), number); err != nil {
		return c, err
	}
	var other apitypes.Version
	if c.Against, err = versionNumber(r.Field("against"), number-1); err == nil && c.Against != 0 {
		other, err = r.Service.Directory.Version(r.Context(), r.PathValue("name"), c.Against)
	}
	c.Parts = compare(other.Document, c.Document)
	return c, err
}
