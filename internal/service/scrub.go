package service

import (
	"strings"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// scrub returns the write that takes out of an ended run's item what the log level does not keep, or a Check to leave it.
func scrub(item store.Item, logs workflow.Logs) (store.Write, error) {
	switch {
	case item.Sort == ledger.TriggerSort && logs == workflow.LogsTopLevel:
		return store.Check(item.Key, item.Version), nil
	case strings.HasPrefix(item.Sort, ledger.CallbackPrefix):
		callback, err := ledger.Decode[ledger.Callback](item)
		if err != nil {
			return store.Write{}, err
		}
		item.Value = ledger.Encode(&ledger.Callback{State: callback.State})
	case strings.HasPrefix(item.Sort, ledger.EntryPrefix):
		entry, err := ledger.Decode[engine.Entry](item)
		if err != nil {
			return store.Write{}, err
		}
		for i := range entry.Lines {
			record := &entry.Lines[i]
			if record.Key != nil {
				record.Key.SeeOther = ""
			}
			record.Kept, record.Hidden = nil, nil
			if logs != workflow.LogsTopLevel {
				record.Input, record.Shown = nil, nil
			}
		}
		// The entry stays, even if empty: its slot keeps a stale worker out.
		item.Value = ledger.Encode(&engine.Entry{Lines: entry.Lines})
	default:
		return store.Delete(item.Key), nil
	}
	return store.Put(item), nil
}

// keepsData says whether an ended run still has all that its steps read and made.
func keepsData(run *ledger.Run) bool {
	return run.Logs == workflow.LogsAlways || run.Logs == workflow.LogsOnError && run.Status != engine.Succeeded
}
