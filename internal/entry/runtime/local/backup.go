package local

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"bide/internal/seam/store/pebble"
)

// Backup writes a data folder as it is at one moment, without its token, as a gzipped tar file.
func (r *Runtime) Backup(ctx context.Context, w io.Writer) (err error) {
	if r.folder == "" {
		return errors.New("data that is kept in memory has no backup")
	}
	if err := os.MkdirAll(r.folder.checkpoints(), 0o700); err != nil {
		return err
	}
	copied, err := os.MkdirTemp(r.folder.checkpoints(), "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(copied)) }()
	if err := r.store.Checkpoint(ctx, filepath.Join(copied, storeFolder)); err != nil {
		return err
	}
	return pack(ctx, w, os.DirFS(copied))
}

// ErrInUse means that another process has the data folder open.
var ErrInUse = pebble.ErrInUse

// Backup is that of a Runtime, for a folder that no process has open. No run moves.
func (f Folder) Backup(ctx context.Context, w io.Writer, log *slog.Logger) error {
	// Opening would make an empty store, and its backup would look like any other.
	if _, err := os.Stat(f.path(storeFolder)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no data in %s; name the folder of `bide serve` with --data", f)
	}
	r, err := Open(Config{Folder: f, Log: log})
	if err != nil {
		return err
	}
	return errors.Join(r.Backup(ctx, w), r.Close())
}

// pack ends the archive only if it is whole, so that gzip's checksum tells of one that is not.
func pack(ctx context.Context, w io.Writer, files fs.FS) error {
	buffered := bufio.NewWriterSize(w, 256<<10) // gzip writes 240 bytes at a time
	// Pebble has compressed its tables already.
	zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // fails only for an unknown level
	archive := tar.NewWriter(zipped)
	if err := archive.AddFS(interruptible{files, ctx.Err}); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return errors.Join(zipped.Close(), buffered.Flush())
}

// interruptible opens no more files once it has been stopped.
type interruptible struct {
	fs.FS
	stopped func() error
}

func (i interruptible) Open(name string) (fs.File, error) {
	if err := i.stopped(); err != nil {
		return nil, err
	}
	return i.FS.Open(name)
}
