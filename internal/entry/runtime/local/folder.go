package local

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"bide/internal/seam/store/pebble"
)

// What a data folder holds. Each is its owner's alone, also in a folder that others can read.
const (
	storeFolder = "store"
	tokenFile   = "token"
	urlFile     = "url"
)

// Folder is the path of a data folder. Only the process that has it open may write to it.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// checkpoints holds the backups that are being sent.
func (f Folder) checkpoints() string { return filepath.Join(f.path(storeFolder), "checkpoints") }

// open also deletes the checkpoints that a crash has left, which would keep old tables on the disk.
func (f Folder) open(log *slog.Logger) (*pebble.Store, error) {
	s, err := pebble.Open(pebble.Config{Dir: f.path(storeFolder), Log: log})
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(f.checkpoints()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// TokenPath is where the generated admin token is kept.
func (f Folder) TokenPath() string { return f.path(tokenFile) }

// Token returns the generated admin token, or "" if there is none.
func (f Folder) Token() (string, error) { return f.read(tokenFile) }

// EnsureToken returns the admin token, and generates it the first time.
func (f Folder) EnsureToken() (string, error) {
	token, err := f.Token()
	if err != nil || token != "" {
		return token, err
	}
	token = "bide_" + rand.Text()
	return token, f.write(tokenFile, token)
}

// URL returns the address of the server that has the folder open, or "" if none has announced itself.
func (f Folder) URL() (string, error) { return f.read(urlFile) }

// Announce leaves the server's address for other commands to find.
func (f Folder) Announce(url string) error { return f.write(urlFile, url) }

// Withdraw takes the address back, so that the token is not sent to whatever listens there next.
func (f Folder) Withdraw() error { return os.Remove(f.path(urlFile)) }

func (f Folder) read(name string) (string, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), err
}

func (f Folder) write(name, text string) error {
	return os.WriteFile(f.path(name), []byte(text+"\n"), 0o600)
}
