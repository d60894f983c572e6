package chaos

import (
	"context"
	"errors"
	"time"

	"bide/internal/seam/store"
)

var errInjected = errors.New("injected store error")

// faultyStore is the world's store as a process sees it. Like DynamoDB it writes what is Ahead on its own.
type faultyStore struct {
	w *world
	// inTurn makes one use of the store, after the host has let others get in first.
	inTurn func(context.Context, storeUse) error
}

// storeUse is a read or a commit. Its partition is the first that it touches.
type storeUse struct {
	commits   bool
	partition string
	do        func() error
}

func (s faultyStore) read(ctx context.Context, partition string, read func() error) error {
	return s.inTurn(ctx, storeUse{partition: partition, do: func() error {
		if s.w.fault(0.3) {
			return errInjected
		}
		return read()
	}})
}

func (s faultyStore) Get(ctx context.Context, key store.Key) (item store.Item, err error) {
	err = s.read(ctx, key.Partition, func() (err error) {
		item, err = s.w.disk.Get(ctx, key)
		return err
	})
	return item, err
}

func (s faultyStore) Range(ctx context.Context, r store.Range) (items []store.Item, err error) {
	err = s.read(ctx, r.Partition, func() (err error) {
		items, err = s.w.disk.Range(ctx, r)
		return err
	})
	return items, err
}

func (s faultyStore) List(ctx context.Context, l store.Listing) (page store.Page, err error) {
	err = s.read(ctx, l.Group, func() (err error) {
		page, err = s.w.disk.List(ctx, l)
		return err
	})
	return page, err
}

func (s faultyStore) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) (entries []store.DueEntry, err error) {
	err = s.read(ctx, "due", func() (err error) {
		entries, err = s.w.disk.Due(ctx, after, until, limit)
		return err
	})
	return entries, err
}

func (s faultyStore) Commit(ctx context.Context, writes ...store.Write) (version store.Version, err error) {
	for _, commit := range separate(writes) {
		err = s.inTurn(ctx, storeUse{commits: true, partition: commit[0].Partition, do: func() (err error) {
			version, err = s.commit(ctx, commit)
			return err
		}})
		if err != nil {
			return store.Absent, err
		}
	}
	return version, nil
}

// separate gives each write that is Ahead a commit of its own, before that of the rest.
func separate(writes []store.Write) (commits [][]store.Write) {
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
	return commits
}

func (s faultyStore) commit(ctx context.Context, writes []store.Write) (store.Version, error) {
	w := s.w
	if w.fault(2) {
		w.saw("commit failed")
		return store.Absent, errInjected
	}
	version, err := w.disk.Commit(ctx, writes...)
	if errors.Is(err, store.ErrConflict) {
		w.saw("conflict")
		return store.Absent, err
	}
	if err != nil {
		w.fail("the store refused a commit: %v", err)
		return store.Absent, err
	}
	for _, write := range writes {
		w.witness.stored(write)
	}
	if w.fault(2) {
		w.saw("answer lost")
		return store.Absent, errInjected
	}
	return version, nil
}
