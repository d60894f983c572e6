package ledger

import (
	"context"

	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// CurrentRun is GetRun with the state brought up to the journal's end. Only under a lease can the journal be ahead of the header.
func CurrentRun(ctx context.Context, s store.Store, id string) (*Run, error) {
	run, err := GetRun(ctx, s, id)
	if err != nil {
		return nil, err
	}
	for run != nil && run.Leased() {
		var tail []*engine.Entry
		err := Entries(ctx, s, id, run.State.Entries, ToEnd, func(_ int, e *engine.Entry) error {
			tail = append(tail, e)
			return nil
		})
		if err != nil || len(tail) == 0 {
			return run, err
		}
		// The entries follow from this header only if no other was written meanwhile.
		again, err := GetRun(ctx, s, id)
		if err != nil {
			return nil, err
		}
		if again != nil && again.Stored.Version == run.Stored.Version {
			for _, entry := range tail {
				run.State.Apply(entry)
			}
			return run, nil
		}
		run = again
	}
	return run, nil
}

// ToEnd is the bound with which Entries reads to the end of a journal.
const ToEnd = -1

// Entries visits a journal's entries from one number up to, and without, another, which may be ToEnd.
// Unlike Each it shortens its last page, since the entries beyond may be large.
func Entries(ctx context.Context, s store.Store, run string, from, to int, visit func(int, *engine.Entry) error) error {
	const pageSize = 100
	for to < 0 || from < to {
		r := store.Range{Partition: RunKey(run).Partition, Prefix: EntryPrefix, Limit: pageSize}
		if to >= 0 {
			r.Limit = min(pageSize, to-from)
		}
		if from > 0 {
			r.After = EntrySort(from - 1)
		}
		items, err := s.Range(ctx, r)
		if err != nil {
			return err
		}
		for _, item := range items {
			entry, err := Decode[engine.Entry](item)
			if err != nil {
				return err
			}
			if err := visit(from, entry); err != nil {
				return err
			}
			from++
		}
		if len(items) < r.Limit {
			break
		}
	}
	return nil
}

// EntriesInParts is Entries for a journal whose entries may be large. Going by the size of
// the average entry, it holds about so many bytes at once. Its range must have an end.
func EntriesInParts(ctx context.Context, s store.Store, run *Run, from, to, bytes int, visit func(int, *engine.Entry) error) error {
	parts := run.State.Totals.Bytes/bytes + 1
	if parts == 1 {
		return Entries(ctx, s, run.ID, from, to, visit)
	}
	entries := max(run.State.Entries/parts, 1)
	for ; from < to; from += entries {
		if err := Entries(ctx, s, run.ID, from, min(from+entries, to), visit); err != nil {
			return err
		}
	}
	return nil
}
