package pebble

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"github.com/google/go-cmp/cmp"

	"bide/internal/seam/store"
)

// wantIndexesToAgree fails unless the index keys are exactly those that the items call for.
func wantIndexesToAgree(t *testing.T, s *Store) {
	t.Helper()
	var want, got []string
	must(t, s.Scan(t.Context(), func(item store.Item) error {
		want = append(want, string(timeKey(dueSpace, item.Due, item.Key)), string(timeKey(expirySpace, item.Expires, item.Key)))
		for i, group := range item.Groups {
			want = append(want, string(groupKey(store.Index(i), group, item.Key)))
		}
		return nil
	}))
	want = slices.DeleteFunc(want, func(key string) bool { return key == "" })
	slices.Sort(want)
	must(t, s.walk([]byte{0}, []byte{itemSpace}, func(it *pebble.Iterator) error {
		for ok := it.First(); ok; ok = it.Next() {
			if it.Key()[0] != formatSpace {
				got = append(got, string(it.Key()))
			}
		}
		return nil
	}))
	if !slices.Equal(want, got) {
		t.Errorf("index keys (-want +got):\n%s", cmp.Diff(want, got))
	}
}

// step is commit n of a writer: a journal entry, and a header that counts them and moves to and fro in the indexes.
func step(writer, n int) []store.Write {
	head := store.Item{
		Key: key(fmt.Sprint("head", writer)), Sweeps: n, Groups: [store.Indexes]string{"all", fmt.Sprint(n % 2)},
		Due: noon.Add(time.Duration(n%3) * time.Second), Expires: noon.Add(time.Duration(n%5) * time.Second),
	}
	entry := store.Item{Key: store.Key{Partition: fmt.Sprint("journal", writer), Sort: fmt.Sprint(n)}, Value: make([]byte, 500)}
	return []store.Write{store.Put(entry).WrittenAhead(), store.Put(head)}
}

func TestACrashUndoesNothingThatWasCommittedOrRead(t *testing.T) {
	const writers, steps = 4, 400
	disk := vfs.NewCrashableMem()
	s := mustOpen(t, Config{Dir: "data", FS: quickLogs{disk}})
	var committed [writers]atomic.Int64
	var writing sync.WaitGroup
	defer writing.Wait()
	for writer := range writers {
		writing.Go(func() {
			for n := 1; n <= steps; n++ {
				if _, err := s.Commit(t.Context(), step(writer, n)...); err != nil {
					t.Error(err)
				}
				committed[writer].Store(int64(n))
			}
		})
	}
	countOf := func(s *Store, writer int) int {
		head, err := s.Get(t.Context(), key(fmt.Sprint("head", writer)))
		if !errors.Is(err, store.ErrNotFound) {
			must(t, err)
		}
		return head.Sweeps
	}
	random := rand.New(rand.NewPCG(1, 2))
	for crash := range 20 {
		for committed[0].Load() < int64(crash*steps/20) {
			runtime.Gosched()
		}
		var known [writers]int
		for writer := range writers {
			known[writer] = max(int(committed[writer].Load()), countOf(s, writer))
		}
		after := mustOpen(t, Config{Dir: "data", FS: disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: crash % 2 * 50, RNG: random})})
		for writer := range writers {
			entries, err := after.Range(t.Context(), store.Range{Partition: fmt.Sprint("journal", writer), Limit: steps})
			must(t, err)
			if count := countOf(after, writer); count < known[writer] || len(entries) != count {
				t.Errorf("crash %d, writer %d: %d steps were known; the header has %d, the journal %d", crash, writer, known[writer], count, len(entries))
			}
		}
		wantIndexesToAgree(t, after)
		must(t, after.Close())
	}
}

func TestIndexesAgreeThroughFlushesAndCompactions(t *testing.T) {
	s := mustOpen(t, Config{Dir: "data", FS: vfs.NewMem()})
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		for range 20 {
			writes := step(random.IntN(3), random.IntN(30))
			if random.IntN(4) == 0 {
				writes[1].Op = store.OpDelete
			}
			mustCommit(t, s, writes...)
		}
		must(t, s.db.Flush())
		if round%7 == 6 {
			must(t, s.db.Compact(t.Context(), []byte{0}, []byte{0xff}, false))
		}
		wantIndexesToAgree(t, s)
	}
}

// withLogSyncs returns a disk that calls before ahead of each sync of Pebble's log.
func withLogSyncs(before func() error) vfs.FS {
	return errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSyncData && strings.HasSuffix(op.Path, ".log") {
			return before()
		}
		return nil
	}))
}

func TestReadsWaitForTheSyncOfWhatTheyWouldSee(t *testing.T) {
	var syncs sync.Mutex
	var held atomic.Bool
	s := mustOpen(t, Config{Dir: "data", FS: withLogSyncs(func() error {
		syncs.Lock()
		defer syncs.Unlock()
		return nil
	})})
	ctx, item := t.Context(), store.Item{Key: key("p"), Groups: [store.Indexes]string{"g"}}
	var calls sync.WaitGroup
	call := func(name string, f func() error) {
		calls.Go(func() {
			if err := f(); err != nil || held.Load() {
				t.Errorf("%s returned %v; before the sync: %t", name, err, held.Load())
			}
		})
	}
	syncs.Lock()
	held.Store(true)
	call("Commit", func() error { _, err := s.Commit(ctx, store.Put(item)); return err })
	for visible := false; !visible; runtime.Gosched() {
		found, err := s.describe(item.Key)
		must(t, err)
		visible = found.Version != store.Absent
	}
	call("Get", func() error { _, err := s.Get(ctx, item.Key); return err })
	call("Range", func() error { _, err := s.Range(ctx, store.Range{Partition: "p", Limit: 1}); return err })
	call("List", func() error { _, err := s.List(ctx, store.Listing{Group: "g", Limit: 1}); return err })
	for range 1000 {
		runtime.Gosched()
	}
	held.Store(false)
	syncs.Unlock()
	calls.Wait()
}

func TestAFailedSyncEndsTheProcessWithoutAnAnswer(t *testing.T) {
	if os.Getenv(childEnv) != "" {
		var broken atomic.Bool
		s := mustOpen(t, Config{Dir: "data", FS: withLogSyncs(func() error {
			if broken.Load() {
				return errorfs.ErrInjected
			}
			return nil
		})})
		broken.Store(true)
		_, err := s.Commit(t.Context(), put("p"))
		t.Fatalf("Commit answered %v", err)
	}
	output, err := inChild(t, "yes")
	if err == nil || !strings.Contains(output, "check the disk") || strings.Contains(output, "answered") {
		t.Errorf("got %v:\n%s", err, output)
	}
}

func TestANearlyFullDiskRefusesPutsUntilThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := vfs.NewMem()
		s := mustOpen(t, Config{Dir: "data", FS: disk})
		mustCommit(t, s, put("old"))

		disk.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: reserveBytes / 2})
		time.Sleep(lookInterval)
		for range 2 {
			if _, err := s.Commit(t.Context(), put("refused")); !errors.Is(err, store.ErrFull) {
				t.Errorf("got %v", err)
			}
		}
		mustCommit(t, s, store.Delete(key("old")))

		disk.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 2 * reserveBytes})
		mustCommit(t, s, put("new"))
		if got := partitions(t, s); !slices.Equal(got, []string{"new"}) {
			t.Errorf("the store has %q", got)
		}
	})
}
