package catalog

import (
	"context"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

const cachedCalendars = 64

// Calendars reads the users' calendars.
type Calendars struct {
	db        *txn.DB
	workflows *Workflows
	compiled  *lru.Cache[calendarKey, *calendar.Calendar]
	// compiling is held because a large calendar takes long to compile, and a burst of triggers would each do that.
	compiling sync.Mutex
}

type calendarKey struct {
	name    string
	version store.Version
}

// NewCalendars returns a reader with an empty cache.
func NewCalendars(db *txn.DB, workflows *Workflows) *Calendars {
	compiled, _ := lru.New[calendarKey, *calendar.Calendar](cachedCalendars) // fails only for a size below 1
	return &Calendars{db: db, workflows: workflows, compiled: compiled}
}

func noCalendar(name string) error {
	return refuse.Errorf(refuse.ErrNotFound, "there is no calendar %.80q", name)
}

// Head reads the head of a calendar that must be there.
func (cs *Calendars) Head(ctx context.Context, name string) (*ledger.CalendarHead, store.Version, error) {
	if !workflow.ValidName(name) {
		return nil, store.Absent, noCalendar(name)
	}
	head, version, err := ledger.Get[ledger.CalendarHead](ctx, cs.db.Store, ledger.CalendarKey(name))
	if err == nil && version == store.Absent {
		err = noCalendar(name)
	}
	return head, version, err
}

// Compiled returns a calendar as it is now.
func (cs *Calendars) Compiled(ctx context.Context, name string) (*calendar.Calendar, error) {
	_, version, err := cs.Head(ctx, name)
	if err != nil {
		return nil, err
	}
	if cached, found := cs.compiled.Get(calendarKey{name, version}); found {
		return cached, nil
	}
	cs.compiling.Lock()
	defer cs.compiling.Unlock()
	if cached, found := cs.compiled.Get(calendarKey{name, version}); found {
		return cached, nil
	}
	// Head and document are written in one commit, so they share a version.
	stored, version, err := ledger.Get[ledger.Version](ctx, cs.db.Store, ledger.CalendarDocumentKey(name))
	if err != nil {
		return nil, err
	}
	if version == store.Absent {
		return nil, noCalendar(name)
	}
	compiled, problems := calendar.Compile(document.Stored(name, stored.Source), nil)
	if problems.Err() != nil {
		return nil, &FlawedCalendarError{Flaw: flawOf("calendar "+name, problems), Source: stored.Source}
	}
	cs.compiled.Add(calendarKey{name, version}, compiled)
	return compiled, nil
}

// Users returns the workflows whose current versions use a calendar, up to apitypes.MaxCount.
func (cs *Calendars) Users(ctx context.Context, name string) ([]string, error) {
	registered, err := cs.db.Store.Range(ctx, store.Range{Partition: ledger.CalendarPartition(name), Prefix: ledger.UserPrefix, Limit: apitypes.MaxCount})
	if err != nil {
		return nil, err
	}
	var users []string
	for _, item := range registered {
		d, err := cs.workflows.LookUp(ctx, strings.TrimPrefix(item.Sort, ledger.UserPrefix))
		if err != nil {
			return nil, err
		}
		// An apply that failed may have left its registration.
		if d.Exists() && slices.Contains(d.Current.Uses.Calendars, name) {
			users = append(users, d.Name)
		}
	}
	return users, nil
}
