package service

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

type calendarKey struct {
	name    string
	version store.Version
}

func calendarDocument(name string) store.Key {
	return store.Key{Partition: ledger.CalendarPartition(name), Sort: ledger.Head}
}

func (s *Service) calendarHead(ctx context.Context, name string) (head *ledger.CalendarHead, version store.Version, err error) {
	if workflow.ValidName(name) {
		head, version, err = ledger.Get[ledger.CalendarHead](ctx, s.store, ledger.CalendarKey(name))
	}
	if err == nil && version == store.Absent {
		err = errorf(ErrNotFound, "there is no calendar %.80q", name)
	}
	return head, version, err
}

// CompiledCalendar returns a calendar as it is now.
func (s *Service) CompiledCalendar(ctx context.Context, name string) (*calendar.Calendar, error) {
	_, version, err := s.calendarHead(ctx, name)
	if err != nil {
		return nil, err
	}
	if cached, ok := s.calendars.Get(calendarKey{name, version}); ok {
		return cached, nil
	}
	// A large calendar takes long to compile, and a burst of triggers would each do that.
	s.compilingCalendar.Lock()
	defer s.compilingCalendar.Unlock()
	if cached, ok := s.calendars.Get(calendarKey{name, version}); ok {
		return cached, nil
	}
	// Head and document are written in one commit, so they share a version.
	stored, version, err := ledger.Get[ledger.Version](ctx, s.store, calendarDocument(name))
	if err != nil {
		return nil, err
	}
	if version == store.Absent {
		return nil, errorf(ErrNotFound, "there is no calendar %.80q", name)
	}
	compiled, problems := calendar.Compile(document.Stored(name, stored.Source), nil)
	if problems.Err() != nil {
		return nil, &flawedCalendarError{flaw: flawOf("calendar "+name, problems), source: stored.Source}
	}
	s.calendars.Add(calendarKey{name, version}, compiled)
	return compiled, nil
}

// Calendar is a stored calendar as the API shows it. A list has only the first four fields.
type Calendar struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Timezone    string    `json:"timezone"`
	UpdatedAt   time.Time `json:"updated_at"`
	// ClosedUntil is zero while it is open.
	ClosedUntil time.Time `json:"closed_until,omitzero"`
	UsedBy      []string  `json:"used_by,omitempty"`
	Document    string    `json:"document,omitempty"`
	// Problem, unless empty, says why the document does not compile. Compiled is then nil.
	Problem string `json:"problem,omitempty"`

	Compiled *calendar.Calendar `json:"-"`
}

func showCalendar(name string, head *ledger.CalendarHead) Calendar {
	return Calendar{Name: name, Description: head.Description, Timezone: head.Timezone, UpdatedAt: history.Shown(head.UpdatedAt)}
}

// Calendar returns a calendar with its document.
func (s *Service) Calendar(ctx context.Context, name string) (Calendar, error) {
	head, _, err := s.calendarHead(ctx, name)
	if err != nil {
		return Calendar{}, err
	}
	shown, now := showCalendar(name, head), s.now()
	if shown.UsedBy, err = s.calendarUsers(ctx, name); err != nil {
		return shown, err
	}
	shown.Compiled, err = s.CompiledCalendar(ctx, name)
	if flawed, is := errors.AsType[*flawedCalendarError](err); is {
		shown.Problem, shown.Document = flawed.flaw, flawed.source
		return shown, nil
	}
	if err != nil {
		return shown, err
	}
	if opens, err := shown.Compiled.OpensAt(now); err == nil && opens.After(now) {
		shown.ClosedUntil = opens.UTC()
	}
	shown.Document = shown.Compiled.Source
	return shown, nil
}

func (s *Service) calendarUsers(ctx context.Context, name string) ([]string, error) {
	items, err := s.store.Range(ctx, store.Range{Partition: ledger.CalendarPartition(name), Prefix: ledger.UserPrefix, Limit: MaxCount})
	var users []string
	for i := 0; err == nil && i < len(items); i++ {
		// An apply that failed may have left its registration.
		var d *definition
		if d, err = s.lookUp(ctx, items[i].Sort[len(ledger.UserPrefix):]); err == nil && d.Exists() && slices.Contains(d.current.Uses.Calendars, name) {
			users = append(users, d.name)
		}
	}
	return users, err
}

// Calendars lists calendars by name.
func (s *Service) Calendars(ctx context.Context, after string, limit int) (List[Calendar], error) {
	list := List[Calendar]{Items: []Calendar{}}
	items, next, err := s.names(ctx, ledger.Calendars, after, limit)
	for i := 0; err == nil && i < len(items); i++ {
		var head *ledger.CalendarHead
		if head, err = ledger.Decode[ledger.CalendarHead](items[i]); err == nil {
			list.Items = append(list.Items, showCalendar(items[i].Sort, head))
		}
	}
	list.Next = next
	return list, err
}

// AppliedCalendar is what storing a calendar did, or would do.
type AppliedCalendar struct {
	Name string `json:"name"`
	// Result is created, updated or unchanged.
	Result string `json:"result"`
	// Diff is left out where the documents are too long for one to be read.
	Diff string `json:"diff,omitempty"`
}

// ApplyCalendar stores a calendar. Waiting runs meet it at once, and held ones when their time comes.
func (s *Service) ApplyCalendar(ctx context.Context, c *calendar.Calendar, dryRun bool) (AppliedCalendar, error) {
	applied := AppliedCalendar{Name: c.Name}
	if err := c.Check(s.now()); err != nil {
		return applied, document.Problems{{Line: 1, Column: 1, Message: err.Error()}}
	}
	err := s.update(ctx, func(b *batch) error {
		old, version, err := ledger.Get[ledger.Version](ctx, s.store, calendarDocument(c.Name))
		switch applied.Result = "updated"; {
		case err != nil:
			return err
		case version == store.Absent:
			applied.Result = "created"
		case old.Source == c.Source:
			applied.Result = "unchanged"
			return nil
		case max(len(old.Source), len(c.Source)) <= workflow.MaxDocumentSize:
			applied.Diff = udiff.Unified("stored", "new", old.Source, c.Source)
		}
		if now := s.now(); !dryRun {
			b.add(ledger.Put(calendarDocument(c.Name), &ledger.Version{Source: c.Source, At: now, By: actor(ctx)}).If(version),
				ledger.Put(ledger.CalendarKey(c.Name), &ledger.CalendarHead{Description: c.Description, Timezone: c.Zone.String(), UpdatedAt: now}))
			s.audit(ctx, b, "calendar.apply", c.Name, "")
		}
		return nil
	})
	if err == nil && !dryRun && applied.Result == "updated" {
		err = s.wakeWaiters(ctx, c.Name)
	}
	return applied, err
}

// wakeWaiters takes a commit for each workflow, since any number may share a calendar.
func (s *Service) wakeWaiters(ctx context.Context, calendar string) error {
	users, err := s.calendarUsers(ctx, calendar)
	for i := 0; err == nil && i < len(users); i++ {
		err = s.update(ctx, func(b *batch) error {
			d, err := s.lookUp(ctx, users[i])
			if err == nil && d.Exists() && d.current.WaitsOn(calendar) {
				s.addWakeJobs(b, users[i], engine.Waiting, engine.Suspended)
			}
			return err
		})
	}
	return err
}

// DeleteCalendar removes a calendar that no workflow uses.
func (s *Service) DeleteCalendar(ctx context.Context, name string) error {
	return s.update(ctx, func(b *batch) error {
		_, version, err := s.calendarHead(ctx, name)
		if err != nil {
			return err
		}
		users, err := s.calendarUsers(ctx, name)
		if err == nil && len(users) > 0 {
			err = errorf(ErrRefused, "calendar %s is in use, by %s", name, strings.Join(users[:min(len(users), 10)], ", "))
		}
		b.add(store.Delete(ledger.CalendarKey(name)).If(version), store.Delete(calendarDocument(name)))
		b.removal = true
		s.audit(ctx, b, "calendar.delete", name, "")
		return err
	})
}
