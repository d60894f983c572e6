package pebble

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"bide/internal/seam/store"
)

// stripeMates returns partitions that share a stripe, and so a lock and a list of fronts.
func stripeMates(count int) (names []string) {
	for n := 0; len(names) < count; n++ {
		if name := "p" + strconv.Itoa(n); stripeOf(name) == 0 {
			names = append(names, name)
		}
	}
	return names
}

func TestPartitionsThatShareAStripeKeepTheirOwnItems(t *testing.T) {
	s, random, mates := mustOpenInMemory(t), rand.New(rand.NewPCG(1, 2)), stripeMates(3)
	versions := map[store.Key]store.Version{}
	for range 3000 {
		partition, n := mates[random.IntN(len(mates))], random.IntN(4)
		first := store.Key{Partition: partition, Sort: strconv.Itoa(n)}
		second := store.Key{Partition: partition, Sort: strconv.Itoa((n + 1) % 4)}
		switch random.IntN(8) {
		case 0, 1:
			version, err := s.Commit(t.Context(),
				store.Put(store.Item{Key: first, Expires: noon}), store.Put(store.Item{Key: second, Due: noon, Expires: noon}).If(store.Absent))
			if taken := versions[second] != store.Absent; taken != errors.Is(err, store.ErrConflict) {
				t.Fatalf("creating %v, taken %t: %v", second, taken, err)
			} else if !taken {
				versions[first], versions[second] = version, version
			}
		case 2:
			mustCommit(t, s, store.Delete(first).If(versions[first]))
			delete(versions, first)
		case 3:
			purged, err := s.Purge(t.Context(), noon.Add(time.Hour))
			if err != nil || purged != len(versions) {
				t.Fatalf("purged %d of %d: %v", purged, len(versions), err)
			}
			clear(versions)
		default:
			item, err := s.Get(t.Context(), first)
			if item.Version != versions[first] || (err == nil) != (item.Version != store.Absent) {
				t.Fatalf("%v is at version %d, want %d: %v", first, item.Version, versions[first], err)
			}
		}
	}
}

func TestAReaderMayChangeWhatItWasGiven(t *testing.T) {
	s := mustOpenInMemory(t)
	mustCommit(t, s, store.Put(store.Item{Key: key("p"), Value: []byte("kept")}))
	for range 3 {
		item, err := s.Get(t.Context(), key("p"))
		if err != nil || string(item.Value) != "kept" {
			t.Fatalf("got %q, %v", item.Value, err)
		}
		clear(item.Value)
	}
}

func TestAQueueIsReadFromItsFirstItemWhereverThatWasPut(t *testing.T) {
	s, random, mates := mustOpenInMemory(t), rand.New(rand.NewPCG(1, 2)), stripeMates(2)
	prefixes, kept := []string{"a", "a/", "b/"}, map[store.Key]bool{}
	for range 3000 {
		r := store.Range{Partition: mates[random.IntN(2)], Prefix: prefixes[random.IntN(3)], Limit: 1}
		if k := (store.Key{Partition: r.Partition, Sort: r.Prefix + strconv.Itoa(random.IntN(20))}); random.IntN(3) == 0 {
			mustCommit(t, s, store.Put(store.Item{Key: k}))
			kept[k] = true
			continue
		}
		var want, got store.Key
		for k := range kept {
			if k.Partition == r.Partition && strings.HasPrefix(k.Sort, r.Prefix) && (want.Sort == "" || k.Sort < want.Sort) {
				want = k
			}
		}
		items, err := s.Range(t.Context(), r)
		if must(t, err); len(items) > 0 {
			got = items[0].Key
			mustCommit(t, s, store.Delete(got))
			delete(kept, got)
		}
		if got != want {
			t.Fatalf("%+v begins with %v, want %v", r, got, want)
		}
	}
}

func TestARangeWithoutAPrefixStartsPastWhatWasDeleted(t *testing.T) {
	s := mustOpenInMemory(t)
	all := store.Range{Partition: "held", Limit: 1}
	key := func(sort string) store.Key { return store.Key{Partition: all.Partition, Sort: sort} }
	expectFirst := func(want string) {
		t.Helper()
		items, err := s.Range(t.Context(), all)
		if err != nil || len(items) != 1 || items[0].Sort != want {
			t.Fatalf("the range has %v, want %s; %v", items, want, err)
		}
		if start := s.stripes.of(all.Partition).fronts.start(all); start != want {
			t.Errorf("the next read starts at %q, want %q", start, want)
		}
	}
	mustCommit(t, s, store.Put(store.Item{Key: key("b")}), store.Put(store.Item{Key: key("c")}))
	mustCommit(t, s, store.Delete(key("b")))
	expectFirst("c")
	mustCommit(t, s, store.Put(store.Item{Key: key("a")}))
	expectFirst("a")
}
