package storetest

import (
	"fmt"
	"math"

	"bide/internal/seam/store"
)

var listRules = []rule{
	{"a listing descends between its bounds, page by page", func(s subject) {
		var items []store.Item
		for _, partition := range []string{"🙂", "\uffee", "r9", "r8", "r7", "r5/x", "r5", "r4", "r3", "r2", "r10", "r1"} {
			items = append(items, member(partition, "head", 2, "g"))
		}
		items = s.mustPut(items...)
		for _, c := range []struct {
			below, from string
			limit       int
			want        []store.Item
		}{
			{"", "", math.MaxInt, items},
			{"", "", 5, items},
			{"r5", "", 3, items[7:]},
			{"r6", "", 99, items[5:]},
			{"", "r5", 99, items[:7]},
			{"r8", "r5", 1, items[4:7]},
			{"r5", "r5", 99, nil},
			{"r2", "r8", 99, nil},
		} {
			s.wantListing(store.Listing{Index: 2, Group: "g", Below: c.below, From: c.from, Limit: c.limit}, c.want...)
		}
	}},
	{"a page may hold over a hundred items", func(s subject) {
		var items []store.Item
		for i := range 130 {
			items = append(items, member(fmt.Sprint(999-i), "s", 0, "g"))
		}
		s.wantListing(store.Listing{Group: "g", Limit: 120}, s.mustPut(items...)...)
	}},
	{"groups and indexes are apart", func(s subject) {
		items := s.mustPut(member("a", "s", 0, "g"), member("b", "s", 1, "g"), member("c", "s", 3, "g"),
			member("d", "s", 0, "g1"), member("e", "s", 0, "g#1"), member("f", "s", 0, "größe"))
		for _, it := range items {
			for index, group := range it.Groups {
				if group != "" {
					s.wantListing(store.Listing{Index: store.Index(index), Group: group, Limit: 9}, it)
				}
			}
		}
		s.wantListing(store.Listing{Index: 2, Group: "g", Limit: 9})
	}},
	{"a listing follows its items", func(s subject) {
		waiting, done := store.Listing{Group: "waiting", Limit: 9}, store.Listing{Group: "done", Limit: 9}
		it := member("p", "s", 0, "waiting")
		s.mustPut(it)
		it.Value = []byte("changed")
		s.wantListing(waiting, s.mustPut(it)...)

		s.wantListing(done, s.mustPut(member("p", "s", 0, "done"))...)
		s.wantListing(waiting)

		heir := member("p", "t", 0, "done")
		heir.Version = s.mustCommit(store.Put(heir), store.Put(item("p", "s", "")))
		s.wantListing(done, heir)

		s.mustCommit(store.Delete(heir.Key))
		s.wantListing(done)
	}},
}

func member(partition, sort string, index store.Index, group string) store.Item {
	it := item(partition, sort, "of "+partition)
	it.Groups[index] = group
	return it
}

// wantListing reads the listing to its end.
func (s subject) wantListing(first store.Listing, want ...store.Item) {
	s.Helper()
	s.eventually(fmt.Sprintf("List %+v", first), func() string {
		var got []store.Item
		for l := first; ; {
			page, err := s.store.List(s.Context(), l)
			s.must(err)
			if len(page.Items) > l.Limit || page.Next != "" && l.Below != "" && page.Next >= l.Below {
				s.Fatalf("List %+v: got %d items, and next %q", l, len(page.Items), page.Next)
			}
			got = append(got, page.Items...)
			if l.Below = page.Next; l.Below == "" {
				return diff(want, got)
			}
		}
	})
}
