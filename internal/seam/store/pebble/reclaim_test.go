package pebble

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sync/errgroup"

	"bide/internal/seam/store"
)

// filesOf reads a data folder. Pebble deletes files in the background, so one may go meanwhile.
func filesOf(t *testing.T, dir string) (contents [][]byte) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
		}
		contents = append(contents, content)
	}
	return contents
}

func megabytesIn(t *testing.T, dir string) (total int) {
	for _, content := range filesOf(t, dir) {
		total += len(content)
	}
	return total >> 20
}

func isInFiles(t *testing.T, dir string, data []byte) bool {
	return slices.ContainsFunc(filesOf(t, dir), func(content []byte) bool { return bytes.Contains(content, data) })
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // It never fails.
	return data
}

func mustPurge(t testing.TB, s *Store, now time.Time) {
	t.Helper()
	_, err := s.Purge(t.Context(), now)
	must(t, err)
	s.db.TestOnlyWaitForCleaning()
}

func TestTheDiskThatDeletesFreeIsGivenBackWhileTheStoreIsOpen(t *testing.T) {
	const items, keepEvery = 1000, 10
	dir := t.TempDir()
	s := mustOpen(t, Config{Dir: dir})
	for i := range items {
		item := store.Item{Key: key(fmt.Sprint("run/", i)), Value: noise(100 << 10), Expires: noon}
		if i%keepEvery == 0 {
			item.Expires = time.Time{}
		}
		mustCommit(t, s, store.Put(item).WrittenAhead())
	}
	before := megabytesIn(t, dir)
	mustPurge(t, s, noon.Add(time.Minute))
	// What is left is a tenth of the items, and one log.
	after := megabytesIn(t, dir)
	t.Logf("the folder went from %d MB to %d MB", before, after)
	if before < 100 || after > 10+(memTableBytes>>20)+1 || len(partitions(t, s)) != items/keepEvery {
		t.Errorf("the folder went from %d MB to %d MB, and has %d items", before, after, len(partitions(t, s)))
	}
}

func TestDeletedAndReplacedDataLeavesTheFilesInBoundedTime(t *testing.T) {
	for name, remove := range map[string]store.Write{"deleted": store.Delete(key("p")), "replaced": put("p")} {
		for _, restarts := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", with restarts: ", restarts), func(t *testing.T) {
				c := Config{Dir: t.TempDir()}
				s := mustOpen(t, c)
				secret := noise(64)
				mustCommit(t, s, store.Put(store.Item{Key: key("p"), Value: secret}), put("other"))
				must(t, s.db.Flush())
				mustCommit(t, s, remove)
				for minutes := 0; minutes <= 20; minutes += 10 {
					if !isInFiles(t, c.Dir, secret[16:48]) {
						t.Fatalf("the data has gone after %d minutes, before it was worth a compaction", minutes)
					}
					if restarts {
						must(t, s.Close())
						s = mustOpen(t, c)
					}
					mustPurge(t, s, noon.Add(time.Duration(minutes)*time.Minute))
				}
				if isInFiles(t, c.Dir, secret[16:48]) {
					t.Error("the data is still in the files")
				}
			})
		}
	}
}

func TestAStoreInWhichNothingIsDeletedOrReplacedIsLeftAlone(t *testing.T) {
	s := mustOpen(t, Config{Dir: t.TempDir()})
	mustCommit(t, s, put("p"), put("q"))
	mustCommit(t, s, store.Delete(key("q")))
	mustPurge(t, s, noon)
	mustPurge(t, s, noon.Add(longestWait))
	before := s.db.Metrics()
	mustCommit(t, s, put("new"))
	for days := 2; days < 5; days++ {
		mustPurge(t, s, noon.AddDate(0, 0, days))
	}
	if after := s.db.Metrics(); before.Flush.Count == 0 || after.Flush.Count != before.Flush.Count {
		t.Errorf("%d flushes for the delete, and %d since", before.Flush.Count, after.Flush.Count-before.Flush.Count)
	}
}

func TestCommitsMadeWhileReclaimingSurviveACrash(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s := mustOpen(t, Config{Dir: "data", FS: disk})
	committed := 0
	for range 3 {
		var reclaiming errgroup.Group
		reclaiming.Go(func() error { return s.reclaim(t.Context()) })
		for range 10 {
			mustCommit(t, s, put(fmt.Sprint("p", committed)))
			committed++
			after := mustOpen(t, Config{Dir: "data", FS: disk.CrashClone(vfs.CrashCloneCfg{})})
			if found := len(partitions(t, after)); found != committed {
				t.Errorf("%d items are left of %d", found, committed)
			}
			must(t, after.Close())
		}
		must(t, reclaiming.Wait())
	}
}
