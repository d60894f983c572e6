package history

import "bide/internal/core/engine"

// window is the part of a run that one answer is made from.
type window struct {
	// indices is the item of each loop around it.
	indices []int
	// from is the first item of the loops directly in it.
	from int
	// concerns says which steps are in it, by their ids.
	concerns func(id string) bool
	// wholeValues asks for values that are too large to be shown, and for no loop's items.
	wholeValues bool
}

// items returns the items, from first up to but not including last, that the window has of a loop.
// depth is the number of loops around that loop.
func (w window) items(depth int) (first, last int) {
	switch {
	case depth < len(w.indices):
		return w.indices[depth], w.indices[depth] + 1
	case w.wholeValues:
		return 0, 0
	case depth == len(w.indices):
		return w.from, w.from + itemsShown
	}
	return 0, itemsShown
}

func (w window) holds(path string) bool {
	id, indices := engine.SplitPath(path)
	for depth, index := range indices {
		if first, last := w.items(depth); index < first || index >= last {
			return false
		}
	}
	return len(indices) >= len(w.indices) && w.concerns(id)
}
