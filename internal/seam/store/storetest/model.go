package storetest

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"bide/internal/seam/store"
)

var modelRules = []rule{
	{"random commits leave what they would leave in a map", func(s subject) {
		m := model{subject: s, random: rand.New(rand.NewPCG(1, 2)), items: map[store.Key]store.Item{}}
		reads := []func(){m.checkRange, m.checkListing, m.checkRange, m.checkDue}
		for step := range 160 {
			m.commit()
			reads[step%len(reads)]()
		}
	}},
}

// Few names, some the start of others, so that commits and bounds often meet.
var (
	modelPartitions = []string{"p", "p/1", "p1", "q", "é"}
	modelSorts      = []string{"a", "a/1", "a/2", "b"}
)

// model is a map that takes the same commits as the store.
type model struct {
	subject
	random *rand.Rand
	items  map[store.Key]store.Item
}

func pick[T any](m *model, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m *model) someKey() store.Key { return key(pick(m, modelPartitions...), pick(m, modelSorts...)) }

func (m *model) someTime() time.Time {
	return pick(m, time.Time{}, noon, noon.Add(time.Millisecond), noon.Add(time.Hour))
}

func (m *model) someWrite(k store.Key) store.Write {
	w := store.Write{Op: pick(m, store.OpPut, store.OpPut, store.OpPut, store.OpDelete, store.OpCheck), Ahead: m.random.IntN(4) == 0}
	w.Item = store.Item{Key: k, Due: m.someTime(), Expires: m.someTime(), Sweeps: m.random.IntN(3)}
	w.Value = noise(byte(m.random.Uint32()), pick(m, 0, 1, 1, 10, 10, 10, 300, 300, 300, 70<<10))
	for i := range w.Groups {
		// A group is named for a sort key, so it holds at most one item of a partition.
		w.Groups[i] = pick(m, "", "x"+k.Sort, "y"+k.Sort)
	}
	if m.random.IntN(2) == 0 {
		current := m.items[k].Version
		w = w.If(pick(m, current, current, current, current, store.Absent, 7))
	}
	return w
}

func (m *model) holds(w store.Write) bool {
	return !w.Conditional || m.items[w.Key].Version == w.Expect
}

func (m *model) apply(w store.Write, version store.Version) {
	switch w.Op {
	case store.OpPut:
		w.Version = version
		m.items[w.Key] = w.Item
	case store.OpDelete:
		delete(m.items, w.Key)
	}
}

func (m *model) commit() {
	var writes []store.Write
	allHold := true
	for range 1 + m.random.IntN(4) {
		k := m.someKey()
		if !slices.ContainsFunc(writes, func(w store.Write) bool { return w.Key == k }) {
			w := m.someWrite(k)
			writes, allHold = append(writes, w), allHold && m.holds(w)
		}
	}
	if allHold {
		version := m.mustCommit(writes...)
		for _, w := range writes {
			m.apply(w, version)
		}
		return
	}
	m.wantConflict(writes...)
	for _, w := range writes {
		if !w.Ahead || !m.holds(w) {
			continue
		}
		// The store may have kept this one.
		got, err := m.store.Get(m.Context(), w.Key)
		if !errors.Is(err, store.ErrNotFound) {
			m.must(err)
		}
		if got.Version != m.items[w.Key].Version {
			m.apply(w, got.Version)
		}
	}
}

// matching returns the items that pass, in key order.
func (m *model) matching(passes func(store.Item) bool) []store.Item {
	items := slices.SortedFunc(maps.Values(m.items), func(a, b store.Item) int { return compareKeys(a.Key, b.Key) })
	return slices.DeleteFunc(items, func(it store.Item) bool { return !passes(it) })
}

func compareKeys(a, b store.Key) int {
	return cmp.Or(cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Sort, b.Sort))
}

func (m *model) checkRange() {
	r := store.Range{
		Partition: pick(m, modelPartitions...), Prefix: pick(m, "", "", "a", "a/"),
		After: pick(m, "", "", "a", "a/1"), Limit: pick(m, 1, 2, 9),
	}
	want := m.matching(func(it store.Item) bool {
		return it.Partition == r.Partition && strings.HasPrefix(it.Sort, r.Prefix) && it.Sort > r.After
	})
	m.wantRange(r, want[:min(len(want), r.Limit)]...)
}

func (m *model) checkListing() {
	l := store.Listing{
		Index: store.Index(m.random.IntN(store.Indexes)), Group: pick(m, "x", "y") + pick(m, modelSorts...),
		Below: pick(m, "", "", "p1", "z"), From: pick(m, "", "", "p/1"), Limit: pick(m, 1, 9),
	}
	want := m.matching(func(it store.Item) bool {
		return it.Groups[l.Index] == l.Group && it.Partition >= l.From && (l.Below == "" || it.Partition < l.Below)
	})
	slices.Reverse(want)
	m.wantListing(l, want...)
}

func (m *model) checkDue() {
	after := store.DueEntry{At: m.someTime(), Key: pick(m, store.Key{}, m.someKey())}
	until, limit := pick(m, noon, forever), pick(m, 1, 3, 99)
	var want []store.DueEntry
	for _, it := range m.matching(func(it store.Item) bool { return !it.Due.IsZero() && !it.Due.After(until) }) {
		if cmp.Or(it.Due.Compare(after.At), compareKeys(it.Key, after.Key)) > 0 {
			want = append(want, store.DueEntry{At: it.Due, Key: it.Key})
		}
	}
	slices.SortStableFunc(want, func(a, b store.DueEntry) int { return a.At.Compare(b.At) })
	m.wantDue(after, until, limit, want[:min(len(want), limit)]...)
}
