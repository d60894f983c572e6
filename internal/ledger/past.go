package ledger

import (
	"fmt"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// PastPage is a part of the digest of what a run did before it was resumed. The pages follow from the
// journal, so one that is missing can be made again. They are in the order of PastPosition.
type PastPage struct {
	// The page has every path that has a past, and whose position is above After and at most Last.
	After string                     `cbor:"1,keyasint,omitempty"`
	Last  string                     `cbor:"2,keyasint"`
	Paths map[string]engine.PathPast `cbor:"3,keyasint,omitempty"`
}

// LastPastPosition is above that of every path.
const LastPastPosition = "~"

// PastPosition orders paths by their loop items, so that the steps of one item, and neighbouring items, share a page.
func PastPosition(path string) string {
	id, indices := engine.SplitPath(path)
	var position strings.Builder
	for _, index := range indices {
		position.WriteString(padded(index))
	}
	return position.String() + "/" + id
}

// Covers says whether the page answers for a position.
func (p *PastPage) Covers(position string) bool { return p.After < position && position <= p.Last }

// pastPrefix names all that the digest follows from. Two resumes can start at one place in the journal, and only the second rename steps.
func (r *Run) pastPrefix() string {
	return fmt.Sprintf("past/%d/%d/%d/", engine.PastLayout, r.State.Totals.ResumedAt, len(r.State.Renamings))
}

// PastPageKey is that of a page for the run's latest resume. It sorts just after the page's last position.
func (r *Run) PastPageKey(page *PastPage) store.Key {
	return InRun(r.ID, r.pastPrefix()+page.Last+"!")
}

// PastPageRange selects the page that covers a position, if that page is stored.
func (r *Run) PastPageRange(position string) store.Range {
	prefix := r.pastPrefix()
	return store.Range{Partition: RunKey(r.ID).Partition, Prefix: prefix, After: prefix + position, Limit: 1}
}
