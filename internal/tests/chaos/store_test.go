package chaos

import (
	"context"
	"errors"
	"time"

	"bide/internal/seam/store"
)

var errInjected = errors.New("injected store error")

// faultyStore is the world's store as a process sees it. Like DynamoDB it writes what is Ahead on its own.
type faultyStore struct{ w *world }

func (s faultyStore) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if s.w.readFails() {
		return store.Item{}, errInjected
	}
	return s.w.disk.Get(ctx, key)
}

func (s faultyStore) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	if s.w.readFails() {
		return nil, errInjected
	}
	return s.w.disk.Range(ctx, r)
}

func (s faultyStore) List(ctx context.Context, l store.Listing) (store.Page, error) {
	return s.w.disk.List(ctx, l)
}

func (s faultyStore) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	return s.w.disk.Due(ctx, after, until, limit)
}

func (w *world) readFails() bool {
	if w.fault(3) {
		w.interleave()
	}
	return w.fault(0.3)
}

func (s faultyStore) Commit(ctx context.Context, writes ...store.Write) (version store.Version, err error) {
	w := s.w
	var commits [][]store.Write
	var atomic []store.Write
	for _, write := range writes {
		if write.Ahead {
			commits = append(commits, []store.Write{write})
		} else {
			atomic = append(atomic, write)
		}
	}
	if len(atomic) > 0 {
		commits = append(commits, atomic)
	}
	for _, commit := range commits {
		if w.fault(15) {
			w.saw("commit raced")
			w.interleave()
		}
		if w.fault(2) {
			w.saw("commit failed")
			return 0, errInjected
		}
		if version, err = w.disk.Commit(ctx, commit...); errors.Is(err, store.ErrConflict) {
			w.saw("conflict")
			return 0, err
		} else if err != nil {
			w.fail("the store refused a commit: %v", err)
			return 0, err
		}
		for _, write := range commit {
			w.witness.stored(write)
		}
		if w.fault(2) {
			w.saw("answer lost")
			return 0, errInjected
		}
	}
	return version, nil
}
