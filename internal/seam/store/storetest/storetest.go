// Package storetest is the conformance suite that every store must pass.
package storetest

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"bide/internal/seam/store"
)

// Run holds a store to its contract. For each rule it calls open, which returns an empty store.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	for _, rules := range [][]rule{itemRules, commitRules, rangeRules, listRules, dueRules, raceRules, modelRules} {
		for _, r := range rules {
			t.Run(r.name, func(t *testing.T) { r.show(subject{t, open(t)}) })
		}
	}
}

type rule struct {
	name string
	show func(subject)
}

// subject is a store under test. Its must and want methods end the test on a failure.
type subject struct {
	*testing.T
	store store.Store
}

var (
	// noon lies far ahead, so that no store finds the suite's items expired.
	noon    = time.Date(2100, 3, 1, 12, 0, 0, 0, time.UTC)
	forever = noon.AddDate(1000, 0, 0)
)

func key(partition, sort string) store.Key { return store.Key{Partition: partition, Sort: sort} }

func item(partition, sort, value string) store.Item {
	return store.Item{Key: key(partition, sort), Value: []byte(value)}
}

// noise returns bytes that do not compress.
func noise(seed byte, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b) // It never fails.
	return b
}

func (s subject) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s subject) mustCommit(writes ...store.Write) store.Version {
	s.Helper()
	version, err := s.store.Commit(s.Context(), writes...)
	s.must(err)
	return version
}

// mustPut stores the items in one commit, and returns them as they should now read.
func (s subject) mustPut(items ...store.Item) []store.Item {
	s.Helper()
	writes := make([]store.Write, len(items))
	for i := range items {
		writes[i] = store.Put(items[i]).WrittenAhead()
	}
	version := s.mustCommit(writes...)
	stored := make([]store.Item, len(items))
	for i := range items {
		stored[i] = items[i]
		stored[i].Version = version
	}
	return stored
}

func (s subject) wantConflict(writes ...store.Write) {
	s.Helper()
	if _, err := s.store.Commit(s.Context(), writes...); !errors.Is(err, store.ErrConflict) {
		s.Fatalf("Commit: got %v, want a conflict", err)
	}
}

func (s subject) wantRefusal(what string, err error) {
	s.Helper()
	if err == nil || errors.Is(err, store.ErrConflict) {
		s.Fatalf("%s: got %v, want a refusal", what, err)
	}
}

func (s subject) wantItems(items ...store.Item) {
	s.Helper()
	for _, want := range items {
		got, err := s.store.Get(s.Context(), want.Key)
		s.must(err)
		if d := diff(want, got); d != "" {
			s.Fatalf("Get %q (-want +got):\n%s", want.Key, d)
		}
	}
}

func (s subject) wantAbsent(keys ...store.Key) {
	s.Helper()
	for _, k := range keys {
		if _, err := s.store.Get(s.Context(), k); !errors.Is(err, store.ErrNotFound) {
			s.Fatalf("Get %q: got %v, want not found", k, err)
		}
	}
}

// eventually gives an index time to catch up, until difference returns nothing.
func (s subject) eventually(what string, difference func() string) {
	s.Helper()
	deadline := time.Now().Add(3 * time.Second)
	for d := difference(); d != ""; d = difference() {
		if time.Now().After(deadline) {
			s.Fatalf("%s (-want +got):\n%s", what, d)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// diff tells times apart by their zone too, and compares values whole, which is quick for big ones.
func diff[T any](want, got T) string {
	return cmp.Diff(want, got,
		cmp.FilterValues(func(a, b []byte) bool { return len(a)+len(b) > 0 },
			cmp.Comparer(func(a, b []byte) bool { return string(a) == string(b) })),
		cmp.Comparer(func(a, b time.Time) bool { return a.Equal(b) && a.Location() == b.Location() }),
		cmpopts.EquateEmpty())
}
