// Package local is the runtime of the bide command: the service on Pebble and
// an in-process waker, with its data on disk or in memory.
package local

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"bide/internal/base/budget"
	"bide/internal/core/engine"
	"bide/internal/seam/metrics/prom"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/task"
	"bide/internal/seam/wake"
	localwake "bide/internal/seam/wake/local"
	"bide/internal/service"
)

const (
	workers       = 1024
	purgeInterval = time.Minute
	// outsideHeap is the memory that Go does not count: the program itself, and the cache and tables that Pebble allocates in C.
	outsideHeap = 96 << 20
)

// Config is what a Runtime is built from.
type Config struct {
	Settings
	// Folder holds the data. Empty keeps it in memory, until Close.
	Folder Folder
	// Observe, unless nil, is told of each line of a run's history once it is stored.
	Observe func(run string, line engine.Line)
	// Log gets the trouble that no caller could be told of.
	Log *slog.Logger
}

// Runtime is one installation in one process.
type Runtime struct {
	Service *service.Service

	folder  Folder
	limits  budget.Limits
	budget  *budget.Budget
	store   *pebble.Store
	waker   *localwake.Waker
	metrics *prom.Metrics
	log     *slog.Logger
}

// Open returns a runtime whose service stores what it is given. No run moves before Work or Serve.
func Open(c Config) (*Runtime, error) {
	limits := budget.Enforce(outsideHeap)
	r := &Runtime{folder: c.Folder, log: c.Log, metrics: prom.New(), limits: limits, budget: budget.ForServer(limits)}
	tasks, err := task.New(task.Config{
		AllowHosts: c.AllowHosts, AllowedTargets: c.AllowedTargets, SMTPURL: c.SMTPURL, MailFrom: c.MailFrom, Emit: r.emit,
		MaxIdle: r.budget.Idle,
	})
	if err != nil {
		return nil, err
	}
	if c.Folder == "" {
		r.store, err = pebble.OpenInMemory()
	} else {
		r.store, err = c.Folder.open(c.Log)
	}
	if err != nil {
		return nil, err
	}
	r.waker = localwake.New(localwake.Config{
		Store: r.store, Workers: workers, Log: c.Log,
		Advance: func(ctx context.Context, w wake.Wake) error { return r.Service.Advance(ctx, w) },
		ShareOf: func(ctx context.Context, key store.Key) (wake.Share, error) { return r.Service.ShareOf(ctx, key) },
	})
	r.Service = service.New(service.Config{
		Store: r.store, Waker: r.waker, Tasks: tasks, Notifier: tasks, Exclusive: true, BulkWidth: 32, SendsMail: c.SendsMail(),
		Secrets: c.Secrets, Vars: c.Vars, PublicURL: c.PublicURL, Observe: c.Observe, Metrics: r.metrics, Log: c.Log,
		Budget: r.budget,
	})
	return r, nil
}

// emit stands in for EventBridge: an emit step that names no bus starts this installation's event triggers.
func (r *Runtime) emit(ctx context.Context, envelope map[string]any) error {
	_, err := r.Service.Bus.Send(ctx, envelope)
	return err
}

// Work does what is due until ctx ends. It returns once the attempts in flight have finished and are stored.
func (r *Runtime) Work(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { r.waker.Run(ctx) })
	running.Go(func() { r.purge(ctx) })
	<-ctx.Done()
	r.Service.Workers.Drain()
	running.Wait()
}

func (r *Runtime) purge(ctx context.Context) {
	ticks := time.Tick(purgeInterval)
	for {
		if err := r.Service.Links.Complete(ctx); err != nil && ctx.Err() == nil {
			r.log.Error("earlier runs could not be linked to their successors; trying again later", "error", err)
		}
		if _, err := r.store.Purge(ctx, time.Now()); err != nil && ctx.Err() == nil {
			r.log.Error("expired data could not be deleted; trying again later", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// DueBy says whether anything is to be done by that time.
func (r *Runtime) DueBy(ctx context.Context, t time.Time) (bool, error) {
	entries, err := r.store.Due(ctx, store.DueEntry{}, t, 1)
	return len(entries) > 0, err
}

// Close releases the data. Work and Serve must have returned.
func (r *Runtime) Close() error { return r.store.Close() }
