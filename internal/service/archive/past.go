package archive

import (
	"maps"
	"slices"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

const (
	// A journal within both of these sizes is digested anew at each wake, which costs less than storing its digest.
	smallJournalEntries = 32
	smallJournalBytes   = 256 << 10

	pathsPerPage = 200
	// pagesKept is enough for the steps around a loop, and for the items that it has open.
	pagesKept = 8
)

// past is what one reader holds of the digest of a resumed run's journal.
type past struct {
	// whole is nil unless this reader has made the digest.
	whole *engine.Earlier
	// pages has those that were read last, the latest first.
	pages []*ledger.PastPage
}

// Past implements engine.Archive. The first worker after a resume digests the journal, and stores that in pages.
// Later ones read only the pages that their steps are on, so a wake costs the same however long the run has been.
func (a *Archive) Past(path string) (engine.PathPast, error) {
	if a.past.whole != nil {
		return a.past.whole.At(path), nil
	}
	state := &a.run.State
	small := state.Totals.ResumedAt <= smallJournalEntries && state.Totals.Bytes <= smallJournalBytes
	if !small {
		page, err := a.pageAt(ledger.PastPosition(path))
		if err != nil {
			return engine.PathPast{}, err
		}
		if page != nil {
			return page.Paths[path], nil
		}
	}
	whole, err := engine.ReadEarlier(a, state.Totals.ResumedAt, state.Renamings)
	if err != nil {
		return engine.PathPast{}, err
	}
	if !small {
		if err := a.storePages(whole); err != nil {
			return engine.PathPast{}, err
		}
	}
	a.past.whole = whole
	return whole.At(path), nil
}

// pageAt returns nil if the page is not stored.
func (a *Archive) pageAt(position string) (*ledger.PastPage, error) {
	for _, page := range a.past.pages {
		if page.Covers(position) {
			return page, nil
		}
	}
	items, err := a.shared.store.Range(a.ctx, a.run.PastPageRange(position))
	if err != nil || len(items) == 0 {
		return nil, err
	}
	page, err := ledger.Decode[ledger.PastPage](items[0])
	if err != nil || !page.Covers(position) {
		return nil, err
	}
	kept := a.past.pages[:min(len(a.past.pages), pagesKept-1)]
	a.past.pages = slices.Insert(kept, 0, page)
	return page, nil
}

// storePages needs no condition and no transaction, since whoever makes a page makes the same one.
func (a *Archive) storePages(whole *engine.Earlier) error {
	byPosition := map[string]string{}
	for _, path := range whole.Paths() {
		byPosition[ledger.PastPosition(path)] = path
	}
	positions := append(slices.Sorted(maps.Keys(byPosition)), ledger.LastPastPosition)

	var writes []store.Write
	after := ""
	for part := range slices.Chunk(positions, pathsPerPage) {
		page := &ledger.PastPage{After: after, Last: part[len(part)-1], Paths: map[string]engine.PathPast{}}
		for _, position := range part {
			if path, isPath := byPosition[position]; isPath {
				page.Paths[path] = whole.At(path)
			}
		}
		writes = append(writes, a.run.Own(ledger.Put(a.run.PastPageKey(page), page)).WrittenAhead())
		after = page.Last
	}
	for some := range slices.Chunk(writes, store.MaxAtomicWrites) {
		if _, err := a.shared.store.Commit(a.ctx, some...); err != nil {
			return err
		}
	}
	return nil
}
