package service

import (
	"slices"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// maxIndexedSources keeps a change of pattern within one commit. A pattern with more is tried on every event.
const maxIndexedSources = 8

// register moves a workflow between the sets in which triggers and calendars find it. Either version may be nil.
// It joins them ahead of the commit, since whoever finds it there reads its head anyway.
func (b *batch) register(old, current *workflow.Workflow) {
	before, after := registrations(old), registrations(current)
	for _, key := range before {
		if !slices.Contains(after, key) {
			b.add(store.Delete(key))
		}
	}
	for _, key := range after {
		if !slices.Contains(before, key) {
			b.add(ledger.Put(key, &ledger.Nothing{}).WrittenAhead())
		}
	}
}

func registrations(w *workflow.Workflow) (keys []store.Key) {
	if w == nil {
		return nil
	}
	in := func(partition string) { keys = append(keys, store.Key{Partition: partition, Sort: w.Name}) }
	in(ledger.Directory)
	if on := w.Trigger.Record; on != nil {
		in(ledger.RecordTriggers(on.Type))
	}
	if on := w.Trigger.Event; on != nil {
		sources, narrow := on.Sources()
		if sources = slices.Compact(slices.Sorted(slices.Values(sources))); !narrow || len(sources) > maxIndexedSources {
			in(ledger.AnyEventTriggers)
			sources = nil
		}
		for _, source := range sources {
			in(ledger.EventTriggers(source))
		}
	}
	for _, name := range w.Uses.Calendars {
		keys = append(keys, store.Key{Partition: ledger.CalendarPartition(name), Sort: ledger.UserPrefix + w.Name})
	}
	return keys
}
