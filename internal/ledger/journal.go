package ledger

import (
	"context"

	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// CurrentRun is GetRun with the state brought up to the journal's end.
func CurrentRun(ctx context.Context, s store.Store, id string) (*Run, error) {
	run, err := GetRun(ctx, s, id)
	for err == nil && run != nil && run.Lease != (Lease{}) {
		var tail []*engine.Entry
		if err := Entries(ctx, s, id, run.State.Entries, -1, func(_ int, e *engine.Entry) error {
			tail = append(tail, e)
			return nil
		}); err != nil || len(tail) == 0 {
			return run, err
		}
		// The entries follow from this header only if no other was written meanwhile.
		version := run.Stored.Version
		if run, err = GetRun(ctx, s, id); err == nil && run != nil && run.Stored.Version == version {
			for _, entry := range tail {
				run.State.Apply(entry)
			}
			break
		}
	}
	return run, err
}

// Entries visits a journal's entries from one number up to, and without, another. A negative one means the end.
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
