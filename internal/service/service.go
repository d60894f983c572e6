// Package service wires Bide's use cases together, above the store, the waker, the clock and the task
// executor. The local binary, the Lambdas and the simulator all build one Service. The rules are in the packages below it.
package service

import (
	"context"
	"time"

	"bide/internal/ledger"
	"bide/internal/service/access"
	"bide/internal/service/admission"
	"bide/internal/service/archive"
	"bide/internal/service/bulk"
	"bide/internal/service/caller"
	"bide/internal/service/catalog"
	"bide/internal/service/control"
	"bide/internal/service/ids"
	"bide/internal/service/listeners"
	"bide/internal/service/notify"
	"bide/internal/service/query"
	"bide/internal/service/repeat"
	"bide/internal/service/search"
	"bide/internal/service/subject"
	"bide/internal/service/sweep"
	"bide/internal/service/trigger"
	"bide/internal/service/txn"
	"bide/internal/service/worker"
)

// Service has a part for each thing that callers deal with. It is safe for concurrent use.
type Service struct {
	// These start runs, or bring them news.
	Webhooks  trigger.Webhooks
	Answers   trigger.Answers
	Bus       trigger.Bus
	Manual    trigger.Manual
	Records   subject.Records
	Events    subject.Events
	Callbacks subject.Callbacks

	// These make the changes that operators ask for.
	Workflows control.Workflows
	Settings  control.Settings
	Calendars control.Calendars
	Secrets   control.Secrets
	Vars      control.Vars
	Runs      control.Runs
	Jobs      bulk.Jobs

	// These only read.
	History   *query.History
	Directory query.Directory

	Tokens access.Tokens
	Trail  access.Trail

	// These are for the runtimes.
	Workers *worker.Workers
	Sweeper sweep.Sweeper
	Links   bulk.Links

	config Config
	db     *txn.DB
	// handlers has, by the kind of a partition other than a run's, what handles the wakes of its items.
	handlers map[string]handler
	// working has the partitions on which a goroutine of this process works.
	working listeners.Set
}

// New returns a service.
func New(config Config) *Service {
	config = config.withDefaults()
	db := &txn.DB{
		Store:   config.Store,
		Waker:   config.Waker,
		Clock:   config.Now,
		IDs:     ids.NewSource(config.Entropy),
		Metrics: config.Metrics,
		Log:     config.Log,
	}
	s := &Service{config: config, db: db, handlers: map[string]handler{}}
	shared := s.newShared()
	triggers := s.wireTriggers(shared)
	s.wireWorkers(shared)
	s.wireControl(shared, triggers)
	return s
}

// shared has the parts that others are built on, and that no caller uses.
type shared struct {
	catalog  catalog.Catalog
	archives *archive.Archives
	admitter *admission.Admitter
	finder   *search.Finder
	repeats  repeat.Preparer
}

func (s *Service) newShared() shared {
	config, db := s.config, s.db
	workflows := catalog.NewWorkflows(db, config.cacheBytes()/3)
	c := catalog.Catalog{
		Workflows:    workflows,
		Calendars:    catalog.NewCalendars(db, workflows),
		Installation: &catalog.Installation{DB: db, Vault: config.Vault, FixedSecrets: config.Secrets, FixedVars: config.Vars},
	}
	archives := archive.New(db.Store, c.Calendars, config.cacheBytes()*2/3)
	return shared{
		catalog:  c,
		archives: archives,
		admitter: &admission.Admitter{DB: db, Catalog: c, ExpireItems: config.ExpireItems},
		finder:   &search.Finder{DB: db, Workflows: workflows, Lease: config.Lease},
		repeats:  repeat.Preparer{DB: db, Workflows: workflows, Archives: archives},
	}
}

func (s *Service) wireTriggers(shared shared) trigger.Kinds {
	parts := trigger.Parts{DB: s.db, Catalog: shared.catalog, Admitter: shared.admitter}
	s.Manual = trigger.Manual{Parts: parts}
	s.Webhooks = trigger.Webhooks{Parts: parts, PublicURL: s.config.PublicURL}
	s.Bus = trigger.Bus{Parts: parts}

	schedules := trigger.Schedules{Parts: parts, TickGrace: s.config.TickGrace}
	s.handlers[ledger.ScheduleKind] = schedules.Tick

	records := trigger.Records{Parts: parts}
	delivery := subject.Delivery{DB: s.db, Triggers: records}
	s.handlers[ledger.RecordKind] = delivery.Deliver
	s.handlers[ledger.EventKind] = delivery.Deliver

	return trigger.Kinds{s.Webhooks, s.Bus, schedules, records}
}

func (s *Service) wireWorkers(shared shared) {
	config, db := s.config, s.db
	s.Records = subject.Records{DB: db, Installation: shared.catalog.Installation}
	s.Events = subject.Events{DB: db}
	s.Callbacks = subject.Callbacks{DB: db, PublicURL: config.PublicURL}

	digests := notify.Digests{DB: db, Workflows: shared.catalog.Workflows}
	sender := notify.Sender{DB: db, Installation: shared.catalog.Installation, Notifier: config.Notifier, PublicURL: config.PublicURL}
	s.handlers[ledger.NoticeKind] = sender.Send
	s.handlers[ledger.DigestKind] = digests.Close
	s.handlers[ledger.MarkerKind] = digests.Reopen
	s.handlers[ledger.QueueKind] = admission.Dispatcher{DB: db}.Dispatch

	awaited := &listeners.Set{}
	s.Workers = worker.New(worker.Config{
		DB:        db,
		Catalog:   shared.catalog,
		Archives:  shared.archives,
		Admitter:  shared.admitter,
		Repeats:   shared.repeats,
		Digests:   digests,
		Records:   s.Records,
		Events:    s.Events,
		Callbacks: s.Callbacks,
		Tasks:     config.Tasks,
		Budget:    config.Budget,
		Lease:     config.Lease,
		Exclusive: config.Exclusive,
		Working:   &s.working,
		Awaited:   awaited,
		Observe:   config.Observe,
	})
	s.Answers = trigger.Answers{DB: db, Awaited: awaited, Draining: s.Workers.Draining}
	s.Sweeper = sweep.Sweeper{DB: db}
}

func (s *Service) wireControl(shared shared, triggers trigger.Kinds) {
	config, db := s.config, s.db
	s.History = query.NewHistory(db, shared.catalog, shared.finder)
	s.Directory = query.Directory{DB: db, Catalog: shared.catalog, Finder: shared.finder, Triggers: triggers}
	s.Tokens = access.Tokens{DB: db}
	s.Trail = access.Trail{DB: db}

	s.Workflows = control.Workflows{
		DB:        db,
		Catalog:   shared.catalog,
		Directory: s.Directory,
		Finder:    shared.finder,
		Triggers:  triggers,
		SendsMail: config.SendsMail,
		IndexLag:  config.IndexLag,
	}
	s.Settings = control.Settings{Workflows: s.Workflows}
	s.Calendars = control.Calendars{DB: db, Catalog: shared.catalog}
	s.Secrets = control.Secrets{Installation: shared.catalog.Installation}
	s.Vars = control.Vars{Installation: shared.catalog.Installation}

	s.Links = bulk.Links{DB: db, Finder: shared.finder}
	s.Runs = control.Runs{
		DB:        db,
		Workflows: shared.catalog.Workflows,
		Admitter:  shared.admitter,
		Workers:   s.Workers,
		Repeats:   shared.repeats,
		History:   s.History,
		Finder:    shared.finder,
		Links:     s.Links,
	}
	s.Jobs = bulk.Jobs{DB: db, Workflows: shared.catalog.Workflows, Finder: shared.finder, Links: s.Links, Actions: s.Runs, Width: config.BulkWidth}
	s.handlers[ledger.JobKind] = s.Jobs.Run
}

// Now is the time by the service's clock.
func (s *Service) Now() time.Time { return s.db.Now() }

// BaseURL is where callers reach this installation.
func (s *Service) BaseURL(ctx context.Context) string { return caller.BaseURL(ctx, s.config.PublicURL) }
