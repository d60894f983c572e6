//go:build linux && !aws

package e2e

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sys/unix"

	"bide/internal/entry/api"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/task"
	"bide/internal/seam/wake"
	localwake "bide/internal/seam/wake/local"
	"bide/internal/service"
)

// limit lowers one of the kernel's limits on the server's process.
func (s *server) limit(resource int, bytes uint64) {
	s.t.Helper()
	check(s.t, unix.Prlimit(s.process.Pid, resource, &unix.Rlimit{Cur: bytes, Max: bytes}, nil))
}

func TestWriteThatTheDiskRefusesIsNeverAcknowledged(t *testing.T) {
	t.Parallel()
	bide := own(t)
	c := connectTo(t, &bide.installation)
	w := c.apply("count", "\ntrigger: {webhook: {auth: none}}\nsteps: [{id: count, set: '${{ len(trigger.body) }}'}]")
	bide.limit(unix.RLIMIT_FSIZE, 200<<10)

	var runs []string
	delivery := post(w.WebhookURL, bodyOfSize(10<<10))
	for {
		delivery.idempotencyKey += "+"
		a, err := c.try(delivery)
		if err != nil || a.status == http.StatusServiceUnavailable {
			break
		}
		if runs = append(runs, a.is(http.StatusAccepted).runID()); len(runs) > 200 {
			t.Fatal("far more was acknowledged than a file may hold")
		}
	}
	bide.awaitExit()
	contains(t, "the server's log", bide.Logs(), "check the disk")

	bide.start()
	delivery.url = c.url + "/hooks/" + w.Name
	c.awaitRuns(w, "succeeded", append(runs, c.send(delivery).is(http.StatusAccepted).runID())...)
}

// smallDisk is a file system that can claim to be full. Filling a real one takes privileges.
type smallDisk struct {
	vfs.FS
	full atomic.Bool
}

func (d *smallDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	if d.full.Load() {
		return vfs.DiskUsage{}, nil
	}
	return vfs.DiskUsage{AvailBytes: 1 << 40}, nil
}

// serve runs Bide on the disk, in this process, until stop or the end of the test.
func (d *smallDisk) serve(t *testing.T, bide *installation) (stop func()) {
	log := slog.New(slog.DiscardHandler)
	data, err := pebble.Open(pebble.Config{Dir: "data", FS: d, Log: log})
	check(t, err)
	tasks, err := task.New(task.Config{})
	check(t, err)
	var svc *service.Service
	waker := localwake.New(localwake.Config{Store: data, Log: log, Advance: func(ctx context.Context, w wake.Wake) error { return svc.Advance(ctx, w) }})
	// With so short a lease, any time that the disk is full is a long one.
	svc = service.New(service.Config{Store: data, Waker: waker, Tasks: tasks, Exclusive: true, Lease: bide.timer / 4})
	front := httptest.NewServer(api.New(svc, api.Config{AdminToken: bide.token, Log: log}))
	bide.url = front.URL

	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { waker.Run(ctx) })
	return sync.OnceFunc(func() {
		front.Close()
		svc.Workers.Drain()
		cancel()
		working.Wait()
		check(t, data.Close())
	})
}

func TestFullDiskRefusesTriggersAndRunsGoOnWhenThereIsRoom(t *testing.T) {
	t.Parallel()
	for name, restart := range map[string]bool{"without a restart": false, "after a restart while full": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			disk, bide := &smallDisk{FS: vfs.NewMem()}, &installation{token: "admin-token", pace: localPace}
			stop := disk.serve(t, bide)
			t.Cleanup(func() { stop() })
			c := connectTo(t, bide)
			w := c.apply("order", `
trigger: {webhook: {auth: none}}
steps:
  - {id: charge, http: {url: $RECEIVER/charge}}
  - {id: ship, http: {url: $RECEIVER/ship}}
`)
			release := c.stall("/charge")
			runs := []string{c.trigger(w, `{}`)}
			c.awaitCalls("/charge", 1)

			disk.full.Store(true)
			// The store looks at the disk only now and then.
			c.poll(t, "the store to notice", func() bool {
				return c.api(http.MethodPost, "/events", `{"name": "ping"}`).status == http.StatusServiceUnavailable
			})
			release()
			for end := time.Now().Add(c.timer); time.Now().Before(end); time.Sleep(c.slowestPoll) {
				refusal := c.send(post(w.WebhookURL, `{}`))
				refusal.isProblem(http.StatusServiceUnavailable, "disk")
				equal(t, "Retry-After", refusal.header.Get("Retry-After"), "5")
			}
			charges := 1
			if restart {
				stop()
				stop, charges = disk.serve(t, bide), 2
			}
			equal(t, "the run, which can still be read,", c.run(runs[0]).Status, "running")
			c.called("/charge")

			disk.full.Store(false)
			c.await(runs[0], "succeeded")
			equal(t, "the charges", len(c.calls("/charge")), charges)
			sameKey(t, c.calls("/charge"))
			c.awaitRuns(w, "succeeded", append(runs, c.send(post(c.url+"/hooks/"+w.Name, `{}`)).runID())...)
		})
	}
}

func TestFullDiskStillTakesDeletesAndEndsRetention(t *testing.T) {
	t.Parallel()
	disk, bide := &smallDisk{FS: vfs.NewMem()}, &installation{token: "admin-token", pace: localPace}
	stop := disk.serve(t, bide)
	t.Cleanup(func() { stop() })
	c := connectTo(t, bide)
	c.api(http.MethodPut, "/secrets/KEY", `{"value": "s3cret"}`).ok()
	c.api(http.MethodPut, "/vars/HOST", `{"value": "x.test"}`).ok()
	c.api(http.MethodPatch, "/records/contact/1", `{"name": "Ada"}`).ok()
	c.api(http.MethodPost, "/tokens", `{"name": "ci", "role": "viewer"}`).ok()
	c.api(http.MethodPut, "/calendars/office", `{"calendar": "office"}`).ok()
	w := c.apply("brief", "\ntrigger: {webhook: {auth: none}}\nsteps: [{id: a, set: 1}]\nsettings: {retention: 2s}")
	run := c.trigger(w, `{}`)
	c.await(run, "succeeded")

	disk.full.Store(true)
	c.poll(t, "the store to notice", func() bool {
		return c.api(http.MethodPost, "/events", `{"name": "ping"}`).status == http.StatusServiceUnavailable
	})
	for _, path := range []string{"/secrets/KEY", "/vars/HOST", "/records/contact/1", "/tokens/ci", "/calendars/office", "/workflows/" + w.Name} {
		c.api(http.MethodDelete, path, "").is(http.StatusNoContent)
	}
	contains(t, "the audit trail", string(c.get("/audit").ok().body), "record.delete")
	// A start finds the end of retention at once, and not at the next minute's scan.
	stop()
	stop = disk.serve(t, bide)
	c.poll(t, "the run to be erased", func() bool { return c.get("/runs/"+run).status == http.StatusNotFound })
	c.api(http.MethodPut, "/vars/HOST", `{"value": "x.test"}`).is(http.StatusServiceUnavailable)
}
