package service

import (
	"bytes"
	"context"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// These bound how much of the journal anyone must read to learn a run's state, in entries and in bytes.
const (
	checkpointEvery = 64
	checkpointBytes = 2 << 20
)

// save decides whether the worker keeps the run, parks it, hands it over or ends it, and commits.
func (w *Work) save(ctx context.Context, now time.Time) (Plan, error) {
	run, m, held := w.run, w.machine, w.holdsLease()
	header, err := w.doDuties(ctx, now)
	if err != nil {
		return Plan{}, err
	}
	header = w.shortenTrial(now) || header
	owes := len(run.State.Totals.Outbox) > 0
	plan := Plan{Next: now}

	switch {
	case run.State.Totals.Ending != nil:
		w.batch.conclude(run, w.version, w.definition.current)
		w.service.large.triggers.Remove(run.ID)
		w.service.admitted.Remove(run.ID)
		plan.Done = !w.scheduleChores(now)
	case !run.State.Started():
		plan.Done = !w.pinBefore(run.Due, now)
	case m.Attempting() || (owes || m.Busy() || m.Crowded()) && !w.outOfTime(now):
		if !held || run.Lease.Until.Sub(now) <= w.service.config.Lease/2 {
			w.claim(now)
			header = true
		}
		if !owes && !m.Busy() {
			plan.Next = times.Earliest(m.NextTimer(), run.Lease.Until.Add(-w.service.config.Lease/2))
		}
	default:
		plan.Done = w.letGo(now, owes)
	}

	header = header || !w.holdsLease() || m.Replied() || run.State.Entries-w.checkpoint >= checkpointEvery
	header = header || run.State.Totals.Bytes-w.bytesAtCheckpoint >= checkpointBytes
	plan.Start, err = w.commit(ctx, now, header, held)
	return plan, err
}

// claim takes or renews the lease. A new run keeps its due time, so that no index changes.
func (w *Work) claim(now time.Time) {
	run := w.run
	renewal := w.holdsLease()
	run.Lease = ledger.Lease{Worker: w.worker, Until: now.Add(w.service.config.Lease)}
	if renewal || run.Due.IsZero() || run.Due.After(run.Lease.Until) {
		run.Due = run.Lease.Until
	}
	run.Status, run.Reason, run.WakeAt, w.leased = engine.Running, "", time.Time{}, true
}

// letGo parks the run, or hands it to the next worker. It returns false if a chore is left for this one.
func (w *Work) letGo(now time.Time, owes bool) (done bool) {
	run := w.run
	run.Lease, run.Trial = ledger.Lease{}, ledger.NoTrial
	parking, parked := w.machine.Parking()
	if !parked || owes {
		run.Status, run.Reason, run.WakeAt, run.Due = engine.Running, "", time.Time{}, ready(now).At
		w.batch.arms = append(w.batch.arms, run.Wake(ready(now)))
		return true
	}
	run.Status, run.Reason, run.WakeAt = parking.Status, parking.Reason, parking.WakeAt
	// A reply that came before the parking is still to be stored, by this same commit.
	if !w.machine.Replied() {
		run.AnswerBy = time.Time{}
	}
	timer := ledger.Timer{At: parking.Due, Cause: wake.Wait}
	if parking.Timeout {
		timer.Cause = wake.Timeout
	} else if parking.Status == engine.Suspended {
		timer.Cause = wake.Retry
	}
	// While this worker held the lease, the old timer may have fired in vain.
	w.batch.park(run, timer, w.leased, now)
	return !w.pinBefore(parking.Due, now)
}

// commit stores the engine's changes with the batch, and returns the attempts that may now start.
func (w *Work) commit(ctx context.Context, now time.Time, header, heldLease bool) ([]*engine.Attempt, error) {
	run, b := w.run, &w.batch
	changes := w.machine.Take(header)
	b.reply(run, changes.Reply, now)
	alone := len(b.writes) == 0
	for _, page := range changes.Pages {
		b.add(run.Own(ledger.Put(ledger.PageKey(run.ID, page.List, page.Number), &ledger.Page{Items: page.Items})).WrittenAhead())
	}
	if changes.Entry != nil {
		entry := run.Own(ledger.Put(ledger.InRun(run.ID, ledger.EntrySort(run.State.Entries-1)), changes.Entry)).If(store.Absent)
		// Under a lease the entry is complete by itself, so it needs no transaction with the header.
		entry.Ahead = header && heldLease && alone
		b.add(entry)
	}
	var written store.Write
	if header {
		written = run.Write()
		if header = len(b.writes) > 0 || !bytes.Equal(written.Value, run.Stored.Value) || !sameDue(written.Due, run.Stored.Due); header {
			b.add(written)
		}
	}

	// An attempt that is made again after a takeover changes nothing, but must not follow a cancel either.
	if len(changes.Start) > 0 && len(b.writes) == 0 {
		b.add(store.Check(run.Stored.Key, run.Stored.Version))
	}
	version, err := w.service.commit(ctx, b)
	*b = batch{}
	if err != nil {
		return nil, err
	}
	if header {
		run.Stored, w.checkpoint = written.Item, run.State.Entries
		run.Stored.Version = version
		w.bytesAtCheckpoint = run.State.Totals.Bytes
		if w.version.Trigger.Sync() {
			w.service.awaited.nudge(run.ID)
		}
	}
	if changes.Entry != nil {
		w.room.countOutputs(changes.Entry)
		w.service.reportRecords(run, changes.Entry.Lines)
	}
	return changes.Start, nil
}
