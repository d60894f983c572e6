package pebble

import (
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/oklog/ulid/v2"
	"golang.org/x/sync/errgroup"

	"bide/internal/seam/store"
)

// commitRun makes the commits of a run with so many steps, which then ends or parks.
func commitRun(b *testing.B, s *Store, steps int, parkUntil time.Time) error {
	ctx, partition := b.Context(), "run/"+ulid.Make().String()
	bytes := make([]byte, 1024+steps*256)
	_, _ = rand.Read(bytes) // It never fails.
	head := store.Item{Key: store.Key{Partition: partition, Sort: "head"}, Value: bytes[:200], Due: time.Now(), Groups: [store.Indexes]string{"all", "chain"}}
	trigger := store.Item{Key: store.Key{Partition: partition, Sort: "trigger"}, Value: bytes[:1024]}
	if _, err := s.Get(ctx, key("workflow")); err != nil {
		return err
	}
	version, err := s.Commit(ctx, store.Put(trigger).WrittenAhead(), store.Put(head).If(store.Absent))
	for i := 0; i < steps && err == nil; i++ {
		entry := store.Item{Key: store.Key{Partition: partition, Sort: fmt.Sprint("j/", i)}, Value: bytes[1024+i*256:][:256]}
		_, err = s.Commit(ctx, store.Put(entry).If(store.Absent))
	}
	head.Due = parkUntil
	_, endErr := s.Commit(ctx, store.Put(head).If(version))
	return errors.Join(err, endErr)
}

func benchmarkRuns(b *testing.B, s *Store, clients, steps int, parkUntil time.Time) {
	mustCommit(b, s, put("workflow"))
	b.ReportAllocs()
	b.ResetTimer()
	var started atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() (err error) {
			for err == nil && started.Add(1) <= int64(b.N) {
				err = commitRun(b, s, steps, parkUntil)
			}
			return err
		})
	}
	must(b, group.Wait())
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "runs/s")
}

func BenchmarkRunsOfSevenCommits(b *testing.B) {
	for _, clients := range []int{1, 64} {
		b.Run(fmt.Sprint("clients=", clients), func(b *testing.B) {
			benchmarkRuns(b, mustOpen(b, Config{Dir: b.TempDir()}), clients, 5, time.Time{})
		})
	}
	b.Run("in memory", func(b *testing.B) { benchmarkRuns(b, mustOpenInMemory(b), 1, 5, time.Time{}) })
}

// With -benchtime 1000000x this shows the memory that a million parked runs take, and the time to reopen them.
func BenchmarkParkedRuns(b *testing.B) {
	c := Config{Dir: b.TempDir()}
	s := mustOpen(b, c)
	benchmarkRuns(b, s, 64, 0, noon)
	b.StopTimer()
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc>>20), "heap-MB")
	must(b, s.Close())
	start := time.Now()
	mustOpen(b, c)
	b.ReportMetric(float64(time.Since(start).Milliseconds()), "reopen-ms")
}

func BenchmarkOpenInMemory(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		s, err := OpenInMemory()
		must(b, err)
		must(b, s.Close())
	}
}

// With -benchtime 1000000x this shows the most that reclaiming costs beside a million parked runs: once a day, if any item has changed.
func BenchmarkReclaim(b *testing.B) {
	s := mustOpen(b, Config{Dir: b.TempDir()})
	benchmarkRuns(b, s, 64, 0, noon)
	b.StopTimer()
	mustPurge(b, s, noon)
	start := time.Now()
	mustPurge(b, s, noon.Add(longestWait))
	b.ReportMetric(float64(time.Since(start).Milliseconds()), "reclaim-ms")
	b.ReportMetric(float64(s.db.Metrics().Total().TablesSize>>20), "tables-MB")
}
