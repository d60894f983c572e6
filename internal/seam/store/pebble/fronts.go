package pebble

import (
	"slices"
	"strings"
	"sync"

	"bide/internal/seam/store"
)

// maxFronts is how many a stripe keeps. A queue has two ranges, and a subject three.
const maxFronts = 4

// front says that no item under a prefix sorts before first.
type front struct{ partition, prefix, first string }

// fronts lets a range that is used as a queue be read without passing over the tombstones of all that have left it.
type fronts struct {
	// mu is needed since readers, who share the stripe, move fronts on.
	mu   sync.Mutex
	list []front
}

func (f *fronts) find(r store.Range) int {
	return slices.IndexFunc(f.list, func(known front) bool { return known.partition == r.Partition && known.prefix == r.Prefix })
}

// start returns a sort key at or before the first under the range's prefix.
func (f *fronts) start(r store.Range) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := f.find(r); i >= 0 {
		return f.list[i].first
	}
	return r.Prefix
}

// advance takes what a read from the prefix's start has found.
func (f *fronts) advance(r store.Range, found []store.Item) {
	now := front{r.Partition, r.Prefix, string(endOf([]byte(r.Prefix)))}
	if len(found) > 0 {
		now.first = found[0].Sort
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := f.find(r); i >= 0 {
		f.list[i] = now
	} else {
		f.list = slices.Insert(f.list[:min(len(f.list), maxFronts-1)], 0, now)
	}
}

// retreat must come before a put is applied, from the stripe's only holder.
func (f *fronts) retreat(key store.Key) {
	for i := range f.list {
		if known := &f.list[i]; known.partition == key.Partition && strings.HasPrefix(key.Sort, known.prefix) {
			known.first = min(known.first, key.Sort)
		}
	}
}
