package pebble

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if rules.CheckKey(key) != nil {
		return store.Item{}, store.ErrNotFound
	}
	if err := s.enter(ctx); err != nil {
		return store.Item{}, err
	}
	defer s.leave()
	item, err := s.readSynced(key)
	if err == nil && item.Version == store.Absent {
		return store.Item{}, store.ErrNotFound
	}
	return item, err
}

// Range implements store.Store.
func (s *Store) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	if err := rules.CheckRange(r); err != nil {
		return nil, err
	}
	if err := s.enter(ctx); err != nil {
		return nil, err
	}
	defer s.leave()
	stripe := s.stripes.of(r.Partition)
	stripe.RLock()
	defer stripe.RUnlock()
	in := func(sort string) []byte { return itemKey(store.Key{Partition: r.Partition, Sort: sort}) }
	from := justAfter(in(r.After))
	below := endOf(in(r.Prefix))
	fromFront := r.After == "" || r.After < r.Prefix
	if fromFront {
		from = in(stripe.fronts.start(r))
	}
	var items []store.Item
	err := s.walk(from, below, func(it *pebble.Iterator) error {
		for ok := it.First(); ok; ok = it.Next() {
			item, err := itemAt(it)
			if err != nil {
				return err
			}
			items = append(items, item)
			// One more step could pass over many tombstones.
			if len(items) == r.Limit {
				break
			}
		}
		return nil
	})
	if err == nil && fromFront {
		stripe.fronts.advance(r, items)
	}
	return items, err
}

// Scan calls visit with every item as of one moment, in key order, until it
// returns an error. Commits go on meanwhile, and visit may use the store.
func (s *Store) Scan(ctx context.Context, visit func(store.Item) error) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	defer s.leave()
	return s.walk([]byte{itemSpace}, []byte{itemSpace + 1}, func(it *pebble.Iterator) error {
		for ok := it.First(); ok; ok = it.Next() {
			item, err := itemAt(it)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			if err := visit(item); err != nil {
				return err
			}
		}
		return nil
	})
}

// readSynced returns the item as no crash can undo it. Its version is Absent if there is none.
func (s *Store) readSynced(key store.Key) (store.Item, error) {
	stripe := s.stripes.of(key.Partition)
	stripe.RLock()
	defer stripe.RUnlock()
	return s.read(key, copyValue)
}

// described is an item whose value may be left out, and that value's length.
type described struct {
	store.Item
	size int
}

// describe returns the item to a caller that holds its stripe, and has no use for its value.
func (s *Store) describe(key store.Key) (described, error) {
	size := 0
	item, err := s.read(key, func(value []byte) []byte {
		size = len(value)
		return nil
	})
	return described{item, size}, err
}

// read passes the value through keep, since Pebble only lends it.
func (s *Store) read(key store.Key, keep func([]byte) []byte) (store.Item, error) {
	record, closer, err := s.db.Get(itemKey(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return store.Item{Key: key}, nil
	}
	if err != nil {
		return store.Item{}, err
	}
	item, err := parseRecord(key, record)
	item.Value = keep(item.Value)
	return item, errors.Join(err, closer.Close())
}

// walk lends use an iterator over the keys in [from, below), and reports the iterator's errors too.
func (s *Store) walk(from, below []byte, use func(*pebble.Iterator) error) (err error) {
	if bytes.Compare(from, below) >= 0 {
		return nil
	}
	it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: below})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, it.Close()) }()
	return use(it)
}

func itemAt(it *pebble.Iterator) (store.Item, error) {
	record, err := it.ValueAndErr()
	if err != nil {
		return store.Item{}, err
	}
	item, err := parseRecord(parseKey(it.Key()[1:]), record)
	item.Value = copyValue(item.Value)
	return item, err
}

// copyValue gives nil for an empty value.
func copyValue(value []byte) []byte { return append([]byte(nil), value...) }
