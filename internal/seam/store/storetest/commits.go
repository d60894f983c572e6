package storetest

import (
	"fmt"

	"bide/internal/seam/store"
)

var commitRules = []rule{
	{"a write is made only at the expected version", func(s subject) {
		// A write takes another path in a store when it is alone, ahead, or one of several.
		for name, commit := range map[string]func(store.Write) []store.Write{
			"alone":    func(w store.Write) []store.Write { return []store.Write{w} },
			"ahead":    func(w store.Write) []store.Write { return []store.Write{w.WrittenAhead()} },
			"together": func(w store.Write) []store.Write { return []store.Write{store.Put(item("other", "s", "")), w} },
		} {
			it := item(name, "s", "first")
			s.wantConflict(commit(store.Put(it).If(7))...)
			s.wantConflict(commit(store.Delete(it.Key).If(7))...)
			s.wantConflict(commit(store.Check(it.Key, 7))...)
			s.mustCommit(commit(store.Check(it.Key, store.Absent))...)
			s.mustCommit(commit(store.Delete(it.Key).If(store.Absent))...)
			s.mustCommit(commit(store.Delete(it.Key))...)
			s.wantAbsent(it.Key)

			stale := s.mustCommit(commit(store.Put(it).If(store.Absent))...)
			it.Value = []byte("second")
			it.Version = s.mustCommit(commit(store.Put(it).If(stale))...)
			for _, wrong := range []store.Version{store.Absent, stale} {
				s.wantConflict(commit(store.Put(item(name, "s", "lost")).If(wrong))...)
				s.wantConflict(commit(store.Delete(it.Key).If(wrong))...)
				s.wantConflict(commit(store.Check(it.Key, wrong))...)
			}
			s.mustCommit(commit(store.Check(it.Key, it.Version))...)
			s.mustCommit(commit(store.Write{Item: store.Item{Key: it.Key}, Op: store.OpCheck})...)
			s.wantItems(it)

			s.mustCommit(commit(store.Delete(it.Key).If(it.Version))...)
			s.wantAbsent(it.Key)
		}
	}},
	{"an item made again does not get its old version", func(s subject) {
		it := item("p", "s", "")
		old := s.mustCommit(store.Put(it))
		s.mustCommit(store.Delete(it.Key))
		s.mustCommit(store.Put(it))
		s.wantConflict(store.Put(it).If(old))
	}},
	{"one failed condition stops every atomic write", func(s subject) {
		old := s.mustPut(item("a", "s", "old"), item("b", "s", "old"), item("c", "s", "old"))
		fresh := store.Item{Key: key("d", "s"), Due: noon, Groups: [store.Indexes]string{"g"}}
		writes := []store.Write{store.Put(item("a", "s", "new")), store.Delete(old[1].Key), store.Put(fresh)}

		s.wantConflict(append(writes, store.Check(old[2].Key, store.Absent))...)
		s.wantItems(old...)
		s.wantAbsent(fresh.Key)
		s.wantDue(store.DueEntry{}, forever, 1)
		s.wantListing(store.Listing{Group: "g", Limit: 1})

		changed := item("a", "s", "new")
		changed.Version = s.mustCommit(append(writes, store.Check(old[2].Key, old[2].Version))...)
		fresh.Version = changed.Version
		s.wantItems(changed, old[2], fresh)
		s.wantAbsent(old[1].Key)
	}},
	{"a failed write ahead stops the atomic ones", func(s subject) {
		taken := s.mustPut(item("p", "taken", "old"))
		s.wantConflict(store.Put(item("p", "head", "")), store.Put(item("p", "taken", "new")).If(store.Absent).WrittenAhead())
		s.wantItems(taken...)
		s.wantAbsent(key("p", "head"))
	}},
	{"a commit holds the most atomic writes and hundreds ahead", func(s subject) {
		gone := s.mustPut(item("p", "gone", ""))[0]
		writes := []store.Write{store.Delete(gone.Key).If(gone.Version).WrittenAhead()}
		var want []store.Item
		for i := range 200 + store.MaxAtomicWrites {
			want = append(want, item("p", fmt.Sprintf("%03d", i), "x"))
			w := store.Put(want[i]).If(store.Absent)
			w.Ahead = i >= store.MaxAtomicWrites
			writes = append(writes, w)
		}
		version := s.mustCommit(writes...)
		for i := range want {
			want[i].Version = version
		}
		s.wantRange(store.Range{Partition: "p", Limit: 1000}, want...)
	}},
	{"an empty commit succeeds", func(s subject) { s.mustCommit() }},
	{"a commit outside the rules is refused whole", func(s subject) {
		ahead := store.Put(item("p", "ahead", "")).WrittenAhead()
		var tooMany []store.Write
		for i := range store.MaxAtomicWrites + 1 {
			tooMany = append(tooMany, store.Put(item("p", fmt.Sprint(i), "")))
		}
		for what, writes := range map[string][]store.Write{
			"too many atomic writes": tooMany,
			"one key twice":          {store.Delete(ahead.Key)},
			"a group with NUL":       {store.Put(store.Item{Key: key("p", "s"), Groups: [store.Indexes]string{"a\x00"}})},
			"an unknown op":          {{Item: item("p", "s", ""), Op: 9}},
		} {
			_, err := s.store.Commit(s.Context(), append(writes, ahead)...)
			s.wantRefusal(what, err)
		}
		s.wantRange(store.Range{Partition: "p", Limit: 1})
	}},
}
