package notify

import (
	"context"
	"strings"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/ids"
	"bide/internal/service/txn"
)

// digestEvery is the least time between two messages about a workflow's failures.
const digestEvery = 15 * time.Minute

// Digests gathers incidents. The first is sent at once, and opens a window. Within the window each
// only leaves a marker, so that a burst of failures has no item in common. At its end the markers are counted and sent as one.
type Digests struct {
	DB        *txn.DB
	Workflows *catalog.Workflows
}

// Add adds an incident to the batch, if the workflow has recipients for the occasion. A batch may take only one.
func (ds Digests) Add(ctx context.Context, b *txn.Batch, d *catalog.Definition, on workflow.Occasion, incident ledger.Incident) error {
	if len(d.Current.Settings.Notify[on]) == 0 {
		return nil
	}
	now := ds.DB.Now()
	single := ledger.Notice{On: on, Count: 1, Latest: incident, At: now}
	if on == workflow.OnSuccess {
		addNotice(ds.DB, b, d, single)
		return nil
	}
	key := ledger.DigestWindowKey(d.Name, on)
	window, version, err := ledger.Get[ledger.DigestWindow](ctx, ds.DB.Store, key)
	if err != nil {
		return err
	}
	if version == store.Absent {
		addNotice(ds.DB, b, d, single)
		openWindow(b, key, now.Add(digestEvery))
		return nil
	}
	id := ds.DB.IDs.New(now)
	marker := ledger.Put(store.Key{Partition: ledger.MarkerPartition(d.Name, on, ledger.ShardOf(id)), Sort: id}, &incident)
	// The window may close just as this is written. So the marker is due soon after, though with no wake, and the sweep finds it.
	marker.Due = window.Timer.At.Add(5 * time.Minute)
	b.Add(marker)
	return nil
}

func openWindow(b *txn.Batch, key store.Key, until time.Time) {
	// Generations start from the time, so that they differ from those of earlier windows.
	timer := b.NextTimer(key, ledger.Timer{Generation: int(until.Unix())}, until)
	b.AddTimed(ledger.Put(key, &ledger.DigestWindow{Timer: timer}).If(store.Absent), timer)
}

// occasionAt reads the workflow and occasion from the key of a window or a marker.
func occasionAt(key store.Key) (string, workflow.Occasion) {
	parts := strings.Split(key.Partition, "/")
	return parts[1], workflow.Occasion(parts[2])
}

// Reopen handles the wake of a marker that a window left behind, by opening one that ends now.
func (ds Digests) Reopen(ctx context.Context, w wake.Wake) error {
	key := ledger.DigestWindowKey(occasionAt(w.Key))
	return ds.DB.Update(ctx, func(b *txn.Batch) error {
		_, version, err := ledger.Get[ledger.DigestWindow](ctx, ds.DB.Store, key)
		if err == nil && version == store.Absent {
			openWindow(b, key, ds.DB.Now())
		}
		return err
	})
}

// Close handles the wake of a window. It counts the markers, and sends their digest.
func (ds Digests) Close(ctx context.Context, w wake.Wake) error {
	// Later markers are left to the next window, or a steady stream of failures would keep this one open.
	below := ids.First(ds.DB.Now().Add(time.Millisecond))
	for range txn.PagesPerSlice * txn.PageSize {
		var more bool
		err := ds.DB.Update(ctx, func(b *txn.Batch) (err error) {
			more, err = ds.countOrClose(ctx, b, w, below)
			return err
		})
		if err != nil || !more {
			return err
		}
	}
	return ds.DB.Update(ctx, func(b *txn.Batch) error {
		b.Arm(txn.ReadyWake(w.Key, ds.DB.Now()))
		return nil
	})
}

// countOrClose counts a commit's worth of markers and returns true, or if there are none left ends the window.
func (ds Digests) countOrClose(ctx context.Context, b *txn.Batch, w wake.Wake, below string) (more bool, err error) {
	window, version, err := ledger.Get[ledger.DigestWindow](ctx, ds.DB.Store, w.Key)
	if err != nil || version == store.Absent {
		return false, err
	}
	keep := func() { b.AddTimed(ledger.Put(w.Key, window).If(version), window.Timer) }
	now := ds.DB.Now()
	switch txn.TimingOf(w, window.Timer, now) {
	case txn.Stray:
		return false, nil
	case txn.Early:
		window.Timer = b.NextTimer(w.Key, window.Timer, window.Timer.At)
		keep()
		return false, nil
	}
	if err := ds.takeMarkers(ctx, b, w.Key, window, below); err != nil {
		return false, err
	}
	if !b.Empty() {
		keep()
		return true, nil
	}
	if window.Count == 0 {
		b.Add(store.Delete(w.Key).If(version))
		return false, nil
	}

	name, on := occasionAt(w.Key)
	d, err := ds.Workflows.LookUp(ctx, name)
	if err != nil {
		return false, err
	}
	addNotice(ds.DB, b, d, ledger.Notice{On: on, Count: window.Count, Latest: window.Latest, At: now})
	*window = ledger.DigestWindow{Timer: b.NextTimer(w.Key, window.Timer, now.Add(digestEvery))}
	keep()
	return false, nil
}

// takeMarkers moves as many markers into the window's count as one commit can.
func (ds Digests) takeMarkers(ctx context.Context, b *txn.Batch, key store.Key, window *ledger.DigestWindow, below string) error {
	name, on := occasionAt(key)
	room := store.MaxAtomicWrites - 1 // one write is the window's own
	for shard := 0; shard < ledger.Shards && room > 0; shard++ {
		markers, err := ds.DB.Store.Range(ctx, store.Range{Partition: ledger.MarkerPartition(name, on, shard), Limit: room})
		if err != nil {
			return err
		}
		for _, marker := range markers {
			if marker.Sort >= below {
				break
			}
			incident, err := ledger.Decode[ledger.Incident](marker)
			if err != nil {
				return err
			}
			if marker.Sort > window.LatestID {
				window.Latest = *incident
				window.LatestID = marker.Sort
			}
			window.Count++
			b.Add(store.Delete(marker.Key))
			room--
		}
	}
	return nil
}
