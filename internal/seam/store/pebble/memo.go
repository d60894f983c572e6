package pebble

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"bide/internal/seam/store"
)

// memoBytes bounds the value that a stripe remembers.
const memoBytes = 512

// memo is what a stripe remembers, to spare lookups: they cost more than the writes that they precede.
// Only a holder of the stripe uses it, and only one that holds it alone changes what it tells.
type memo struct {
	// recent is an item as it is stored, or as Absent. Every run reads the same few heads, and then its own.
	recent atomic.Pointer[store.Item]
	// newest is the last partition that was found empty, and sorts a Bloom filter of what was put in it since.
	// A new run's journal thus needs no proof from the disk that its slots are free.
	newest string
	sorts  [4]uint64
}

// recall returns the item, if the memo knows it. Its value is only lent.
func (m *memo) recall(key store.Key) (store.Item, bool) {
	if last := m.recent.Load(); last != nil && last.Key == key {
		return *last, true
	}
	if key.Partition != m.newest {
		return store.Item{}, false
	}
	word, bit := m.bitOf(key.Sort)
	return store.Item{Key: key}, *word&bit == 0
}

func (m *memo) remember(item store.Item) {
	if len(item.Value) <= memoBytes {
		item.Value = copyValue(item.Value)
		m.recent.Store(&item)
	}
}

// noteWrite must come before a put or a delete is applied. It does no harm if the commit then fails.
func (m *memo) noteWrite(key store.Key) {
	if last := m.recent.Load(); last != nil && last.Key == key {
		m.recent.Store(nil)
	}
	if key.Partition == m.newest {
		word, bit := m.bitOf(key.Sort)
		*word |= bit
	}
}

func (m *memo) bitOf(sort string) (word *uint64, bit uint64) {
	hash := maphash.String(stripeSeed, sort)
	return &m.sorts[hash/64%uint64(len(m.sorts))], 1 << (hash % 64)
}

// noticeNewPartitions looks whether a partition is empty, if the commit creates an item in it and puts more.
// For a lone item a plain lookup is cheaper, since the tables' filters answer it.
func (s *Store) noticeNewPartitions(writes []store.Write) error {
	for i := 1; i < len(writes); i++ {
		w, before := &writes[i], &writes[i-1]
		creates := w.Op == store.OpPut && w.Conditional && w.Expect == store.Absent
		if !creates || before.Op != store.OpPut || before.Partition != w.Partition {
			continue
		}
		memo := &s.stripes.of(w.Partition).memo
		if memo.newest == w.Partition {
			continue
		}
		from := itemKey(store.Key{Partition: w.Partition})
		if err := s.walk(from, endOf(from), func(it *pebble.Iterator) error {
			if !it.First() && it.Error() == nil {
				memo.newest, memo.sorts = w.Partition, [4]uint64{}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}
