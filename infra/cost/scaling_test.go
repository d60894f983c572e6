package main

import (
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/store/dynamo"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// What one partition of DynamoDB serves in a second.
const partitionWrites, partitionReads = 1000, 3000

// At a steady rate, each second sees as much as the whole lives of one second's runs.
func TestAThousandRunsASecondKeepEveryKeyUnderHalfOfItsLimits(t *testing.T) {
	const url = "https://shop.example.com"
	for name, test := range map[string]struct {
		document string
		paused   bool
	}{
		"chain":   {document: chain.document(url)},
		"sleeper": {document: sleeper.document(url)},
		"held":    {document: chain.document(url) + "settings: {delayed_start: {name: Cooling off, always: 2h}}"},
		"paused":  {document: chain.document(url), paused: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.play(test.document, test.paused, 1000)
			busiest := map[string]units{}
			for p, used := range r.table.used {
				if used.write >= partitionWrites/2 || used.read >= partitionReads/2 {
					t.Errorf("%+v takes %+v units a second", p, used)
				}
				kind := p.index
				if kind == "" {
					kind, _, _ = strings.Cut(p.key, "/")
				}
				busiest[kind] = units{max(busiest[kind].read, used.read), max(busiest[kind].write, used.write)}
			}
			t.Logf("the busiest key of each kind: %+v", busiest)
		})
	}
}

// rig runs the service in virtual time. moto is too slow for so many runs, so the data is in Pebble, and
// each read and commit is also put to the DynamoDB store, whose requests are billed and sent nowhere.
type rig struct {
	store.Store
	t        *testing.T
	billed   *dynamo.Store
	payloads payloads
	now      time.Time
	wakes    []wake.Wake

	mu    sync.Mutex
	table *table
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, payloads: newPayloads(), now: time.Now()}
	disk, err := pebble.OpenInMemory()
	r.must(err)
	t.Cleanup(func() { r.must(disk.Close()) })
	r.Store = disk
	r.table, err = newTable(templatePath)
	r.must(err)
	client := dynamodb.New(dynamodb.Options{Region: "us-east-1", BaseEndpoint: new("http://127.0.0.1"), Credentials: aws.AnonymousCredentials{}, HTTPClient: r})
	r.billed = dynamo.New(dynamo.Config{DynamoDB: client, Table: "table"})
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) play(document string, paused bool, runs int) {
	ctx := r.t.Context()
	s := service.New(service.Config{
		Store: r, Waker: r, Tasks: r, ExpireItems: true, Now: func() time.Time { return r.now }, Entropy: rand.NewChaCha8([32]byte{}),
	})
	w, _, err := workflow.Parse("workflow.yaml", []byte(document))
	r.must(err)
	_, err = s.Workflows.Apply(ctx, w, apitypes.ApplyOptions{})
	r.must(err)
	if paused {
		_, err = s.Workflows.Pause(ctx, w.Name)
		r.must(err)
	}
	var ids []string
	for range runs {
		hook, err := s.Webhooks.Find(ctx, w.Name)
		r.must(err)
		admitted, err := hook.Deliver(ctx, apitypes.Request{Body: r.order(), Header: r.payloads.webhookHeader()})
		r.must(err)
		ids = append(ids, admitted.Run)
	}
	if paused {
		_, err = s.Workflows.Unpause(ctx, w.Name, apitypes.RunNow)
		r.must(err)
	}
	for ; len(r.wakes) > 0; r.wakes = r.wakes[1:] {
		if r.wakes[0].At.After(r.now) {
			r.now = r.wakes[0].At
		}
		r.must(s.Advance(ctx, r.wakes[0]))
	}
	for _, id := range ids {
		if run, err := ledger.GetRun(ctx, r.Store, id); err != nil || run.Status != engine.Succeeded {
			r.t.Fatalf("got the run %+v, %v", run, err)
		}
	}
}

func (r *rig) order() any {
	order, _ := value.Load(r.payloads.order()) // A run fails without it.
	return order
}

func (r *rig) Perform(context.Context, workflow.Call) engine.Outcome {
	return engine.Outcome{Output: map[string]any{"status": http.StatusOK, "body": r.order()}}
}

func (r *rig) Arm(_ context.Context, w wake.Wake) error {
	r.wakes = append(r.wakes, w)
	return nil
}

func (r *rig) Disarm(context.Context, wake.Wake) error { return nil }

func (r *rig) Get(ctx context.Context, key store.Key) (store.Item, error) {
	_, _ = r.billed.Get(ctx, key) // It finds nothing.
	return r.Store.Get(ctx, key)
}

func (r *rig) Range(ctx context.Context, span store.Range) ([]store.Item, error) {
	_, err := r.billed.Range(ctx, span)
	r.must(err)
	return r.Store.Range(ctx, span)
}

func (r *rig) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	_, err := r.billed.Commit(ctx, writes...)
	r.must(err)
	return r.Store.Commit(ctx, writes...)
}

// Do is the DynamoDB store's HTTP client.
func (r *rig) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	_, operation, _ := strings.Cut(request.Header.Get("X-Amz-Target"), ".")
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.table.bill(operation, body, []byte("{}"), true); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}
