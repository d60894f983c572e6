// Package archive reads a run's stored data for the engine: its trigger, its journal and its loops' lists.
//
// None of these changes once it is written, so large ones are cached for the next wake.
package archive

import (
	"context"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/budget"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/room"
)

const (
	// largeValue is the size from which reading a value again at each wake would make a loop with waits quadratic.
	largeValue = 8 << 10
	// journalRead is about how many bytes of a journal a worker reads at once.
	journalRead = value.MaxSize
)

// Archives opens runs' archives, and has the caches that they share.
type Archives struct {
	store     store.Store
	calendars *catalog.Calendars

	triggers *budget.Cache[string, *Trigger]
	results  *budget.Cache[place, decoded]
	// credentials has those in the triggers and results, which would take as long to index again as those to read.
	credentials *budget.Cache[place, *mask.Set]
}

// place is where a line stands in a run's journal.
type place struct {
	run         string
	entry, line int
}

// decoded is a value with the memory that it takes.
type decoded struct {
	data  any
	bytes int
}

// New returns archives whose caches hold about so many bytes in all.
func New(s store.Store, calendars *catalog.Calendars, cacheBytes int) *Archives {
	return &Archives{
		store:       s,
		calendars:   calendars,
		triggers:    budget.NewCache[string](cacheBytes*3/8, func(t *Trigger) int { return triggerBytes(t.Trigger) }),
		results:     budget.NewCache[place](cacheBytes/2, func(d decoded) int { return d.bytes }),
		credentials: budget.NewCache[place](cacheBytes/8, (*mask.Set).Bytes),
	}
}

// Open returns a run's archive, for a reader that is not on the budget.
func (as *Archives) Open(ctx context.Context, run *ledger.Run) *Archive {
	return as.OpenIn(ctx, run, nil)
}

// OpenIn returns a run's archive, which waits for room before it decodes.
func (as *Archives) OpenIn(ctx context.Context, run *ledger.Run, r *room.Room) *Archive {
	return &Archive{shared: as, ctx: ctx, run: run, room: r}
}

// Ended frees what is cached of a run that will not wake again.
func (as *Archives) Ended(run string) { as.triggers.Remove(run) }

// Archive is one reader's view of one run's items. It implements engine.Archive.
type Archive struct {
	shared *Archives
	// ctx is kept since the engine, which calls these methods, knows of none.
	ctx     context.Context
	run     *ledger.Run
	room    *room.Room
	trigger *Trigger
	past    past
}

// SetContext gives the archive the context of the worker's present step.
func (a *Archive) SetContext(ctx context.Context) { a.ctx = ctx }

// Forget lets go of what the archive has decoded.
func (a *Archive) Forget() {
	a.trigger = nil
	a.past = past{}
}

// Page implements engine.Archive.
func (a *Archive) Page(list string, number int) ([]any, error) {
	page, err := ledger.Require[ledger.Page](a.ctx, a.shared.store, ledger.PageKey(a.run.ID, list, number))
	if err != nil {
		return nil, err
	}
	if err := a.room.Keep(budget.Decoded(page.Items)); err != nil {
		return nil, err
	}
	items, err := value.Load(page.Items)
	loaded, _ := items.([]any)
	return loaded, err
}

// Scan implements engine.Archive.
func (a *Archive) Scan(from, to int, visit func(int, *engine.Entry) error) error {
	// An entry is held both as it was stored and decoded.
	bytes := 2 * min(a.run.State.Totals.Bytes, journalRead)
	if err := a.room.Take(bytes); err != nil {
		return err
	}
	defer a.room.Give(bytes)
	return ledger.EntriesInParts(a.ctx, a.shared.store, a.run, from, to, journalRead, visit)
}

// Value implements engine.Archive.
func (a *Archive) Value(of engine.Result, load func() (any, error)) (any, error) {
	key := place{a.run.ID, of.Entry, of.Line}
	if cached, found := a.shared.results.Get(key); found && a.room.TryKeep(cached.bytes) {
		return cached.data, nil
	}
	before := a.room.Kept()
	data, err := load()
	if err != nil {
		return nil, err
	}
	if size, _ := value.Size(data); size >= largeValue {
		a.shared.results.Add(key, decoded{data, max(a.room.Kept()-before, size)})
	}
	return data, nil
}

// Done digests the whole journal of an ended run.
func (a *Archive) Done() (*engine.Earlier, error) {
	return engine.ReadEarlier(a, a.run.State.Entries, a.run.State.Renamings)
}

// InheritedKey implements engine.Archive.
func (a *Archive) InheritedKey(firstPath string) (engine.KeyUse, error) {
	handover, err := ledger.GetHandover(a.ctx, a.shared.store, a.run, firstPath)
	return handover.Key, err
}

// Precedent implements engine.Archive.
func (a *Archive) Precedent(firstPath string) (engine.Precedent, error) {
	handover, err := ledger.GetHandover(a.ctx, a.shared.store, a.run, firstPath)
	return handover.Precedent, err
}

// Calendar implements engine.Archive.
func (a *Archive) Calendar(name string) (*calendar.Calendar, error) {
	days, err := a.shared.calendars.Compiled(a.ctx, name)
	return days, refuse.IgnoreNotFound(err)
}
