package control

import (
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/bulk"
	"bide/internal/service/caller"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// Calendars changes calendars.
type Calendars struct {
	DB      *txn.DB
	Catalog catalog.Catalog
}

// Apply stores a calendar. Waiting runs meet it at once, and held ones when their time comes.
func (cs Calendars) Apply(ctx context.Context, c *calendar.Calendar, options apitypes.ApplyOptions) (apitypes.AppliedCalendar, error) {
	applied := apitypes.AppliedCalendar{Name: c.Name}
	if err := c.Check(cs.DB.Now()); err != nil {
		return applied, document.Problems{{Line: 1, Column: 1, Message: err.Error()}}
	}
	key := ledger.CalendarDocumentKey(c.Name)
	err := cs.DB.Update(ctx, func(b *txn.Batch) error {
		old, version, err := ledger.Get[ledger.Version](ctx, cs.DB.Store, key)
		if err != nil {
			return err
		}
		applied = compareCalendars(old.Source, c)
		if options.DryRun || applied.Result == "unchanged" {
			return nil
		}
		now := cs.DB.Now()
		b.Add(ledger.Put(key, &ledger.Version{Source: c.Source, At: now, By: caller.Name(ctx)}).If(version))
		b.Add(ledger.Put(ledger.CalendarKey(c.Name), &ledger.CalendarHead{Description: c.Description, Timezone: c.Zone.String(), UpdatedAt: now}))
		cs.DB.Audit(ctx, b, "calendar.apply", c.Name, "")
		return nil
	})
	if err != nil || options.DryRun || applied.Result != "updated" {
		return applied, err
	}
	return applied, cs.wakeWaiters(ctx, c.Name)
}

// compareCalendars takes the stored document, which is empty if there is none.
func compareCalendars(stored string, c *calendar.Calendar) apitypes.AppliedCalendar {
	applied := apitypes.AppliedCalendar{Name: c.Name, Result: "updated"}
	switch {
	case stored == "":
		applied.Result = "created"
	case stored == c.Source:
		applied.Result = "unchanged"
	case max(len(stored), len(c.Source)) <= workflow.MaxDocumentSize:
		applied.Diff = udiff.Unified("stored", "new", stored, c.Source)
	}
	return applied
}

// wakeWaiters takes a commit for each workflow, since any number may share a calendar.
func (cs Calendars) wakeWaiters(ctx context.Context, name string) error {
	users, err := cs.Catalog.Calendars.Users(ctx, name)
	if err != nil {
		return err
	}
	for _, user := range users {
		err := cs.DB.Update(ctx, func(b *txn.Batch) error {
			d, err := cs.Catalog.Workflows.LookUp(ctx, user)
			if err == nil && d.Exists() && d.Current.WaitsOn(name) {
				bulk.WakeParked(cs.DB, b, user, engine.Waiting, engine.Suspended)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Delete removes a calendar that no workflow uses.
func (cs Calendars) Delete(ctx context.Context, name string) error {
	return cs.DB.Update(ctx, func(b *txn.Batch) error {
		_, version, err := cs.Catalog.Calendars.Head(ctx, name)
		if err != nil {
			return err
		}
		users, err := cs.Catalog.Calendars.Users(ctx, name)
		if err != nil {
			return err
		}
		if len(users) > 0 {
			return refuse.Errorf(refuse.ErrRefused, "calendar %s is in use, by %s", name, strings.Join(users[:min(len(users), 10)], ", "))
		}
		b.Add(store.Delete(ledger.CalendarKey(name)).If(version))
		b.Add(store.Delete(ledger.CalendarDocumentKey(name)))
		b.MarkRemoval()
		cs.DB.Audit(ctx, b, "calendar.delete", name, "")
		return nil
	})
}
