package pebble

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// Pebble rewrites its files only as new writes push them down, so on a quiet server what is deleted would stay in them for
// good. To reclaim is to compact them all. That may rewrite the whole store, so it waits until it is paid for: each
// deleted byte pays for a few, and so does each minute that deleted or replaced data has waited.
const (
	bytesPerDeletedByte = 4
	bytesPerMinute      = 1 << 20
	// fixedCost stands for the new logs that it takes.
	fixedCost = 2 * memTableBytes
	// longestWait bounds how long deleted data stays in the files, however large they are.
	longestWait = 24 * time.Hour
	// restFactor keeps reclaiming to a twentieth of the time, however fast data is deleted.
	restFactor = 20
	// partBytes is how much is compacted at once. Pebble's own compactions get their turn between the parts.
	partBytes = 64 << 20
)

// garbage tracks the data in the store's files that no item has any more.
type garbage struct {
	// exists says that an item has been deleted or replaced since the last reclaim began, and deleted counts the bytes.
	exists  atomic.Bool
	deleted atomic.Int64

	// mu is held by whoever reclaims, and guards restUntil.
	mu        sync.Mutex
	restUntil time.Time
}

// note counts an item that is deleted or replaced, and by how many bytes it has become smaller.
func (g *garbage) note(freed int) {
	if !g.exists.Load() { // spares busy commits a write to shared memory
		g.exists.Store(true)
	}
	if freed > 0 {
		g.deleted.Add(int64(freed))
	}
}

// noticeOldGarbage assumes some in a store that was not left fully compacted.
func (s *Store) noticeOldGarbage() {
	levels := s.db.Metrics().Levels
	for _, level := range levels[:len(levels)-1] {
		if level.TablesCount > 0 {
			s.garbage.exists.Store(true)
		}
	}
}

// reclaimIfDue gives the disk back what has been deleted, once that is worth its cost. A store in which nothing has changed does no work.
func (s *Store) reclaimIfDue(ctx context.Context, now time.Time) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	defer s.leave()
	g := &s.garbage
	g.mu.Lock()
	defer g.mu.Unlock()
	if s.logs == nil || !g.exists.Load() || now.Before(g.restUntil) {
		return nil
	}
	since, err := s.garbageSince(now)
	if err != nil || !s.worthReclaiming(now.Sub(since)) {
		return err
	}

	// Reset first, since what is deleted from here on may be missed. A commit notes its garbage before it is applied, so none may be under way.
	held := s.stripes.holdCommits()
	g.exists.Store(false)
	deleted := g.deleted.Swap(0)
	s.stripes.unlock(held)
	began := time.Now()
	err = s.reclaim(ctx)
	g.restUntil = now.Add(restFactor * time.Since(began))
	if err != nil {
		g.note(int(deleted))
		return err
	}
	return s.db.Delete([]byte{garbageSpace}, pebble.NoSync)
}

// garbageSince returns when the garbage was first seen. That is stored, or a server that restarts daily would never get to it.
func (s *Store) garbageSince(now time.Time) (time.Time, error) {
	key := []byte{garbageSpace}
	stored, closer, err := s.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return now, s.db.Set(key, timePrefix(garbageSpace, now), pebble.NoSync)
	}
	if err != nil {
		return time.Time{}, err
	}
	return parseTimeKey(stored).At, closer.Close()
}

func (s *Store) worthReclaiming(waited time.Duration) bool {
	metrics := s.db.Metrics()
	// Pebble's estimate covers what was deleted before the store was opened, but not what is still in memory.
	deleted := max(s.garbage.deleted.Load(), int64(metrics.Table.Garbage.PointDeletionsBytesEstimate))
	paid := deleted*bytesPerDeletedByte + int64(waited.Minutes()*bytesPerMinute)
	cost := fixedCost + metrics.Total().TablesSize
	diskIsTight := s.headroom.free() < 2*reserveBytes && deleted > lookBytes
	return paid >= cost || waited >= longestWait || diskIsTight
}

// reclaim rids the logs and tables of all that was deleted or replaced before it began.
func (s *Store) reclaim(ctx context.Context) error {
	if err := s.logs.replaceAll(s.db.Flush); err != nil {
		return err
	}
	levels, err := s.db.SSTables()
	if err != nil {
		return err
	}
	from := []byte{0}
	size := uint64(0)
	for _, table := range levels[len(levels)-1] {
		size += table.Size
		// A part's new tables are written before its old ones go.
		if size < min(partBytes, s.headroom.free()/4) {
			continue
		}
		through := justAfter(slices.Clone(table.Largest.UserKey))
		if err := s.compact(ctx, from, through); err != nil {
			return err
		}
		from = through
		size = 0
	}
	return s.compact(ctx, from, endOf(nil))
}

func (s *Store) compact(ctx context.Context, from, through []byte) error {
	const inParallel = false
	return s.db.Compact(ctx, from, through, inParallel)
}
