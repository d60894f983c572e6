package service

import (
	"cmp"
	"crypto/rand"
	"io"
	"log/slog"
	"strings"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/notify"
	"bide/internal/service/worker"
)

// defaultCacheBytes is the size of the caches of a service that has no budget.
const defaultCacheBytes = 192 << 20

// Config is what a Service is built on.
type Config struct {
	Store store.Store
	Waker wake.Waker
	// Tasks and Notifier are needed only where Advance is called.
	Tasks    worker.Tasks
	Notifier notify.Notifier
	// Vault keeps secrets. Nil keeps them in the store.
	Vault catalog.Vault
	// Secrets and Vars come from the environment, and cannot be changed through the service.
	Secrets, Vars map[string]string

	// SendsMail says that the installation has a way to send mail, so that applying a workflow can warn if not.
	SendsMail bool
	// PublicURL is where callers reach this installation. Empty leaves that to caller.WithBaseURL.
	PublicURL string
	// Exclusive says that no other process uses the store, so that a lease which no worker of this one holds is void.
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
	Observe func(run string, line engine.Line)
	// Metrics, unless nil, is told of ended runs, retries, and late and lost wakes.
	Metrics metrics.Observer
	// Log is where trouble goes that no caller could be told of. Nil discards it.
	Log *slog.Logger
}

func (c Config) withDefaults() Config {
	c.Lease = cmp.Or(c.Lease, time.Minute)
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Entropy == nil {
		c.Entropy = rand.Reader
	}
	if c.Metrics == nil {
		c.Metrics = metrics.Discard{}
	}
	if c.Vault == nil {
		c.Vault = catalog.VaultIn(c.Store)
	}
	return c
}

func (c Config) cacheBytes() int {
	if c.Budget == nil {
		return defaultCacheBytes
	}
	return c.Budget.Caches
}
