package storetest

import (
	"fmt"
	"math"

	"bide/internal/seam/store"
)

var rangeRules = []rule{
	{"a range keeps to its partition, prefix, start and limit", func(s subject) {
		s.mustPut(item("o", "j/1", ""), item("p/", "j/1", ""), item("pj", "/1", ""))
		all := s.mustPut(item("p", "head", "0"), item("p", "j/", "1"), item("p", "j/1", "2"),
			item("p", "j/2", "3"), item("p", "j/\U0010ffff", "4"), item("p", "j0", "5"))
		for _, c := range []struct {
			prefix, after string
			limit         int
			want          []store.Item
		}{
			{"", "", math.MaxInt, all},
			{"", "", 2, all[:2]},
			{"", "j/1", 9, all[3:]},
			{"", "j0", 9, nil},
			{"j/", "", 9, all[1:5]},
			{"j/", "a", 9, all[1:5]},
			{"j/", "j/", 9, all[2:5]},
			{"j/", "j/1", 1, all[3:4]},
			{"j/", "j/15", 9, all[3:5]},
			{"j/", "j0", 9, nil},
			{"head", "", 9, all[:1]},
			{"x", "", 9, nil},
		} {
			s.wantRange(store.Range{Partition: "p", Prefix: c.prefix, After: c.after, Limit: c.limit}, c.want...)
		}
		s.wantRange(store.Range{Partition: "none", Limit: 9})
	}},
	{"a range is in byte order", func(s subject) {
		// In UTF-16 the last two would change places.
		var items []store.Item
		for _, sort := range []string{"\x01", "10", "9", "Z", "a", "a b", "é", "\uffee", "🙂"} {
			items = append(items, item("p", sort, ""))
		}
		s.wantRange(store.Range{Partition: "p", Limit: 99}, s.mustPut(items...)...)
	}},
	{"a range is short only at its end, however many bytes it holds", func(s subject) {
		var items []store.Item
		for i := range 40 {
			items = append(items, store.Item{Key: key("p", fmt.Sprintf("%02d", i)), Value: noise(byte(i), 60<<10)})
		}
		items = s.mustPut(items...)
		s.wantRange(store.Range{Partition: "p", Limit: 35}, items[:35]...)
		s.wantRange(store.Range{Partition: "p", After: "34", Limit: 35}, items[35:]...)
	}},
	{"a read outside the rules is refused", func(s subject) {
		for _, r := range []store.Range{{Partition: "p"}, {Limit: 1}, {Partition: "p", After: "\xff", Limit: 1}} {
			_, err := s.store.Range(s.Context(), r)
			s.wantRefusal(fmt.Sprintf("Range %+v", r), err)
		}
		for _, l := range []store.Listing{{Group: "g"}, {Limit: 1}, {Index: store.Indexes, Group: "g", Limit: 1}, {Group: "g", Below: "\x00", Limit: 1}} {
			_, err := s.store.List(s.Context(), l)
			s.wantRefusal(fmt.Sprintf("List %+v", l), err)
		}
		_, err := s.store.Due(s.Context(), store.DueEntry{}, noon, 0)
		s.wantRefusal("Due without a limit", err)
	}},
}

func (s subject) wantRange(r store.Range, want ...store.Item) {
	s.Helper()
	got, err := s.store.Range(s.Context(), r)
	s.must(err)
	if d := diff(want, got); d != "" {
		s.Fatalf("Range %+v (-want +got):\n%s", r, d)
	}
}
