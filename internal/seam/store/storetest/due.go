package storetest

import (
	"fmt"
	"math"
	"time"

	"bide/internal/seam/store"
)

var dueRules = []rule{
	{"the due index is read by time and key, between its bounds", func(s subject) {
		const ms = time.Millisecond
		s.mustPut(item("never", "s", ""))
		all := s.mustPutDue(
			store.DueEntry{At: time.Unix(-5, 0).UTC(), Key: key("z", "s")},
			store.DueEntry{At: noon.Add(-ms), Key: key("y", "s")},
			store.DueEntry{At: noon, Key: key("a", "z")},
			store.DueEntry{At: noon, Key: key("a/b", "a")},
			store.DueEntry{At: noon, Key: key("a/b", "b")},
			store.DueEntry{At: noon.Add(ms), Key: key("a", "a")},
		)
		for _, c := range []struct {
			after store.DueEntry
			until time.Time
			want  []store.DueEntry
		}{
			{store.DueEntry{}, forever, all},
			{store.DueEntry{}, noon, all[:5]},
			{store.DueEntry{}, noon.Add(ms - 1), all[:5]},
			{store.DueEntry{At: noon}, noon, all[2:5]},
			{all[3], forever, all[4:]},
			{store.DueEntry{At: noon, Key: key("a", "zz")}, noon, all[3:5]},
			{store.DueEntry{At: noon.Add(1)}, forever, all[5:]},
			{store.DueEntry{At: noon.Add(-1), Key: key("z", "z")}, noon, all[2:5]},
			{all[5], forever, nil},
			{all[5], noon, nil},
		} {
			s.wantDue(c.after, c.until, math.MaxInt, c.want...)
		}
		s.wantDue(store.DueEntry{}, forever, 3, all[:3]...)
	}},
	{"paging misses nothing when many entries share a millisecond", func(s subject) {
		var all []store.DueEntry
		for i := range 60 {
			at := noon.Add(time.Duration(i/50) * time.Millisecond)
			all = append(all, store.DueEntry{At: at, Key: key(fmt.Sprintf("p%02d", i/10), fmt.Sprint(i%10))})
		}
		s.mustPutDue(all...)
		var after store.DueEntry
		for start := 0; start < len(all); start += 4 {
			s.wantDue(after, forever, 4, all[start:start+4]...)
			after = all[start+3]
		}
		s.wantDue(after, forever, 4)
	}},
	{"the due index follows its items", func(s subject) {
		entry := store.DueEntry{At: noon, Key: key("p", "s")}
		for _, at := range []time.Time{noon, noon, noon.Add(time.Hour), noon} {
			entry.At = at
			s.wantDue(store.DueEntry{}, forever, 9, s.mustPutDue(entry)...)
		}
		s.mustPut(store.Item{Key: entry.Key})
		s.wantDue(store.DueEntry{}, forever, 9)

		s.mustPut(store.Item{Key: entry.Key, Due: noon.Add(-time.Microsecond)})
		s.wantDue(store.DueEntry{}, noon.Add(-time.Nanosecond), 9)
		s.wantDue(store.DueEntry{}, noon, 9, entry)

		s.mustCommit(store.Delete(entry.Key))
		s.wantDue(store.DueEntry{}, forever, 9)
	}},
}

func (s subject) mustPutDue(entries ...store.DueEntry) []store.DueEntry {
	s.Helper()
	var items []store.Item
	for _, entry := range entries {
		items = append(items, store.Item{Key: entry.Key, Due: entry.At})
	}
	s.mustPut(items...)
	return entries
}

func (s subject) wantDue(after store.DueEntry, until time.Time, limit int, want ...store.DueEntry) {
	s.Helper()
	s.eventually(fmt.Sprintf("Due after %v until %v, limit %d", after, until, limit), func() string {
		got, err := s.store.Due(s.Context(), after, until, limit)
		s.must(err)
		return diff(want, got)
	})
}
