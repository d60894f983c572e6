package pebble

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"bide/internal/seam/store"
	"bide/internal/seam/store/storetest"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustOpen(t testing.TB, c Config) *Store {
	t.Helper()
	s, err := Open(c)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func mustOpenInMemory(t testing.TB) *Store {
	t.Helper()
	s, err := OpenInMemory()
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func mustCommit(t testing.TB, s *Store, writes ...store.Write) store.Version {
	t.Helper()
	version, err := s.Commit(t.Context(), writes...)
	must(t, err)
	return version
}

func key(partition string) store.Key { return store.Key{Partition: partition, Sort: "s"} }

func put(partition string) store.Write { return store.Put(store.Item{Key: key(partition)}) }

func partitions(t *testing.T, s *Store) (names []string) {
	t.Helper()
	must(t, s.Scan(t.Context(), func(item store.Item) error {
		names = append(names, item.Partition)
		return nil
	}))
	return names
}

func TestConformsOnDisk(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return mustOpen(t, Config{Dir: t.TempDir()}) })
}

func TestConformsInMemory(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return mustOpenInMemory(t) })
}

func TestANewFolderIsPrivateAndKeepsItsItems(t *testing.T) {
	c := Config{Dir: filepath.Join(t.TempDir(), "new", "data")}
	s := mustOpen(t, c)
	version := mustCommit(t, s, put("p"))
	must(t, s.Close())

	item, err := mustOpen(t, c).Get(t.Context(), key("p"))
	if err != nil || item.Version != version {
		t.Errorf("got %+v, %v", item, err)
	}
	info, err := os.Stat(c.Dir)
	must(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the folder has mode %v", info.Mode())
	}
}

// inChild runs the calling test again in a new process, where childEnv is set to value.
func inChild(t *testing.T, value string) (string, error) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childEnv+"="+value)
	output, err := child.CombinedOutput()
	return string(output), err
}

const childEnv = "BIDE_TEST_CHILD"

func TestAFolderInUseIsRefused(t *testing.T) {
	dir := os.Getenv(childEnv)
	if dir == "" {
		dir = t.TempDir()
		mustOpen(t, Config{Dir: dir})
		if output, err := inChild(t, dir); err != nil {
			t.Errorf("in a second process: %v\n%s", err, output)
		}
	}
	if _, err := Open(Config{Dir: dir}); !errors.Is(err, ErrInUse) || !strings.Contains(err.Error(), dir) {
		t.Errorf("got %v", err)
	}
}

func TestANewerFormatIsRefusedAndLeftWhole(t *testing.T) {
	c := Config{Dir: "data", FS: vfs.NewMem()}
	s := mustOpen(t, c)
	mustCommit(t, s, put("p"))
	must(t, s.db.Set([]byte{formatSpace}, []byte("2"), pebble.Sync))
	must(t, s.Close())

	for range 2 {
		if _, err := Open(c); err == nil || !strings.Contains(err.Error(), "use a newer Bide") {
			t.Fatalf("got %v", err)
		}
	}
	db, err := pebble.Open(c.Dir, &pebble.Options{FS: c.FS, Logger: s.log})
	must(t, err)
	_, closer, err := db.Get(itemKey(key("p")))
	must(t, err)
	must(t, errors.Join(closer.Close(), db.Close()))
}

func TestCallsDuringAndAfterCloseGetAnError(t *testing.T) {
	s, ctx := mustOpenInMemory(t), t.Context()
	var started, ended sync.WaitGroup
	for _, call := range []func() error{
		func() error { _, err := s.Commit(ctx, put("p")); return err },
		func() error { _, err := s.Get(ctx, key("p")); return err },
		func() error { _, err := s.Range(ctx, store.Range{Partition: "p", Limit: 1}); return err },
		func() error { _, err := s.List(ctx, store.Listing{Group: "g", Limit: 1}); return err },
		func() error { _, err := s.Due(ctx, store.DueEntry{}, noon, 1); return err },
		func() error { _, err := s.Purge(ctx, noon); return err },
		func() error {
			return s.Scan(ctx, func(item store.Item) error { _, err := s.Get(ctx, item.Key); return err })
		},
	} {
		must(t, call())
		started.Add(1)
		ended.Go(func() {
			started.Done()
			err := call()
			for err == nil {
				err = call()
			}
			if !errors.Is(err, ErrClosed) {
				t.Errorf("got %v", err)
			}
		})
	}
	started.Wait()
	must(t, s.Close())
	ended.Wait()
	if err := s.Close(); !errors.Is(err, ErrClosed) {
		t.Errorf("second Close: got %v", err)
	}
}

func TestPurgeDeletesOnlyWhatHasExpired(t *testing.T) {
	s := mustOpenInMemory(t)
	expiring := func(partition string, at time.Time) store.Write {
		return store.Put(store.Item{Key: key(partition), Expires: at, Due: noon, Groups: [store.Indexes]string{"g"}})
	}
	const expired = 2*purgeBatch + 1
	for i := range expired {
		mustCommit(t, s, expiring(fmt.Sprint(i), noon.Add(-time.Millisecond)))
	}
	mustCommit(t, s, expiring("cleared", noon.Add(-time.Hour)), expiring("extended", noon.Add(-time.Hour)), expiring("now", noon))
	mustCommit(t, s, put("cleared"), expiring("extended", noon.Add(time.Hour)))

	if purged, err := s.Purge(t.Context(), noon); purged != expired || err != nil {
		t.Errorf("purged %d, %v", purged, err)
	}
	if got := partitions(t, s); !slices.Equal(got, []string{"cleared", "extended", "now"}) {
		t.Errorf("left %q", got)
	}
	wantIndexesToAgree(t, s)
}

func TestScanStopsAtTheVisitorsError(t *testing.T) {
	s, visits, enough := mustOpenInMemory(t), 0, errors.New("enough")
	mustCommit(t, s, put("a"), put("b"))
	err := s.Scan(t.Context(), func(store.Item) error { visits++; return enough })
	if !errors.Is(err, enough) || visits != 1 {
		t.Errorf("got %v after %d visits", err, visits)
	}
}
