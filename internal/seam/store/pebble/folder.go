package pebble

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"bide/internal/seam/store"
)

// ErrInUse means that another store has the data folder open.
var ErrInUse = errors.New("another Bide is using it: stop that one, or choose another folder")

// folderFS is a file system whose folders are private and whose lock explains itself.
type folderFS struct{ vfs.FS }

func (f folderFS) MkdirAll(dir string, _ fs.FileMode) error { return f.FS.MkdirAll(dir, 0o700) }

func (f folderFS) Lock(name string) (io.Closer, error) {
	lock, err := f.FS.Lock(name)
	// A path error is about making the lock's file. Any other is about taking the lock.
	if _, aboutFile := errors.AsType[*fs.PathError](err); err != nil && !aboutFile {
		return nil, fmt.Errorf("%w (%w)", ErrInUse, err)
	}
	return lock, err
}

const (
	// reserveBytes leaves Pebble room for new logs and for flushing its memtables.
	reserveBytes = 6 * memTableBytes
	// A look at the disk holds for this long, or until this much is written.
	lookInterval = 100 * time.Millisecond
	lookBytes    = 1 << 20
)

// headroom refuses commits before the disk is full, because a failed write to its log is fatal to Pebble.
type headroom struct {
	fs       vfs.FS
	dir      string
	lookedAt atomic.Pointer[time.Time] // when there last was room
	written  atomic.Int64              // since then
}

// free returns the room on the disk, which is boundless if the file system does not tell.
func (h *headroom) free() uint64 {
	usage, err := h.fs.GetDiskUsage(h.dir)
	if err != nil {
		return math.MaxUint64
	}
	return usage.AvailBytes
}

func (h *headroom) take(size int) error {
	written := h.written.Add(int64(size))
	lookedAt := h.lookedAt.Load()
	if written < lookBytes && lookedAt != nil && time.Since(*lookedAt) < lookInterval {
		return nil
	}
	// A batch is written twice: to the log, then to a table.
	needed := uint64(reserveBytes + 2*size)
	if free := h.free(); free < needed {
		h.lookedAt.Store(nil)
		return fmt.Errorf("%w: %s has %d MB free, and Bide needs %d MB", store.ErrFull, h.dir, free>>20, needed>>20)
	}
	h.written.Store(0)
	h.lookedAt.Store(new(time.Now()))
	return nil
}
