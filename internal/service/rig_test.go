package service_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// rig runs the service as on AWS, on synctest's clock: each wake is a new
// process with 15 minutes to live. A call takes as long as its URL's `takes` says.
type rig struct {
	*testing.T
	*service.Service
	disk   *pebble.Store
	config service.Config
	// storeDown fails every commit, and wakesLost drops every wake.
	storeDown, wakesLost atomic.Bool
	// beforeCommit, unless nil, can delay or fail each commit.
	beforeCommit atomic.Pointer[func([]store.Write) error]
	ctx          context.Context

	mu    sync.Mutex
	calls []call
	wakes int
}

type call struct {
	path, key  string
	start, end time.Time
	cutOff     bool
}

func withRig(t *testing.T, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		disk, err := pebble.OpenInMemory()
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(context.Background())
		r := &rig{T: t, disk: disk, ctx: ctx}
		r.config = service.Config{Store: rigStore{disk, r}, Waker: r, Tasks: r, ExpireItems: true, Secrets: map[string]string{"KEY": "s3cret-key"}}
		r.Service = service.New(r.config)
		defer func() {
			stop()
			synctest.Wait()
			r.must(disk.Close())
		}()
		test(r)
	})
}

type rigStore struct {
	store.Store
	rig *rig
}

func (s rigStore) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	if s.rig.storeDown.Load() {
		return 0, errors.New("the store is down")
	}
	if before := s.rig.beforeCommit.Load(); before != nil {
		if err := (*before)(writes); err != nil {
			return 0, err
		}
	}
	return s.Store.Commit(ctx, writes...)
}

func (r *rig) Arm(_ context.Context, w wake.Wake) error {
	if !r.wakesLost.Load() {
		go func() {
			select {
			case <-time.After(time.Until(w.At)):
				ctx, cancel := context.WithTimeout(r.ctx, 15*time.Minute)
				defer cancel()
				r.mu.Lock()
				r.wakes++
				r.mu.Unlock()
				_ = service.New(r.config).Advance(ctx, w) // what comes of an error is for the test to see
			case <-r.ctx.Done():
			}
		}()
	}
	return nil
}

func (r *rig) Disarm(context.Context, wake.Wake) error { return nil }

func (r *rig) Perform(ctx context.Context, c workflow.Call) engine.Outcome {
	request := c.(*workflow.HTTPCall)
	target, _ := url.Parse(request.URL)
	takes, _ := time.ParseDuration(target.Query().Get("takes"))
	made := call{path: target.Path, key: request.Header.Get("Idempotency-Key"), start: time.Now()}
	select {
	case <-time.After(takes):
	case <-ctx.Done():
		made.cutOff = true
	}
	made.end = time.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, made)
	if made.cutOff || target.Path == "/refuse" {
		return engine.Outcome{Failure: &engine.Failure{Code: "http_status", Message: "got 400", Status: 400, Body: string(request.Body)}}
	}
	echo, _ := value.Load(request.Body)
	return engine.Outcome{Output: map[string]any{"status": 200, "body": echo}}
}

func (r *rig) made() []call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls[:len(r.calls):len(r.calls)]
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) apply(source string) {
	r.Helper()
	w, _, err := workflow.Parse("test", []byte(source))
	r.must(err)
	_, err = r.Workflows.Apply(r.ctx, w, apitypes.ApplyOptions{})
	r.must(err)
}

func (r *rig) post(name string, body any) string {
	r.Helper()
	hook, err := r.Webhooks.Find(r.ctx, name)
	r.must(err)
	admitted, err := hook.Deliver(r.ctx, apitypes.Request{Body: body, Header: http.Header{}})
	r.must(err)
	return admitted.Run
}

func (r *rig) expect(id string, status engine.Status) apitypes.Run {
	r.Helper()
	run, err := r.History.Run(r.ctx, id)
	r.must(err)
	if run.Status != status {
		r.Fatalf("run is %s (%s), want %s", run.Status, run.Reason, status)
	}
	return run
}

func (r *rig) sweep() {
	r.Helper()
	_, err := r.Sweeper.Sweep(r.ctx, 2*time.Minute)
	r.must(err)
	r.pass(time.Second)
}

func (r *rig) items() (items []store.Item) {
	r.Helper()
	r.must(r.disk.Scan(r.ctx, func(item store.Item) error {
		items = append(items, item)
		return nil
	}))
	return items
}

const hooked = "name: w\ntrigger: {webhook: {}}\n"

func recordKey(text string) workflow.RecordKey {
	key, _ := workflow.ParseRecordKey(text)
	return key
}
