package pebble

import (
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// Commit implements store.Store. Ahead writes are as atomic as the others.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	if err := rules.CheckCommit(writes); err != nil {
		return store.Absent, err
	}
	if err := s.enter(ctx); err != nil {
		return store.Absent, err
	}
	defer s.leave()
	defer s.stripes.unlock(s.stripes.lock(writes))

	batch := s.db.NewBatch()
	defer release(batch)
	version := rules.NewVersion()
	needsRoom := false
	for i := range writes {
		if err := s.stage(batch, &writes[i], version); err != nil {
			return store.Absent, err
		}
		if writes[i].Op == store.OpPut && !writes[i].Reserved {
			needsRoom = true
		}
	}
	// Deletes may use the reserve, since they are how room is made.
	if needsRoom {
		if err := s.headroom.take(batch.Len()); err != nil {
			return store.Absent, err
		}
	}
	if err := s.apply(batch); err != nil {
		return store.Absent, err
	}
	return version, nil
}

// stage adds a write to the batch, if its condition holds.
func (s *Store) stage(batch *pebble.Batch, w *store.Write, version store.Version) error {
	old, err := s.describe(w.Key)
	switch {
	case err != nil:
		return err
	case w.Conditional && old.Version != w.Expect:
		return store.ErrConflict
	case w.Op == store.OpPut:
		item := stored(w.Item, version)
		if old.Version != store.Absent {
			s.garbage.note(old.size - len(item.Value))
		}
		return s.stagePut(batch, &old.Item, &item)
	case w.Op == store.OpDelete && old.Version != store.Absent:
		return s.stageDelete(batch, &old)
	}
	return nil
}

func (s *Store) stagePut(batch *pebble.Batch, old, item *store.Item) error {
	s.stripes.of(item.Partition).fronts.retreat(item.Key)
	key := itemKey(item.Key)
	head := appendRecordHead(make([]byte, 0, 256), item)
	// Filling the batch in place spares a copy of the value.
	op := batch.SetDeferred(len(key), len(head)+len(item.Value))
	copy(op.Key, key)
	copy(op.Value, head)
	copy(op.Value[len(head):], item.Value)
	return errors.Join(op.Finish(), reindex(batch, old, item))
}

func (s *Store) stageDelete(batch *pebble.Batch, old *described) error {
	key := itemKey(old.Key)
	size := len(appendRecordHead(make([]byte, 0, 256), &old.Item)) + old.size
	s.garbage.note(len(key) + size)
	// The size tells Pebble what compacting the tombstone is worth.
	return errors.Join(batch.DeleteSized(key, uint32(size), nil), reindex(batch, &old.Item, &store.Item{}))
}

// reindex moves the index keys that differ between two states of an item.
func reindex(batch *pebble.Batch, old, item *store.Item) (err error) {
	move := func(from, to []byte) {
		// An index key is never set while it exists, which SingleDelete needs. Its
		// tombstone vanishes on meeting the key, and so does not slow later scans.
		if from != nil {
			err = errors.Join(err, batch.SingleDelete(from, nil))
		}
		if to != nil {
			err = errors.Join(err, batch.Set(to, nil, nil))
		}
	}
	if !old.Due.Equal(item.Due) {
		move(timeKey(dueSpace, old.Due, old.Key), timeKey(dueSpace, item.Due, item.Key))
	}
	if !old.Expires.Equal(item.Expires) {
		move(timeKey(expirySpace, old.Expires, old.Key), timeKey(expirySpace, item.Expires, item.Key))
	}
	for i := range store.Index(store.Indexes) {
		if old.Groups[i] != item.Groups[i] {
			move(groupKey(i, old.Groups[i], old.Key), groupKey(i, item.Groups[i], item.Key))
		}
	}
	return err
}

// apply writes the batch. Pebble shares each sync among the batches that wait for one.
func (s *Store) apply(batch *pebble.Batch) error {
	defer func() {
		// When its log fails, Pebble may panic with its locks held. A caller that recovered would leave every later commit hanging.
		if cause := recover(); cause != nil {
			s.log.Fatalf("%v", cause)
		}
	}()
	return batch.Commit(s.writing)
}

// release returns a batch to Pebble's pool. That fails only if it is done twice.
func release(batch *pebble.Batch) { _ = batch.Close() }
