package engine

import "bide/internal/base/value"

// A page of a loop's list aims at pageBytes, and has at most pageItems.
const (
	pageBytes = 32 << 10
	pageItems = 100
)

// pages reads and writes the lists that a run keeps beside its journal.
type pages struct {
	archive Archive
	draft   *draft
	failed  *firstError
}

// Read implements credentials.Pages.
func (p *pages) Read(list string, number int) ([]any, error) {
	items, err := p.archive.Page(list, number)
	return items, p.failed.note(err)
}

// Write implements credentials.Pages.
func (p *pages) Write(list string, number int, items []any) {
	p.draft.addPage(Page{List: list, Number: number, Items: p.draft.encode(items)})
}

// writeList stores a whole list, and returns how many of its items lie in a page.
func (p *pages) writeList(list string, items []any) (pageSize int) {
	bytes, err := value.Size(items)
	p.failed.keep(err)
	p.draft.count(bytes)

	pageSize = pageBytes * len(items) / max(bytes, 1)
	pageSize = min(max(pageSize, 1), pageItems)
	for first := 0; first < len(items); first += pageSize {
		p.Write(list, first/pageSize, items[first:min(first+pageSize, len(items))])
	}
	return pageSize
}
