package subject

import (
	"context"
	"errors"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// RecordTriggers starts the runs that a record's version triggers. It may be told of one version more than once.
type RecordTriggers interface {
	OnChange(ctx context.Context, record engine.Subject, version string, pending *ledger.Pending) error
}

// Delivery takes a subject's pending versions, in order, to the workflows that they trigger and the runs that wait.
// All of it may be repeated: admission drops duplicates, and news only makes a run look.
type Delivery struct {
	DB       *txn.DB
	Triggers RecordTriggers
}

// Deliver handles the wake of a record or an event.
func (d Delivery) Deliver(ctx context.Context, w wake.Wake) error {
	items, err := d.DB.Store.Range(ctx, store.Range{Partition: w.Key.Partition, Prefix: ledger.PendingPrefix, Limit: txn.PageSize})
	if err != nil {
		return err
	}
	for i, item := range items {
		var b txn.Batch
		finished, err := d.deliverOne(ctx, &b, item)
		if err != nil {
			return txn.IgnoreConflict(err)
		}
		if finished && i == txn.PageSize-1 {
			b.Arm(txn.ReadyWake(item.Key, d.DB.Now())) // for the next page
		}
		// A conflict means that another worker is at it, or the sweep, which wakes the subject again.
		if _, err := d.DB.Commit(ctx, &b); err != nil || !finished {
			return txn.IgnoreConflict(err)
		}
	}
	return nil
}

// deliverOne delivers a version to as many watchers as one wake may, and adds how far it got to the batch.
func (d Delivery) deliverOne(ctx context.Context, b *txn.Batch, item store.Item) (finished bool, err error) {
	pending, err := ledger.Decode[ledger.Pending](item)
	if err != nil {
		return false, err
	}
	subject := ledger.SubjectOf(item.Key)
	id := strings.TrimPrefix(item.Sort, ledger.PendingPrefix)
	isRecord := subject.Kind == engine.RecordSubject
	if isRecord && pending.After == "" {
		if err := d.Triggers.OnChange(ctx, subject, id, pending); err != nil {
			return false, err
		}
	}
	for pages := 0; pages < txn.PagesPerSlice && !finished; pages++ {
		if finished, err = d.tellWatchers(ctx, subject, pending); err != nil {
			return false, err
		}
	}
	if !finished {
		b.AddDue(ledger.Put(item.Key, pending).If(item.Version), d.DB.Now())
		return false, nil
	}
	b.Add(store.Delete(item.Key).If(item.Version))
	if !isRecord {
		return true, nil
	}
	return true, d.retire(ctx, b, ledger.InSubject(subject, ledger.VersionPrefix+id), pending)
}

// retire deletes a record's delivered version, unless it had watchers, who have yet to read it.
// A run that subscribes later starts from the record as it is then.
func (d Delivery) retire(ctx context.Context, b *txn.Batch, version store.Key, delivered *ledger.Pending) error {
	watched := delivered.After != ""
	if !watched {
		b.Add(store.Delete(version))
		return nil
	}
	item, err := d.DB.Store.Get(ctx, version)
	if errors.Is(err, store.ErrNotFound) {
		return store.ErrConflict
	}
	if err != nil {
		return err
	}
	b.AddExpiring(store.Put(item), d.DB.Now().Add(versionRetention))
	return nil
}

// tellWatchers takes the news to the next page of a subject's watchers, and says whether that was the last.
func (d Delivery) tellWatchers(ctx context.Context, subject engine.Subject, pending *ledger.Pending) (bool, error) {
	watchers, err := d.DB.Store.Range(ctx, store.Range{
		Partition: ledger.SubjectPartition(subject), Prefix: ledger.WatcherPrefix, After: pending.After, Limit: txn.PageSize,
	})
	if err != nil {
		return false, err
	}
	news := make([]runstate.News, len(watchers))
	for i, watcher := range watchers {
		run, path, _ := strings.Cut(strings.TrimPrefix(watcher.Sort, ledger.WatcherPrefix), "/")
		// A watcher outlives its run if a worker died between subscribing and storing that it had.
		news[i] = runstate.News{Run: run, Path: path, IfGone: watcher.Key}
		pending.After = watcher.Sort
	}
	return len(watchers) < txn.PageSize, runstate.WakeAll(ctx, d.DB, news)
}
