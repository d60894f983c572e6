package worker

import (
	"context"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// rewriteItems pins, scrubs or erases the next page of a run's items, and says whether that was the last.
func rewriteItems(ctx context.Context, run *loadedRun, effect ledger.Effect) (finished bool, err error) {
	header := run.header
	items, err := run.DB.Store.Range(ctx, store.Range{Partition: header.Stored.Partition, After: header.OutboxAfter, Limit: txn.PageSize})
	if err != nil {
		return false, err
	}
	for _, item := range items {
		header.OutboxAfter = item.Sort
		if leftAlone(item, effect, header.Logs) {
			continue
		}
		write := store.Delete(item.Key)
		switch effect {
		case ledger.Pin:
			item.Expires = time.Time{}
			write = store.Put(item)
		case ledger.Scrub:
			if write, err = scrub(item, header.Logs); err != nil {
				return false, err
			}
		}
		run.batch.Add(write.If(item.Version).WrittenAhead())
	}
	return len(items) < txn.PageSize, nil
}

func leftAlone(item store.Item, effect ledger.Effect, logs workflow.Logs) bool {
	switch item.Sort {
	case ledger.Head:
		return true
	case ledger.ReplySort:
		// Its caller may not have fetched it yet, and it expires soon by itself.
		return effect != ledger.Erase
	case ledger.TriggerSort:
		return effect == ledger.Scrub && logs == workflow.LogsTopLevel
	}
	return false
}

// scrub returns the write that takes out of an ended run's item what the log level does not keep.
func scrub(item store.Item, logs workflow.Logs) (store.Write, error) {
	switch {
	case strings.HasPrefix(item.Sort, ledger.CallbackPrefix):
		callback, err := ledger.Decode[ledger.Callback](item)
		if err != nil {
			return store.Write{}, err
		}
		item.Value = ledger.Encode(&ledger.Callback{State: callback.State})
		return store.Put(item), nil
	case strings.HasPrefix(item.Sort, ledger.EntryPrefix):
		entry, err := ledger.Decode[engine.Entry](item)
		if err != nil {
			return store.Write{}, err
		}
		for i := range entry.Lines {
			scrubLine(&entry.Lines[i], logs)
		}
		// The entry stays, even if empty: its slot keeps a stale worker out.
		item.Value = ledger.Encode(&engine.Entry{Lines: entry.Lines})
		return store.Put(item), nil
	}
	return store.Delete(item.Key), nil
}

func scrubLine(line *engine.Line, logs workflow.Logs) {
	if line.Key != nil {
		line.Key.SeeOther = ""
	}
	line.Kept = nil
	line.Hidden = nil
	if logs != workflow.LogsTopLevel {
		line.Input = nil
		line.Shown = nil
	}
}
