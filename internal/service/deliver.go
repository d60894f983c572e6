package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

const (
	// versionRetention is how long an event, or a version of a record that had watchers, is kept.
	versionRetention = eventLife + 24*time.Hour
	// A worker delivers a slice of this many pages before it asks for the next wake.
	pageSize      = 100
	pagesPerSlice = 10
)

// deliver takes a subject's pending versions, in order, to the workflows that they trigger and the runs that wait.
// All of it may be repeated: admission has a dedupe key, and a poke only makes a run look.
func (s *Service) deliver(ctx context.Context, subject engine.Subject) error {
	items, err := s.store.Range(ctx, store.Range{Partition: ledger.SubjectPartition(subject), Prefix: ledger.PendingPrefix, Limit: pageSize})
	for i := 0; err == nil && i < len(items); i++ {
		var finished bool
		if finished, err = s.deliverOne(ctx, subject, items[i], i == pageSize-1); !finished {
			break
		}
	}
	if errors.Is(err, store.ErrConflict) {
		return nil // another worker is at it, or the sweep, which wakes us again
	}
	return err
}

func (s *Service) deliverOne(ctx context.Context, subject engine.Subject, item store.Item, moreToCome bool) (finished bool, err error) {
	pending, err := ledger.Decode[ledger.Pending](item)
	if err != nil {
		return false, err
	}
	id, now := item.Sort[len(ledger.PendingPrefix):], s.now()
	if subject.Kind == engine.RecordSubject && pending.After == "" {
		if err := s.triggerOnRecord(ctx, subject, id, pending); err != nil {
			return false, err
		}
	}
	for pages := 0; pages < pagesPerSlice && !finished; pages++ {
		if finished, err = s.pokeWatchers(ctx, subject, pending); err != nil {
			return false, err
		}
	}

	var b batch
	if !finished {
		b.addDue(ledger.Put(item.Key, pending).If(item.Version), now)
	} else if b.add(store.Delete(item.Key).If(item.Version)); subject.Kind == engine.RecordSubject {
		if err := s.retire(ctx, &b, ledger.InSubject(subject, ledger.VersionPrefix+id), pending.After != "", now); err != nil {
			return false, err
		}
	}
	if finished && moreToCome {
		b.arms = append(b.arms, readyWake(item.Key, now))
	}
	_, err = s.commit(ctx, &b)
	return finished, err
}

// retire deletes a record's delivered version, unless runs that were poked have yet to read it.
// A run that subscribes later starts from the record as it is then.
func (s *Service) retire(ctx context.Context, b *batch, key store.Key, watched bool, now time.Time) error {
	if !watched {
		b.add(store.Delete(key))
		return nil
	}
	item, err := s.store.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return store.ErrConflict
	}
	item.Expires = now.Add(versionRetention)
	b.add(store.Put(item))
	return err
}

// pokeWatchers pokes one page of a subject's watchers, and says whether it was the last.
func (s *Service) pokeWatchers(ctx context.Context, subject engine.Subject, pending *ledger.Pending) (bool, error) {
	watchers, err := s.store.Range(ctx, store.Range{
		Partition: ledger.SubjectPartition(subject), Prefix: ledger.WatcherPrefix, After: pending.After, Limit: pageSize,
	})
	if err != nil {
		return false, err
	}
	pokes := make([]poke, len(watchers))
	for i, watcher := range watchers {
		pokes[i].run, pokes[i].path, _ = strings.Cut(watcher.Sort[len(ledger.WatcherPrefix):], "/")
		pending.After = watcher.Sort
	}
	return len(watchers) < pageSize, s.wakeRuns(ctx, pokes, func(b *batch, p poke) {
		// Left by a worker that died between subscribing and storing that it had.
		b.add(store.Delete(ledger.WatcherKey(subject, p.run, p.path)).WrittenAhead())
	})
}
