package query

import (
	"context"
	"errors"

	"bide/internal/apitypes"
	"bide/internal/core/calendar"
	"bide/internal/ledger"
	"bide/internal/service/catalog"
)

func showCalendar(name string, head *ledger.CalendarHead) apitypes.Calendar {
	return apitypes.Calendar{Name: name, Description: head.Description, Timezone: head.Timezone, UpdatedAt: apitypes.Shown(head.UpdatedAt)}
}

// Calendar returns a calendar with its document.
func (dir Directory) Calendar(ctx context.Context, name string) (apitypes.Calendar, error) {
	calendars := dir.Catalog.Calendars
	head, _, err := calendars.Head(ctx, name)
	if err != nil {
		return apitypes.Calendar{}, err
	}
	shown := showCalendar(name, head)
	if shown.UsedBy, err = calendars.Users(ctx, name); err != nil {
		return shown, err
	}
	shown.Compiled, err = calendars.Compiled(ctx, name)
	if flawed, is := errors.AsType[*catalog.FlawedCalendarError](err); is {
		shown.Problem = flawed.Flaw
		shown.Document = flawed.Source
		return shown, nil
	}
	if err != nil {
		return shown, err
	}
	shown.Document = shown.Compiled.Source
	now := dir.DB.Now()
	if opens, err := shown.Compiled.OpensAt(now); err == nil && opens.After(now) {
		shown.ClosedUntil = opens.UTC()
	}
	return shown, nil
}

// CompiledCalendar returns a calendar as runs use it.
func (dir Directory) CompiledCalendar(ctx context.Context, name string) (*calendar.Calendar, error) {
	return dir.Catalog.Calendars.Compiled(ctx, name)
}

// Calendars lists calendars by name.
func (dir Directory) Calendars(ctx context.Context, after string, limit int) (apitypes.List[apitypes.Calendar], error) {
	list := apitypes.EmptyList[apitypes.Calendar]()
	items, next, err := dir.names(ctx, ledger.Calendars, after, limit)
	if err != nil {
		return list, err
	}
	for _, item := range items {
		head, err := ledger.Decode[ledger.CalendarHead](item)
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, showCalendar(item.Sort, head))
	}
	list.Next = next
	return list, nil
}
