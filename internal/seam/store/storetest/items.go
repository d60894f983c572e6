package storetest

import (
	"context"
	"errors"
	"strings"
	"time"

	"bide/internal/seam/store"
)

var itemRules = []rule{
	{"an item comes back whole", func(s subject) {
		full := store.Item{
			Key: key("run/1", "head"), Value: []byte{0, 0xff, 'x', 0}, Sweeps: 3,
			Due: noon, Expires: noon.Add(time.Hour + time.Millisecond), Groups: [store.Indexes]string{"a", "", "c", "d"},
		}
		s.wantAbsent(full.Key)
		s.wantItems(s.mustPut(full)...)
	}},
	{"a put replaces every field", func(s subject) {
		s.mustPut(store.Item{Key: key("p", "s"), Value: []byte("old"), Sweeps: 1, Due: noon, Expires: noon, Groups: [store.Indexes]string{"g"}})
		s.wantItems(s.mustPut(store.Item{Key: key("p", "s")})...)
	}},
	{"every commit has a version of its own, whatever the write says", func(s subject) {
		it, seen := item("p", "s", "same"), map[store.Version]bool{store.Absent: true}
		for range 5 {
			it.Version = s.mustCommit(store.Put(it))
			if seen[it.Version] {
				s.Fatalf("version %d is not new", it.Version)
			}
			seen[it.Version] = true
			s.wantItems(it)
		}
	}},
	{"times are rounded up to the millisecond and come back in UTC", func(s subject) {
		epoch := time.Unix(0, 0).UTC()
		for _, c := range []struct{ given, want time.Time }{
			{noon.In(time.FixedZone("", 5*3600)), noon},
			{noon.Add(time.Nanosecond), noon.Add(time.Millisecond)},
			{noon.Add(-time.Microsecond), noon},
			{epoch, epoch},
			{epoch.Add(-1500 * time.Microsecond), epoch.Add(-time.Millisecond)},
			{forever, forever},
		} {
			version := s.mustCommit(store.Put(store.Item{Key: key("p", "s"), Due: c.given, Expires: c.given}))
			s.wantItems(store.Item{Key: key("p", "s"), Version: version, Due: c.want, Expires: c.want})
		}
	}},
	{"a value may be many megabytes long", func(s subject) {
		for i, size := range []int{64 << 10, 64<<10 + 1, 6 << 20, 0, 500 << 10} {
			big := s.mustPut(store.Item{Key: key("p", "s"), Value: noise(byte(i), size), Groups: [store.Indexes]string{"g"}})
			s.wantItems(big...)
			s.wantRange(store.Range{Partition: "p", Limit: 5}, big...)
			s.wantListing(store.Listing{Group: "g", Limit: 5}, big...)
		}
		s.mustCommit(store.Delete(key("p", "s")))
		s.wantAbsent(key("p", "s"))
	}},
	{"the store shares no memory with its caller", func(s subject) {
		it := item("p", "s", "kept")
		want := item("p", "s", "kept")
		want.Version = s.mustCommit(store.Put(it))
		clear(it.Value)
		got, err := s.store.Get(s.Context(), it.Key)
		s.must(err)
		clear(got.Value)
		s.wantItems(want)
	}},
	{"keys are any UTF-8 up to the limit, and never run together", func(s subject) {
		longest := strings.Repeat("é", 500)
		items := s.mustPut(
			item("ab", "c", "1"), item("a", "bc", "2"), item("a/b", "c", "3"), item("a", "b/c", "4"), item("A", "bc", "5"),
			item("Köln 東京", "🙂 #?%\n", "6"), item("Ko\u0308ln 東京", "🙂 #?%\n", "7"),
			store.Item{Key: key(longest, longest), Value: noise(1, 100<<10), Due: noon, Groups: [store.Indexes]string{longest}},
		)
		s.wantItems(items...)
		s.wantListing(store.Listing{Group: longest, Limit: 1}, items[7])
		s.wantDue(store.DueEntry{}, forever, 1, store.DueEntry{At: noon, Key: items[7].Key})
	}},
	{"no item has a key outside the rules", func(s subject) {
		for _, bad := range []string{"", "a\x00b", "\xff", strings.Repeat("x", 1001)} {
			for _, k := range []store.Key{key(bad, "s"), key("p", bad)} {
				_, err := s.store.Commit(s.Context(), store.Put(store.Item{Key: k}))
				s.wantRefusal("Commit", err)
				s.wantAbsent(k)
			}
		}
	}},
	{"a call ends with its context", func(s subject) {
		ctx, cancel := context.WithCancel(s.Context())
		cancel()
		_, getErr := s.store.Get(ctx, key("p", "s"))
		_, rangeErr := s.store.Range(ctx, store.Range{Partition: "p", Limit: 1})
		_, commitErr := s.store.Commit(ctx, store.Put(item("p", "s", "")))
		_, listErr := s.store.List(ctx, store.Listing{Group: "g", Limit: 1})
		_, dueErr := s.store.Due(ctx, store.DueEntry{}, noon, 1)
		for i, err := range []error{getErr, rangeErr, commitErr, listErr, dueErr} {
			if !errors.Is(err, context.Canceled) {
				s.Errorf("call %d: got %v, want the context's error", i, err)
			}
		}
	}},
}
