package pebble

import (
	"context"
	"time"

	"bide/internal/seam/store"
)

// purgeBatch bounds how many partitions a purge holds up at once.
const purgeBatch = 128

// Purge deletes the items whose Expires is before now, and returns how many there were.
// Called every minute or so, it also gives the disk back what has been deleted in any way.
func (s *Store) Purge(ctx context.Context, now time.Time) (int, error) {
	var after store.DueEntry
	total := 0
	for {
		entries, purged, err := s.purgeAfter(ctx, after, now)
		total += purged
		if err != nil {
			return total, err
		}
		if len(entries) < purgeBatch {
			return total, s.reclaimIfDue(ctx, now)
		}
		after = entries[len(entries)-1]
	}
}

// purgeAfter purges one batch, and returns the entries of the expiry index that it looked at.
func (s *Store) purgeAfter(ctx context.Context, after store.DueEntry, now time.Time) ([]store.DueEntry, int, error) {
	if err := s.enter(ctx); err != nil {
		return nil, 0, err
	}
	defer s.leave()
	entries, err := s.timeEntries(expirySpace, after, now.Add(-time.Nanosecond), purgeBatch)
	if err != nil {
		return nil, 0, err
	}
	deletes := make([]store.Write, len(entries))
	for i, entry := range entries {
		deletes[i] = store.Delete(entry.Key)
	}
	defer s.stripes.unlock(s.stripes.lock(deletes))

	batch := s.db.NewBatch()
	defer release(batch)
	purged := 0
	for _, entry := range entries {
		item, err := s.describe(entry.Key)
		if err != nil {
			return nil, 0, err
		}
		if !item.Expires.Equal(entry.At) {
			continue // A commit came between the index and the lock.
		}
		if err := s.stageDelete(batch, &item); err != nil {
			return nil, 0, err
		}
		purged++
	}
	if err := s.apply(batch); err != nil {
		return nil, 0, err
	}
	return entries, purged, nil
}
