package history

import (
	"slices"
	"sync"

	"bide/internal/core/engine"
)

// Index remembers which entries of a run's journal mention which steps, so that only the first
// reader goes through all of it, and later ones through what they show and what is new.
// It holds for as long as the run, resumes included, since a journal only grows.
// The zero Index is empty. It is safe for concurrent use.
type Index struct {
	mu sync.Mutex
	// entries is how much of the journal is indexed.
	entries int
	top     place
	// outlines stand in for the entries that are nearly all large values.
	outlines map[int]*engine.Entry
}

// place is the top level of a run, or the items of one number in the loops of another place.
type place struct {
	mentions []mention
	items    []*place
}

type mention struct {
	id    string
	entry int
}

func (x *Index) add(number int, e *engine.Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if number != x.entries {
		return // another reader was here first
	}
	x.entries++
	for _, record := range e.Lines {
		id, indices := engine.SplitPath(record.Path)
		p := &x.top
		for _, index := range indices {
			for len(p.items) <= index {
				p.items = append(p.items, &place{})
			}
			p = p.items[index]
		}
		p.mentions = append(p.mentions, mention{id, number})
	}
	if outline := outlineOf(e); outline != nil {
		if x.outlines == nil {
			x.outlines = map[int]*engine.Entry{}
		}
		x.outlines[number] = outline
	}
}

// largeValue stands for any value that is too large to be shown.
var largeValue = make([]byte, MaxInline+1)

// outlineOf returns the entry's records without their large values, or nil unless that saves nearly all.
func outlineOf(e *engine.Entry) *engine.Entry {
	if !slices.ContainsFunc(e.Lines, func(r engine.Line) bool { return max(len(r.Input), len(r.Shown)) > MaxInline }) {
		return nil
	}
	records, saved, kept := slices.Clone(e.Lines), 0, 0
	for i := range records {
		records[i].Kept, records[i].Hidden = nil, nil
		for _, value := range []*[]byte{&records[i].Input, &records[i].Shown} {
			if len(*value) > MaxInline {
				saved, *value = saved+len(*value), largeValue
			} else {
				kept += len(*value)
			}
		}
	}
	if kept > saved/32 {
		return nil
	}
	return &engine.Entry{Lines: records}
}

// find returns, in order, the entries below end that mention the window's steps, and how far that answer reaches.
func (x *Index) find(w window, end int) (entries []int, reach int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	reach = min(x.entries, end)
	var gather func(p *place, depth int)
	gather = func(p *place, depth int) {
		for _, m := range p.mentions {
			if depth >= len(w.indices) && m.entry < reach && w.concerns(m.id) {
				entries = append(entries, m.entry)
			}
		}
		first, last := w.items(depth)
		for index := max(first, 0); index < min(last, len(p.items)); index++ {
			gather(p.items[index], depth+1)
		}
	}
	gather(&x.top, 0)
	slices.Sort(entries)
	return slices.Compact(entries), reach
}

func (x *Index) outline(entry int) *engine.Entry {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.outlines[entry]
}
