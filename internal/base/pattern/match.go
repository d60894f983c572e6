package pattern

import (
	"math/bits"
	"strings"
)

// combination is fields that must all hold. They are sorted by their names, so
// that a field comes just before those nested in it, and these are neighbours.
type combination []*field

// fieldSet has a bit for each field of a combination, or of a stretch of one.
type fieldSet uint64

// presence says which fields a part of an event has a value for, and for which
// of them one of the values is accepted.
type presence struct{ present, accepted fieldSet }

func (c combination) matches(event map[string]any) bool {
	return c.unmet(c.inObject(event, 0)) == 0
}

func (c combination) unmet(found presence) (unmet fieldSet) {
	for i, f := range c {
		bit := fieldSet(1) << i
		accepted := found.accepted&bit != 0
		rightlyAbsent := f.mayBeAbsent && found.present&bit == 0
		if !accepted && !rightlyAbsent {
			unmet |= bit
		}
	}
	return unmet
}

// inValue looks for the fields in v. The first `from` bytes of their names, a
// closing dot included, led to v; so a shorter name is that of v itself.
func (c combination) inValue(v any, from int) presence {
	switch v := v.(type) {
	case map[string]any:
		return c.inObject(v, from)
	case []any:
		return c.inList(v, from)
	}
	switch {
	case len(c[0].name) >= from:
		return presence{}
	case c[0].accepts(v):
		return presence{present: 1, accepted: 1}
	}
	return presence{present: 1}
}

// inObject tries the keys "a", "a.b" and "a.b.c" for the field a.b.c, since to
// EventBridge a dot in a key is the same as nesting.
func (c combination) inObject(object map[string]any, from int) (found presence) {
	for i, f := range c {
		for end := from; end <= len(f.name); end++ {
			if end < len(f.name) && f.name[end] != '.' {
				continue
			}
			name := f.name[:end]
			if i > 0 && c[i-1].within(name) {
				continue
			}
			v, ok := object[name[from:]]
			if !ok {
				continue
			}
			last := i + 1
			for last < len(c) && c[last].within(name) {
				last++
			}
			inner := c[i:last].inValue(v, end+1)
			found.present |= inner.present << i
			found.accepted |= inner.accepted << i
		}
	}
	return found
}

// within reports whether the field has that name, or is nested in one that has.
func (f *field) within(name string) bool {
	rest, ok := strings.CutPrefix(f.name, name)
	return ok && (rest == "" || rest[0] == '.')
}

// inList lets any item be the list's own value, but has the fields nested in the
// list agree on one item: the one that leaves the fewest unmet. If no item has an
// accepted value, none is singled out, and a field is absent only if all lack it.
func (c combination) inList(list []any, from int) presence {
	var own fieldSet
	if len(c[0].name) < from {
		own = 1
	}
	var all, best presence
	fewest := maxFields + 1
	for _, item := range list {
		found := c.inValue(item, from)
		all.present |= found.present
		all.accepted |= found.accepted
		if found.accepted&^own != 0 {
			if n := bits.OnesCount64(uint64(c.unmet(found) &^ own)); n < fewest {
				best, fewest = found, n
			}
		}
	}
	if best.accepted == 0 {
		return all
	}
	return presence{best.present | all.present&own, best.accepted | all.accepted&own}
}
