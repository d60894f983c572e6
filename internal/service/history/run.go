// Package history turns a run's journal into the steps that the API shows.
package history

import (
	"bide/internal/base/mask"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Run is what the history of a run is made from.
type Run struct {
	Workflow *workflow.Workflow
	State    *engine.State
	// Hidden says that no data may be shown, though some may not be deleted yet.
	Hidden bool
	// LoopsUnlogged says that steps inside loops have no data to show.
	LoopsUnlogged bool
	// Link is the run's path in the API.
	Link string
	// Scan visits the journal's entries whose numbers are at least from and less than to.
	Scan func(from, to int, visit func(number int, e *engine.Entry) error) error
	// Masker is for this answer alone, since it learns the credentials that it sees.
	Masker *mask.Masker
	// Index, unless nil, is shared by the readers of this run.
	Index *Index
}

// scan visits, in order, at least the entries that mention the window's steps.
// Unless the window wants whole values, a value that is too large to be shown may be replaced by largeValue.
func (r Run) scan(w window, visit func(number int, e *engine.Entry) error) error {
	if r.Index == nil {
		return r.Scan(0, r.State.Entries, visit)
	}
	outline := r.Index.outline
	if w.wholeValues {
		outline = func(int) *engine.Entry { return nil }
	}
	entries, reach := r.Index.find(w, r.State.Entries)
	for len(entries) > 0 {
		first, count := entries[0], 1
		var err error
		if e := outline(first); e != nil {
			err = visit(first, e)
		} else {
			for count < len(entries) && entries[count] == first+count && outline(first+count) == nil {
				count++
			}
			err = r.Scan(first, first+count, visit)
		}
		if err != nil {
			return err
		}
		entries = entries[count:]
	}
	return r.Scan(reach, r.State.Entries, func(number int, e *engine.Entry) error {
		r.Index.add(number, e)
		return visit(number, e)
	})
}
