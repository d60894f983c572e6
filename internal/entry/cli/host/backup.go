package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/connect"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/runtime/local"
)

// backupCommand is `bide backup`.
type backupCommand struct {
	screen *screen.Screen
	data   *local.Folder
}

func (g backupCommand) command() *cobra.Command {
	return command.New("backup FILE", "Save a consistent copy of local data as a .tar.gz, whether or not the server runs", `
  bide backup monday.tar.gz
  mkdir restored && tar -xzf monday.tar.gz -C restored && bide serve --data restored`, func(ctx context.Context, args []string) error {
		path := args[0]
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists, and is left as it is; name a new file, such as backup.tar.gz", path)
		}
		saved := &meter{notes: g.screen.Notes}
		err := writeWhole(path, func(file io.Writer) error {
			defer g.screen.Notes.Status("")
			saved.to = file
			return g.copyData(untilSignal(ctx, g.screen.Notes, "Stopping, with no backup."), saved)
		})
		if err != nil {
			return err
		}
		return g.screen.Say(map[string]any{"file": path, "bytes": saved.bytes}, "Saved %s (%.1f MB). It holds the secrets, so keep it private.", path, float64(saved.bytes)/(1<<20))
	})
}

// copyData goes by the folder's lock, since a server that was killed has left its address behind.
func (g backupCommand) copyData(ctx context.Context, w io.Writer) error {
	if connect.URLFromEnvironment() == "" {
		if err := g.data.Backup(ctx, w, newLog(g.screen.Notes)); !errors.Is(err, local.ErrInUse) {
			return err
		}
	}
	config, err := connect.Find(*g.data)
	if err != nil {
		return err
	}
	return client.New(config).Backup(ctx, w)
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
	m.bytes += int64(len(data))
	if m.bytes>>20 > before {
		m.notes.Status(fmt.Sprintf("Saved %d MB", m.bytes>>20))
	}
	return m.to.Write(data)
}
