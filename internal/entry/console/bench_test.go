//go:build unix

package console_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/oklog/ulid/v2"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/console"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	localwake "bide/internal/seam/wake/local"
	"bide/internal/service"
	"bide/internal/service/caller"
)

var (
	storedRuns      = flag.Int("runs", 1_000_000, "how many runs the benchmark stores")
	storedWorkflows = flag.Int("workflows", 1000, "how many workflows the benchmark stores")
	benchFolder     = flag.String("data", "", "a folder in which the benchmark keeps its store, and finds it the next time")
)

const benchWorkflow = `
name: %s
description: Charge the card, then confirm the order.
trigger: {webhook: {}}
steps:
  - {id: price, set: {order: "${{ trigger.body.id }}"}}
  - {id: check, if: trigger.body.outcome == "failed", end: {status: failed, reason: The card was declined}}
  - {id: pause, if: trigger.body.outcome == "waiting", wait: {for: 20d}}
  - {id: confirm, set: {done: true}}
settings:
  delayed_start: {name: Office hours, calendar: office}
`

func benchName(i int) string { return fmt.Sprintf("flow-%04d", i) }

// benchStore returns a service on a store on disk, in which nothing moves any more.
func benchStore(b *testing.B) (svc *service.Service) {
	ctx, log := caller.WithName(b.Context(), "bench"), slog.New(slog.DiscardHandler)
	db := must(pebble.Open(pebble.Config{Dir: cmp.Or(*benchFolder, b.TempDir()), Log: log}))
	b.Cleanup(func() { must(db, db.Close()) })
	waker := localwake.New(localwake.Config{Store: db, Workers: 4, Log: log, Advance: func(ctx context.Context, w wake.Wake) error { return svc.Advance(ctx, w) }})
	svc = service.New(service.Config{Store: db, Waker: waker, Exclusive: true})
	if len(must(svc.Directory.Workflows(ctx, "", 1)).Items) > 0 {
		return svc
	}
	for i := range *storedWorkflows {
		w, _, err := workflow.Parse("", fmt.Appendf(nil, benchWorkflow, benchName(i)))
		must(svc.Workflows.Apply(ctx, must(w, err), apitypes.ApplyOptions{}))
		must(svc.Records.Patch(ctx, workflow.RecordKey{Type: "contact", ID: fmt.Sprint(i)}, map[string]any{"registered": true}))
	}

	working, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		waker.Run(working)
		close(stopped)
	}()
	models := map[engine.Status][]store.Item{}
	for _, status := range []engine.Status{engine.Succeeded, engine.Waiting, engine.Failed} {
		id := must(svc.Manual.Start(ctx, benchName(0), map[string]any{"id": 7, "outcome": string(status)}, "")).Run
		awaitStatus(b, svc, id, status)
		models[status] = must(db.Range(ctx, store.Range{Partition: ledger.RunKey(id).Partition, Limit: 100}))
	}
	stop()
	<-stopped
	copyRuns(ctx, db, models)
	return svc
}

// copyRuns stores copies of whole runs, spread over the workflows and 80 days. A tenth each have failed, are held, wait and are suspended.
func copyRuns(ctx context.Context, db store.Store, models map[engine.Status][]store.Item) {
	const span, writesAtOnce = 80 * 24 * time.Hour, 10_000
	seed := rand.NewChaCha8([32]byte{})
	chance, first := rand.New(seed), time.Now().Add(-span)
	statuses := append(slices.Repeat([]engine.Status{engine.Succeeded}, 6), engine.Failed, engine.Held, engine.Waiting, engine.Suspended)
	var writes []store.Write
	for i := range *storedRuns {
		at, status := first.Add(span/time.Duration(*storedRuns)*time.Duration(i)), statuses[chance.IntN(len(statuses))]
		id, model := ulid.MustNew(ulid.Timestamp(at), seed).String(), models[status]
		if status.Parked() {
			model = models[engine.Waiting]
		}
		for _, item := range model {
			if item.Key = ledger.InRun(id, item.Sort); item.Sort == ledger.Head {
				run := must(ledger.DecodeRun(item))
				run.Workflow, run.Status, run.TriggeredAt = benchName(chance.IntN(*storedWorkflows)), status, at
				if item = run.Write().Item; status == engine.Held {
					writes = append(writes, ledger.Put(ledger.HeldKey(run.Workflow, id), &ledger.Nothing{}).WrittenAhead())
				}
			}
			writes = append(writes, store.Put(item).WrittenAhead())
		}
		if len(writes) >= writesAtOnce || i == *storedRuns-1 {
			must(db.Commit(ctx, writes...))
			writes = nil
		}
	}
}

// processorTime is what the process has used, which other work on the machine inflates far less than the clock.
func processorTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPages asks for another workflow each time where a page is of one, so that it measures more than a warm cache.
func BenchmarkPages(b *testing.B) {
	svc := benchStore(b)
	failed := must(svc.History.Runs(b.Context(), apitypes.RunFilter{Statuses: []engine.Status{engine.Failed}}, "", 1)).Items[0].ID
	v := &visitor{t: b, handler: console.New(svc, adminToken, slog.Default())}
	v.signIn(adminToken)
	v.post("/new-calendar", "document", "calendar: office\nopen: {mon-fri: 09:00-17:00}\nholidays: [DE]")
	for _, page := range [][2]string{
		{"workflows", "/workflows?after=NAME"}, {"workflows-search", "/workflows?name=99"},
		{"canvas", "/workflows/NAME"}, {"versions", "/workflows/NAME/versions"},
		{"settings", "/workflows/NAME/settings"}, {"held-question", "/workflows/NAME/held/disable"},
		{"workflow-runs", "/workflows/NAME/runs"}, {"workflow-runs-no-match", "/workflows/NAME/runs?error=nothing"},
		{"runs", "/runs"}, {"runs-failed", "/runs?status=failed"}, {"runs-running", "/runs?status=running"},
		{"runs-no-match", "/runs?error=nothing"}, {"runs-at-step", "/runs?status=waiting&step=nothing"},
		{"run", "/runs/" + failed}, {"bulk", v.post("/bulk", "action", "resume", "zone", "UTC").next()},
		{"calendars", "/calendars"}, {"calendar", "/calendars/office"}, {"records", "/records"}, {"record", "/record?key=contact/0"},
		{"secrets", "/secrets"}, {"vars", "/vars"}, {"tokens", "/tokens"}, {"audit", "/audit"},
	} {
		b.Run(page[0], func(b *testing.B) {
			v.t = b
			slowest, before := time.Duration(0), processorTime()
			for i := 0; b.Loop(); i++ {
				start := time.Now()
				a := v.get(strings.Replace(page[1], "NAME", benchName(i*37%*storedWorkflows), 1))
				if slowest = max(slowest, time.Since(start)); a.Code != http.StatusOK {
					a.is(http.StatusOK)
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
			b.ReportMetric((processorTime()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
