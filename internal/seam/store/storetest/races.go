package storetest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"bide/internal/seam/store"
)

var raceRules = []rule{
	{"a counter by compare-and-swap loses no update", func(s subject) {
		const writers, rounds = 5, 8
		counter := key("p", "counter")
		s.mustPut(number(counter, 0))
		s.race(writers, rounds, func(int) error {
			w, err := s.adding(counter, 1)
			if err == nil {
				_, err = s.store.Commit(s.Context(), w)
			}
			return err
		})
		s.wantSum(writers*rounds, counter)
	}},
	{"put-if-absent has one winner, and only its commit is made", func(s subject) {
		for round := range 4 {
			partition := fmt.Sprint("round", round)
			var winners atomic.Int32
			s.race(10, 1, func(writer int) error {
				writes := []store.Write{store.Put(item(partition, "slot", fmt.Sprint(writer))).If(store.Absent)}
				if round%2 == 1 {
					writes = append(writes, store.Put(item(partition, fmt.Sprint(writer), "")))
				}
				_, err := s.store.Commit(s.Context(), writes...)
				if errors.Is(err, store.ErrConflict) {
					return nil
				}
				winners.Add(1)
				return err
			})
			items, err := s.store.Range(s.Context(), store.Range{Partition: partition, Limit: 99})
			s.must(err)
			if winners.Load() != 1 || len(items) != 1+round%2 {
				s.Fatalf("round %d: %d winners left %d items", round, winners.Load(), len(items))
			}
		}
	}},
	{"transfers between items keep their sum", func(s subject) {
		accounts := []store.Key{key("a", "s"), key("b", "s"), key("c", "s")}
		s.mustPut(number(accounts[0], 100), number(accounts[1], 100), number(accounts[2], 100))
		s.race(4, 6, func(writer int) error {
			debit, debitErr := s.adding(accounts[writer%3], -1-writer)
			credit, creditErr := s.adding(accounts[(writer+1)%3], 1+writer)
			if err := errors.Join(debitErr, creditErr); err != nil {
				return err
			}
			_, err := s.store.Commit(s.Context(), debit, credit)
			return err
		})
		s.wantSum(300, accounts...)
	}},
	{"two commits that each check the other's item are not both made", func(s subject) {
		for round := range 10 {
			keys := []store.Key{key("a", fmt.Sprint(round)), key("b", fmt.Sprint(round))}
			var made atomic.Int32
			s.race(2, 1, func(writer int) error {
				_, err := s.store.Commit(s.Context(), store.Put(store.Item{Key: keys[writer]}), store.Check(keys[1-writer], store.Absent))
				if errors.Is(err, store.ErrConflict) {
					return nil
				}
				made.Add(1)
				return err
			})
			if made.Load() != 1 {
				s.Fatalf("round %d: %d commits were made", round, made.Load())
			}
		}
	}},
	{"a big value is read whole while it is replaced", func(s subject) {
		const size = 70 << 10
		put := func(seed int) error {
			_, err := s.store.Commit(s.Context(), store.Put(store.Item{Key: key("p", "s"), Sweeps: seed, Value: noise(byte(seed), size)}))
			return err
		}
		s.must(put(0))
		s.race(4, 6, func(writer int) error {
			if writer < 2 {
				return put(writer)
			}
			got, err := s.store.Get(s.Context(), key("p", "s"))
			if err == nil && string(got.Value) != string(noise(byte(got.Sweeps), size)) {
				err = errors.New("the value is not that of the item")
			}
			return err
		})
	}},
}

// race runs writers at once, each until it has made so many rounds without a conflict.
func (s subject) race(writers, rounds int, attempt func(writer int) error) {
	s.Helper()
	var group errgroup.Group
	for writer := range writers {
		group.Go(func() error {
			for made := 0; made < rounds; {
				if err := attempt(writer); err == nil {
					made++
				} else if !errors.Is(err, store.ErrConflict) {
					return err
				}
			}
			return nil
		})
	}
	s.must(group.Wait())
}

func number(k store.Key, n int) store.Item {
	return store.Item{Key: k, Value: binary.AppendVarint(nil, int64(n))}
}

func numberIn(it store.Item) int {
	n, _ := binary.Varint(it.Value)
	return int(n)
}

// adding returns the write that adds to a number, if nobody else does first.
func (s subject) adding(k store.Key, amount int) (store.Write, error) {
	old, err := s.store.Get(s.Context(), k)
	return store.Put(number(k, numberIn(old)+amount)).If(old.Version), err
}

func (s subject) wantSum(want int, keys ...store.Key) {
	s.Helper()
	sum := 0
	for _, k := range keys {
		it, err := s.store.Get(s.Context(), k)
		s.must(err)
		sum += numberIn(it)
	}
	if sum != want {
		s.Fatalf("the sum is %d, want %d", sum, want)
	}
}
