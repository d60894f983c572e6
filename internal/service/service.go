// Package service holds Bide's use cases, written once above the store, the
// waker, the clock and the task executor. The local binary, the Lambdas and the simulator all call it.
package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/base/budget"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/metrics"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// Tasks makes the attempts of tasks.
type Tasks interface {
	Perform(ctx context.Context, call workflow.Call) engine.Outcome
}

// Config is what a Service is built on.
type Config struct {
	Store store.Store
	Waker wake.Waker
	// Tasks and Notifier are needed only where Advance is called.
	Tasks    Tasks
	Notifier Notifier
	// Vault keeps secrets. Nil keeps them in the store.
	Vault Vault
	// Secrets and Vars come from the environment, and cannot be changed through the service.
	Secrets, Vars map[string]string

	// SendsMail says that the installation has a way to send mail, so that applying a workflow can warn if not.
	SendsMail bool
	// PublicURL is where callers reach this installation. Empty leaves that to WithBaseURL.
	PublicURL string
	// Exclusive says that no other process uses the store, so that a lease found there is void.
	Exclusive bool
	// ExpireItems leaves the end of retention to the store's own expiry, where deleting costs as much as writing.
	ExpireItems bool
	// Lease is how long a run stays with a worker that has gone silent. Zero means a minute.
	Lease time.Duration

	// Budget is the memory and the connections that Advance may use. Nil sets no limit.
	Budget *budget.Budget

	// IndexLag is how far the store's indexes are taken to be behind.
	IndexLag time.Duration
	// BulkWidth is how many runs a bulk job acts on at once. Zero means one, in order, so that a simulation repeats.
	BulkWidth int

	// TickGrace is how late a schedule's wake can be without that counting as downtime, after which only the latest tick runs.
	TickGrace time.Duration

	// Now is the clock, and Entropy the source of ids, tokens and jitter. Nil means the real ones.
	Now     func() time.Time
	Entropy io.Reader
	// Observe, unless nil, is told of each line of a run's history once it is stored.
	Observe func(run string, record engine.Line)
	// Metrics, unless nil, is told of ended runs, retries, and late and lost wakes.
	Metrics metrics.Observer
	// Log is where trouble goes that no caller could be told of. Nil discards it.
	Log *slog.Logger
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	store  store.Store
	log    *slog.Logger
	chance *chance

	versions  *budget.Cache[versionKey, *workflow.Workflow]
	calendars *lru.Cache[calendarKey, *calendar.Calendar]
	large     *largeValues
	// admitted has the small triggers of runs that are on their way to a worker of this process.
	admitted          *lru.Cache[string, *openTrigger]
	compilingCalendar sync.Mutex
	installation      atomic.Pointer[installation]
	// working holds the partitions that a goroutine of this process is advancing, and awaited the runs whose callers wait.
	working, awaited signals
	turns            turns
	trials           trials
	draining         atomic.Bool
}

// New returns a service.
func New(config Config) *Service {
	config.Lease = cmp.Or(config.Lease, time.Minute)
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	if config.Now == nil {
		config.Now = time.Now
	}
	if config.Entropy == nil {
		config.Entropy = rand.Reader
	}
	if config.Metrics == nil {
		config.Metrics = metrics.Discard{}
	}
	if config.Vault == nil {
		config.Vault = storedVault{config.Store}
	}
	caches := defaultCaches
	if config.Budget != nil {
		caches = config.Budget.Caches
	}
	return &Service{
		config:    config,
		store:     config.Store,
		log:       cmp.Or(config.Log, slog.New(slog.DiscardHandler)),
		chance:    newChance(config.Entropy),
		admitted:  newCache[string, *openTrigger](256),
		versions:  budget.NewCache[versionKey](caches/3, compiledBytes),
		calendars: newCache[calendarKey, *calendar.Calendar](64),
		large:     newLargeValues(caches * 2 / 3),
		turns:     turns{queues: map[engine.Subject]*turnQueue{}},
	}
}

// defaultCaches is the bytes of the caches of a service that has no budget.
const defaultCaches = 192 << 20

// compiledBytes estimates the memory of a compiled workflow.
func compiledBytes(w *workflow.Workflow) int { return 4<<10 + 20*len(w.Source) }

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // fails only for a size below 1
	return cache
}

// Drain makes workers finish their attempts in flight, start no others, and leave their runs due.
func (s *Service) Drain() { s.draining.Store(true) }

func (s *Service) now() time.Time { return s.config.Now().UTC() }

type baseURLKey struct{}

// WithBaseURL says where the request in ctx reached Bide, for an installation without a PublicURL.
func WithBaseURL(ctx context.Context, url string) context.Context {
	return context.WithValue(ctx, baseURLKey{}, url)
}

// BaseURL is where callers reach this installation.
func (s *Service) BaseURL(ctx context.Context) string {
	fromRequest, _ := ctx.Value(baseURLKey{}).(string)
	return cmp.Or(s.config.PublicURL, fromRequest)
}

// Now is the time by the service's clock.
func (s *Service) Now() time.Time { return s.now() }
