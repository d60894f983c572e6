package service

import (
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/base/budget"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// largeValue is the size from which reading a value again at each wake would make a loop with waits quadratic.
const largeValue = 8 << 10

// journalRead is about how many bytes of a journal a worker reads at once.
const journalRead = value.MaxSize

// earlierStepBytes is what one step takes in an engine.Earlier.
const earlierStepBytes = 250

// largeValues keeps the large things that were last read of runs, which never change.
type largeValues struct {
	triggers *budget.Cache[string, *openTrigger]
	results  *budget.Cache[resultKey, decoded]
	earlier  *budget.Cache[resultKey, *engine.Earlier]
	indexes  *lru.Cache[string, *history.Index]
	// credentials has those in the triggers and results, which would take as long to index again as those to read.
	credentials *budget.Cache[resultKey, *mask.Set]
}

// decoded is a value with the memory that it takes.
type decoded struct {
	data  any
	bytes int
}

type resultKey struct {
	run           string
	entry, record int
}

func newLargeValues(capacity int) *largeValues {
	return &largeValues{
		triggers: budget.NewCache[string](capacity*3/8, func(t *openTrigger) int { return triggerBytes(t.Trigger) }),
		results:  budget.NewCache[resultKey](capacity*3/8, func(d decoded) int { return d.bytes }),
		earlier:  budget.NewCache[resultKey](capacity/8, func(e *engine.Earlier) int { return earlierStepBytes * len(e.Steps) }),
		indexes:  newCache[string, *history.Index](8),

		credentials: budget.NewCache[resultKey](capacity/8, (*mask.Set).Bytes),
	}
}

func triggerBytes(t *ledger.Trigger) int { return len(t.Data) + budget.Decoded(t.Data) }

// openTrigger is a run's trigger item, with its data decoded.
type openTrigger struct {
	*ledger.Trigger
	value any
}

// archive is the engine's view of one run's items, for as long as one worker has the run.
type archive struct {
	// ctx is kept since the engine, which calls these methods, knows of none.
	ctx     context.Context
	service *Service
	run     string
	trigger *openTrigger
	// room and state are nil unless a worker draws on the budget.
	room  *room
	state *engine.State
	// header is set where the run is worked on.
	header *ledger.Run
}

func (a *archive) openTrigger() (*openTrigger, error) {
	if a.trigger != nil {
		return a.trigger, nil
	}
	if a.trigger, _ = a.service.admitted.Peek(a.run); a.trigger != nil {
		a.service.admitted.Remove(a.run)
		return a.trigger, a.room.hold(triggerBytes(a.trigger.Trigger))
	}
	cache := a.service.large.triggers
	if cached, found := cache.Get(a.run); found && a.room.tryHold(triggerBytes(cached.Trigger)) {
		a.trigger = cached
		return a.trigger, nil
	}
	stored, err := a.readTrigger()
	if err != nil {
		return nil, err
	}
	data, err := value.Load(stored.Data)
	if err != nil {
		return nil, err
	}
	if a.trigger = (&openTrigger{stored, data}); len(stored.Data) >= largeValue {
		cache.Add(a.run, a.trigger)
	}
	return a.trigger, nil
}

// readTrigger takes room for decoding the trigger. If it must wait for that it reads the item again, so that those who wait hold nothing.
func (a *archive) readTrigger() (*ledger.Trigger, error) {
	key := ledger.InRun(a.run, ledger.TriggerSort)
	stored, err := mustGet[ledger.Trigger](a.ctx, a.service.store, key)
	if err != nil {
		return nil, err
	}
	bytes := triggerBytes(stored)
	if a.room.tryHold(bytes) {
		return stored, nil
	}
	if err := a.room.hold(bytes); err != nil {
		return nil, err
	}
	return mustGet[ledger.Trigger](a.ctx, a.service.store, key)
}

func (a *archive) Trigger() (any, error) {
	trigger, err := a.openTrigger()
	if err != nil {
		return nil, err
	}
	return trigger.value, nil
}

func (a *archive) Page(list string, number int) ([]any, error) {
	page, err := mustGet[ledger.Page](a.ctx, a.service.store, ledger.PageKey(a.run, list, number))
	if err != nil {
		return nil, err
	}
	if err := a.room.Hold(page.Items); err != nil {
		return nil, err
	}
	items, err := value.Load(page.Items)
	loaded, _ := items.([]any)
	return loaded, err
}

// Scan reads a large journal in parts, going by the size of its average entry.
func (a *archive) Scan(from, to int, visit func(int, *engine.Entry) error) error {
	if a.state == nil || to < 0 {
		return ledger.Entries(a.ctx, a.service.store, a.run, from, to, visit)
	}
	total := a.state.Totals.Bytes
	// An entry is held both as it was stored and decoded.
	bytes := 2 * min(total, journalRead)
	if err := a.room.Take(bytes); err != nil {
		return err
	}
	defer a.room.give(bytes)
	part := max(a.state.Entries/(total/journalRead+1), 1)
	for ; from < to; from += part {
		if err := ledger.Entries(a.ctx, a.service.store, a.run, from, min(from+part, to), visit); err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) Value(of engine.Result, load func() (any, error)) (any, error) {
	key, cache := resultKey{a.run, of.Entry, of.Line}, a.service.large.results
	if cached, found := cache.Get(key); found && a.room.tryHold(cached.bytes) {
		return cached.data, nil
	}
	before := a.room.keptBytes()
	data, err := load()
	if size, _ := value.Size(data); err == nil && size >= largeValue {
		cache.Add(key, decoded{data, max(a.room.keptBytes()-before, size)})
	}
	return data, err
}

func (a *archive) Earlier(entries int, renamings engine.Renamings) (*engine.Earlier, error) {
	key, cache := resultKey{run: a.run, entry: entries}, a.service.large.earlier
	if earlier, cached := cache.Get(key); cached {
		return earlier, nil
	}
	earlier, err := engine.ReadEarlier(a, entries, renamings)
	if err == nil && len(earlier.Steps) > 100 {
		cache.Add(key, earlier)
	}
	return earlier, err
}

func (a *archive) InheritedKey(firstPath string) (engine.KeyUse, error) {
	handover, err := a.service.inherited(a.ctx, a.header, firstPath)
	return handover.Key, err
}

func (a *archive) Calendar(name string) (*calendar.Calendar, error) {
	days, err := a.service.CompiledCalendar(a.ctx, name)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return days, err
}

// mustGet reads an item whose absence is a fault.
func mustGet[T any](ctx context.Context, s store.Store, key store.Key) (*T, error) {
	item, err := s.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", key.Partition, key.Sort, err)
	}
	return ledger.Decode[T](item)
}
