package worker

import (
	"bytes"
	"context"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/metrics"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// commitKind says what a commit writes besides the batch and the journal's next entry.
type commitKind int

const (
	// stepCommit leaves the header as it is. It is for the holder of the lease, and is the usual one:
	// an entry holds the change to the state, so whoever reads the header catches up from the journal.
	stepCommit commitKind = iota
	// checkpointCommit writes the header too, for one who held the lease until now. The entry is complete by itself,
	// so it may be written ahead of the header, which on DynamoDB costs half as much as a transaction.
	checkpointCommit
	// fencingCommit writes the header and the entry atomically, for one who did not hold the lease:
	// a first claim, a takeover, a cancel, or the work on an outbox. If anyone has written either since they were read, nothing is stored.
	fencingCommit
)

// These bound how much of the journal anyone must read to learn a run's state, in entries and in bytes.
const (
	checkpointEvery = 64
	checkpointBytes = 2 << 20
)

// needsCheckpoint says whether the next commit must write the header even if nothing but the state has changed in it.
func (r *loadedRun) needsCheckpoint() bool {
	state := &r.header.State
	farBehind := state.Entries-r.entriesInHeader >= checkpointEvery || state.Totals.Bytes-r.bytesInHeader >= checkpointBytes
	// The caller of a sync webhook learns of its reply from the header.
	return farBehind || r.machine.Replied()
}

// commit stores the engine's changes with the batch, and returns the attempts that may now start.
func (r *loadedRun) commit(ctx context.Context, kind commitKind, now time.Time) ([]*engine.Attempt, error) {
	withHeader := kind != stepCommit
	take := r.machine.Take
	if withHeader {
		take = r.machine.TakeWithSnapshot
	}
	changes := take()
	if err := r.machine.Err(); err != nil {
		return nil, err
	}
	r.addReply(changes.Reply, now)
	r.addJournal(changes, kind)

	var header store.Write
	if withHeader {
		header = r.header.Write()
		// An unchanged header is left out only if nothing else is written, since its condition guards the other writes.
		withHeader = !r.batch.Empty() || r.differsFromStored(header)
	}
	if withHeader {
		r.batch.Add(header)
	}
	// After a takeover the step is stored as running already, so there is nothing to write. The header is
	// still checked, or the attempt could start after a cancel has returned.
	if len(changes.Start) > 0 && r.batch.Empty() {
		r.batch.Add(store.Check(r.header.Stored.Key, r.header.Stored.Version))
	}

	version, err := r.DB.Commit(ctx, &r.batch)
	r.batch.Reset()
	if err != nil {
		return nil, err
	}
	if withHeader {
		r.noteStoredHeader(header.Item, version)
	}
	if changes.Entry != nil {
		r.room.CountOutputs(changes.Entry)
		r.report(changes.Entry.Lines)
	}
	return changes.Start, nil
}

// addReply stores a respond step's answer, if a caller still waits for one.
func (r *loadedRun) addReply(reply *engine.Reply, now time.Time) {
	header := r.header
	if reply == nil || header.Replied || !header.AnswerBy.After(now) {
		return
	}
	header.Replied = true
	write := ledger.Put(ledger.InRun(header.ID, ledger.ReplySort), &ledger.Reply{Status: reply.Status, Body: reply.Body})
	r.batch.AddExpiring(write, header.AnswerBy.Add(time.Minute))
}

func (r *loadedRun) addJournal(changes engine.Changes, kind commitKind) {
	header := r.header
	// If the batch has a store operation's writes, the entry must be atomic with them, and so cannot be written ahead.
	entryStandsAlone := r.batch.Empty()
	for _, page := range changes.Pages {
		write := ledger.Put(ledger.PageKey(header.ID, page.List, page.Number), &ledger.Page{Items: page.Items})
		r.batch.Add(header.Own(write).WrittenAhead())
	}
	if changes.Entry == nil {
		return
	}
	slot := ledger.InRun(header.ID, ledger.EntrySort(header.State.Entries-1))
	entry := header.Own(ledger.Put(slot, changes.Entry)).If(store.Absent)
	if kind == checkpointCommit && entryStandsAlone {
		entry = entry.WrittenAhead()
	}
	r.batch.Add(entry)
}

func (r *loadedRun) differsFromStored(header store.Write) bool {
	stored := r.header.Stored
	return !bytes.Equal(header.Value, stored.Value) || !txn.SameDue(header.Due, stored.Due)
}

func (r *loadedRun) noteStoredHeader(item store.Item, version store.Version) {
	item.Version = version
	r.header.Stored = item
	r.entriesInHeader = r.header.State.Entries
	r.bytesInHeader = r.header.State.Totals.Bytes
	if r.version.Trigger.Sync() {
		r.Awaited.Interrupt(r.header.ID)
	}
}

// report tells the observers of lines of history that have just been stored.
func (r *loadedRun) report(lines []engine.Line) {
	for i := range lines {
		line := &lines[i]
		if r.Observe != nil {
			r.Observe(r.header.ID, *line)
		}
		if line.Status == engine.Suspended && line.Cause != nil {
			step, _ := engine.SplitPath(line.Path)
			r.DB.Metrics.Retried(metrics.Attempt{Run: r.header.ID, Workflow: r.header.Workflow, Step: step, Code: line.Cause.Code})
		}
	}
}
