package pebble

import (
	"context"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// List implements store.Store.
func (s *Store) List(ctx context.Context, l store.Listing) (store.Page, error) {
	if err := rules.CheckListing(l); err != nil {
		return store.Page{}, err
	}
	if err := s.enter(ctx); err != nil {
		return store.Page{}, err
	}
	defer s.leave()
	prefix := groupPrefix(l.Index, l.Group)
	from := slices.Concat(prefix, []byte(l.From))
	below := endOf(prefix)
	if l.Below != "" {
		below = slices.Concat(prefix, []byte(l.Below))
	}
	var page store.Page
	err := s.walk(from, below, func(it *pebble.Iterator) error {
		var key store.Key
		seen := 0
		for ok := it.Last(); ok; ok = it.Prev() {
			if seen == l.Limit {
				page.Next = key.Partition
				break
			}
			seen++
			key = parseKey(it.Key()[len(prefix):])
			item, err := s.readSynced(key)
			if err != nil {
				return err
			}
			if item.Groups[l.Index] == l.Group {
				page.Items = append(page.Items, item)
			}
		}
		return nil
	})
	return page, err
}

// Due implements store.Store.
func (s *Store) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	if err := rules.CheckLimit(limit); err != nil {
		return nil, err
	}
	if err := s.enter(ctx); err != nil {
		return nil, err
	}
	defer s.leave()
	return s.timeEntries(dueSpace, rules.DueStart(after), until, limit)
}

// timeEntries reads the due index or the expiry index.
func (s *Store) timeEntries(space byte, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	from := justAfter(appendKey(timePrefix(space, after.At), after.Key))
	var entries []store.DueEntry
	err := s.walk(from, endOf(timePrefix(space, until)), func(it *pebble.Iterator) error {
		for ok := it.First(); ok; ok = it.Next() {
			entries = append(entries, parseTimeKey(it.Key()))
			if len(entries) == limit {
				break
			}
		}
		return nil
	})
	return entries, err
}
