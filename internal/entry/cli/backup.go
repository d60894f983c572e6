package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/screen"
	"bide/internal/entry/runtime/local"
)

func (a *app) backup() *cobra.Command {
	return command("backup FILE", "Save a consistent copy of local data as a .tar.gz, whether or not the server runs", `
  bide backup monday.tar.gz
  mkdir restored && tar -xzf monday.tar.gz -C restored && bide serve --data restored`, func(ctx context.Context, args []string) error {
		path := args[0]
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists, and is left as it is; name a new file, such as backup.tar.gz", path)
		}
		saved := &meter{notes: a.notes}
		err := writeWhole(path, func(file io.Writer) error {
			defer a.notes.Status("")
			saved.to = file
			return a.copyData(a.untilSignal(ctx, "Stopping, with no backup."), saved)
		})
		if err != nil {
			return err
		}
		return a.say(map[string]any{"file": path, "bytes": saved.bytes}, "Saved %s (%.1f MB). It holds the secrets, so keep it private.", path, float64(saved.bytes)/(1<<20))
	})
}

// copyData goes by the folder's lock, since a server that was killed has left its address behind.
func (a *app) copyData(ctx context.Context, w io.Writer) error {
	if strings.TrimSpace(os.Getenv("BIDE_URL")) == "" {
		if err := local.Folder(a.data).Backup(ctx, w, a.log()); !errors.Is(err, local.ErrInUse) {
			return err
		}
	}
	c, err := a.connect()
	if err != nil {
		return err
	}
	return c.Backup(ctx, w)
}

// writeWhole makes a file for its owner alone, which gets its name only once it is complete and on disk.
func writeWhole(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// meter counts what is written, and shows each further megabyte on a terminal.
type meter struct {
	to    io.Writer
	notes *screen.Stream
	bytes int64
}

func (m *meter) Write(data []byte) (int, error) {
	before := m.bytes >> 20
	if m.bytes += int64(len(data)); m.bytes>>20 > before {
		m.notes.Status(fmt.Sprintf("Saved %d MB", m.bytes>>20))
	}
	return m.to.Write(data)
}
