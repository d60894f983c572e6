package local

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service/listeners"
)

const ms = time.Millisecond

// watchedStore counts reads of the due index, and lets a test act just after one.
type watchedStore struct {
	store.Store
	reads    atomic.Int64
	afterDue atomic.Pointer[func() error]
}

func (s *watchedStore) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	s.reads.Add(1)
	entries, err := s.Store.Due(ctx, after, until, limit)
	if act := s.afterDue.Load(); act != nil {
		err = errors.Join(err, (*act)())
	}
	return entries, err
}

// rig is a waker on a real store, with an Advance that keeps the service's promises.
type rig struct {
	*testing.T
	*Waker
	items *watchedStore
	began time.Time
	logs  bytes.Buffer
	stop  context.CancelFunc
	ended chan struct{}
	// job is the work on a due item. If it succeeds, the item is deleted unless it has changed.
	job func(context.Context, wake.Wake) error

	busy   listeners.Set
	jobsMu sync.Mutex
	jobs   []job
}

// job is a piece of work that began.
type job struct {
	name string
	at   time.Duration
}

func withRig(t *testing.T, workers int, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := pebble.OpenInMemory()
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		r := &rig{T: t, items: &watchedStore{Store: db}, began: time.Now(), ended: make(chan struct{})}
		r.job = func(context.Context, wake.Wake) error { return nil }
		r.Waker = New(Config{Store: r.items, Advance: r.advanceItem, Workers: workers, Log: slog.New(slog.NewTextHandler(&r.logs, nil))})
		defer func() {
			r.stop()
			<-r.ended
		}()
		test(r)
	})
}

func (r *rig) run() {
	var ctx context.Context
	ctx, r.stop = context.WithCancel(r.Context())
	go func() {
		defer close(r.ended)
		r.Waker.Run(ctx)
	}()
	synctest.Wait()
}

func (r *rig) advanceItem(ctx context.Context, wk wake.Wake) error {
	return r.busy.Work(wk.Key.Partition, func(<-chan struct{}) error { return r.doDueJob(ctx, wk) })
}

func (r *rig) doDueJob(ctx context.Context, wk wake.Wake) error {
	item, err := r.items.Get(ctx, wk.Key)
	if err == nil && !item.Due.After(time.Now()) {
		r.jobsMu.Lock()
		r.jobs = append(r.jobs, job{wk.Key.Partition, time.Since(r.began)})
		r.jobsMu.Unlock()
		if err = r.job(ctx, wk); err == nil {
			_, err = r.items.Commit(ctx, store.Delete(wk.Key).If(item.Version))
		}
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// commit stores an item that is due so long after the test began, and returns its wake.
func (r *rig) commit(name string, due time.Duration) wake.Wake {
	wk := wake.Wake{Key: store.Key{Partition: name, Sort: "head"}, At: r.began.Add(due), Cause: wake.Wait, Generation: 7}
	if _, err := r.items.Commit(context.Background(), store.Put(store.Item{Key: wk.Key, Due: wk.At})); err != nil {
		r.Error(err)
	}
	return wk
}

func (r *rig) arm(name string, due time.Duration) {
	if err := r.Arm(context.Background(), r.commit(name, due)); err != nil {
		r.Error(err)
	}
}

// jobsBy lets time pass until so long after the test began, and returns the jobs so far.
func (r *rig) jobsBy(t time.Duration) []job {
	time.Sleep(time.Until(r.began.Add(t)))
	synctest.Wait()
	r.jobsMu.Lock()
	defer r.jobsMu.Unlock()
	return slices.Clone(r.jobs)
}

func (r *rig) wantJobsBy(t time.Duration, want ...job) {
	r.Helper()
	if got := r.jobsBy(t); !slices.Equal(got, want) {
		r.Fatalf("by %v: got %v, want %v", t, got, want)
	}
}

func (j job) String() string { return j.name + "@" + j.at.String() }

func taking(d time.Duration) func(context.Context, wake.Wake) error {
	return func(context.Context, wake.Wake) error {
		time.Sleep(d)
		return nil
	}
}
