package history

import (
	"slices"
	"sync"

	"bide/internal/core/engine"
)

// Index remembers which entries of a run's journal mention which steps. Only the first reader goes through
// the whole journal. Later ones read the entries of the steps that they show, and those added since.
// An index stays valid for the life of the run, resumes included, since a journal only grows.
// The zero Index is empty. It is safe for concurrent use.
type Index struct {
	mu sync.Mutex
	// entries is how much of the journal is indexed.
	entries int
	top     place
	// outlines stand in for the entries that are nearly all large values.
	outlines map[int]*engine.Entry
}

// place holds the steps whose paths have the same loop indices. Index.top has those outside any loop,
// top.items[3] those whose paths end in ".3", and so on.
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
	for _, line := range e.Lines {
		id, indices := engine.SplitPath(line.Path)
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

// outlineOf returns the entry's lines without their large values, or nil if what is left would be
// more than a 32nd of what was dropped, and so too much to keep in memory.
func outlineOf(e *engine.Entry) *engine.Entry {
	if !slices.ContainsFunc(e.Lines, func(r engine.Line) bool { return max(len(r.Input), len(r.Shown)) > MaxInline }) {
		return nil
	}
	lines := slices.Clone(e.Lines)
	var saved, kept int
	for i := range lines {
		lines[i].Kept, lines[i].Hidden = nil, nil
		for _, value := range []*[]byte{&lines[i].Input, &lines[i].Shown} {
			if len(*value) > MaxInline {
				saved += len(*value)
				*value = largeValue
			} else {
				kept += len(*value)
			}
		}
	}
	if kept > saved/32 {
		return nil
	}
	return &engine.Entry{Lines: lines}
}

// find returns, in order, the entries below end that mention the window's steps. Entries from reach on
// are not indexed yet, and the caller must read them itself.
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
