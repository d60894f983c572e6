package local

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
)

func openStore(b *testing.B) *pebble.Store {
	db, err := pebble.Open(pebble.Config{Dir: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	return db
}

func startWaker(b *testing.B, c Config) *Waker {
	w := New(c)
	var running sync.WaitGroup
	running.Go(func() { w.Run(b.Context()) })
	b.Cleanup(running.Wait)
	return w
}

func BenchmarkArmToAdvance(b *testing.B) {
	db, called := openStore(b), make(chan struct{})
	wk := wake.Wake{Key: store.Key{Partition: "run", Sort: "head"}, At: time.Now().Add(-time.Second)}
	if _, err := db.Commit(b.Context(), store.Put(store.Item{Key: wk.Key, Due: wk.At})); err != nil {
		b.Fatal(err)
	}
	w := startWaker(b, Config{Store: db, Advance: func(ctx context.Context, _ wake.Wake) error {
		select {
		case called <- struct{}{}:
		case <-b.Context().Done():
		}
		return ctx.Err()
	}})
	<-called
	b.ReportAllocs()
	for b.Loop() {
		if err := w.Arm(b.Context(), wk); err != nil {
			b.Fatal(err)
		}
		<-called
	}
}

// With -benchtime 100000x this works off that many items which are due in the same millisecond.
func BenchmarkBacklog(b *testing.B) {
	db, due := openStore(b), time.Now()
	var writes []store.Write
	for i := range b.N {
		writes = append(writes, store.Put(store.Item{Key: store.Key{Partition: fmt.Sprint(i), Sort: "head"}, Due: due}).WrittenAhead())
		if len(writes) == 1000 || i == b.N-1 {
			if _, err := db.Commit(b.Context(), writes...); err != nil {
				b.Fatal(err)
			}
			writes = writes[:0]
		}
	}
	var left sync.WaitGroup
	left.Add(b.N)
	b.ResetTimer()
	startWaker(b, Config{Store: db, Advance: func(ctx context.Context, wk wake.Wake) error {
		defer left.Done()
		_, err := db.Commit(ctx, store.Delete(wk.Key))
		return err
	}})
	left.Wait()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
}
