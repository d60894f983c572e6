// Package pebble is the store of the local runtime: a Pebble database in one
// folder, in which every commit is one synced batch. Its indexes never lag.
package pebble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"bide/internal/seam/store"
)

const (
	// Pinned, so that a newer Pebble does not upgrade users' folders by itself.
	pebbleFormat  = pebble.FormatValueSeparation
	memTableBytes = 8 << 20
	// Pebble counts its memtables, up to three, against the cache.
	cacheBytes = 40 << 20
)

// ErrClosed is the answer to a call after Close.
var ErrClosed = errors.New("the store is closed")

// Config says where a store keeps its data.
type Config struct {
	// Dir is the data folder. If it is missing, it is made for its owner alone.
	Dir string
	// FS is the file system; nil means the real disk.
	FS vfs.FS
	// Log gets Pebble's errors; nil means slog's default.
	Log *slog.Logger
}

// Store implements store.Store. If the disk fails in the middle of a commit,
// Pebble cannot go on, and the store ends the process; a restart recovers.
type Store struct {
	db       *pebble.DB
	writing  *pebble.WriteOptions
	log      logger
	headroom headroom
	stripes  stripes
	garbage  garbage
	// logs is nil for a store in memory.
	logs *replaceableLogs
	// calls is held shared by every call, and for good by Close.
	calls   sync.RWMutex
	closing sync.Once
}

var _ store.Store = (*Store)(nil)

// Open opens the store in a folder, or creates it.
func Open(c Config) (*Store, error) {
	if c.Dir == "" {
		return nil, errors.New("no data folder is named")
	}
	logs := &replaceableLogs{FS: cmp.Or[vfs.FS](c.FS, quickLogs{vfs.Default}), dir: c.Dir}
	options := &pebble.Options{
		FS:                 folderFS{logs},
		FormatMajorVersion: pebbleFormat,
		MemTableSize:       memTableBytes,
		// Twice Pebble's own. Every flush spans the items and all indexes, so each of these compactions rewrites a whole level.
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 24,
	}
	s, err := open(c.Dir, options, c.Log)
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", c.Dir, err)
	}
	s.logs = logs
	s.noticeOldGarbage()
	return s, nil
}

// OpenInMemory returns an empty store that is quick to open and keeps nothing after Close.
func OpenInMemory() (*Store, error) {
	options := &pebble.Options{FS: vfs.NewMem(), FormatMajorVersion: pebbleFormat, DisableWAL: true, DisableTableStats: true}
	// The usual scheduler ticks ten times a second, which makes days on a simulated clock slow.
	options.Experimental.CompactionScheduler = pebble.NewConcurrencyLimitSchedulerWithNoPeriodicGrantingForTest()
	return open("", options, nil)
}

func open(dir string, options *pebble.Options, log *slog.Logger) (*Store, error) {
	s := &Store{
		writing:  &pebble.WriteOptions{Sync: !options.DisableWAL},
		log:      logger{cmp.Or(log, slog.Default())},
		headroom: headroom{fs: options.FS, dir: dir},
	}
	options.Logger = s.log
	options.CacheSize = cacheBytes
	// Every put first looks for an older item, and mostly there is none. Lower levels inherit the filter.
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	var err error
	if s.db, err = pebble.Open(dir, options); err != nil {
		return nil, err
	}
	if err := s.claimFormat(); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// claimFormat marks a new database with the format, and refuses one that has another.
func (s *Store) claimFormat() error {
	key := []byte{formatSpace}
	found, closer, err := s.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return s.db.Set(key, []byte(format), s.writing)
	}
	if err != nil {
		return err
	}
	if string(found) != format {
		err = fmt.Errorf("its data has format %q, and this Bide reads only format %q: use a newer Bide", found, format)
	}
	return errors.Join(err, closer.Close())
}

// Close waits for the calls under way, and releases the folder.
func (s *Store) Close() error {
	err := ErrClosed
	s.closing.Do(func() {
		s.calls.Lock()
		err = s.db.Close()
	})
	return err
}

// enter keeps the database open until leave, since Pebble panics on a use after Close.
func (s *Store) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !s.calls.TryRLock() {
		return ErrClosed
	}
	return nil
}

func (s *Store) leave() { s.calls.RUnlock() }
