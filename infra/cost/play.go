package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/store/dynamo"
)

// runsPlayed is how many runs are averaged, after one that fills the functions' caches.
const runsPlayed = 5

// player plays workloads on a stack, one run at a time.
type player struct {
	*emulator.Stack
	meter    *meter
	store    store.Store
	payloads payloads
	// shop is the server that steps call.
	shop *httptest.Server
}

// play returns the usage of each workload on a stack with these parameters.
func play(ctx context.Context, templatePath string, parameters map[string]string, workloads ...workload) ([]usage, error) {
	table, err := newTable(templatePath)
	if err != nil {
		return nil, err
	}
	p := &player{meter: &meter{table: table, usage: usage{calls: map[string]int{}}}, payloads: newPayloads()}
	if p.Stack, err = emulator.StartStack(emulator.Options{Parameters: parameters, Observe: p.meter.observe, Log: p.meter}); err != nil {
		return nil, err
	}
	defer p.Close()
	p.shop = httptest.NewServer(http.HandlerFunc(p.serveStep))
	defer p.shop.Close()
	backing := p.Store()
	p.store = dynamo.New(dynamo.Config{DynamoDB: dynamodb.NewFromConfig(p.AWS), S3: s3.NewFromConfig(p.AWS), Table: backing.Table, Bucket: backing.Bucket})
	usages := make([]usage, len(workloads))
	for i, w := range workloads {
		if usages[i], err = p.measure(ctx, w); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", w.name, err, p.Logs())
		}
	}
	return usages, nil
}

func (p *player) serveStep(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || len(body) != payloadBytes {
		http.Error(w, "not a whole payload", http.StatusBadRequest)
		return
	}
	p.meter.with(func() {
		p.meter.usage.steps++
		maps.Copy(w.Header(), p.payloads.replyHeader())
		body = p.payloads.order()
	})
	_, _ = w.Write(body) // The run fails if this does.
}

func (p *player) measure(ctx context.Context, w workload) (u usage, err error) {
	header := http.Header{"Authorization": {"Bearer " + p.Token}, "Content-Type": {"application/yaml"}}
	applied, err := send(ctx, http.MethodPut, p.URL+"/api/workflows/"+w.name, header, []byte(w.document(p.shop.URL)))
	if err != nil {
		return u, err
	}
	for _, runs := range []int{1, runsPlayed} {
		for range runs {
			if err := p.run(ctx, w, applied.WebhookURL); err != nil {
				return u, err
			}
		}
		if u, err = p.meter.take(); err != nil {
			return u, err
		}
	}
	u.runs = runsPlayed
	return u, nil
}

func (p *player) run(ctx context.Context, w workload, webhook string) error {
	var header http.Header
	var body []byte
	p.meter.with(func() {
		header = p.payloads.webhookHeader()
		body = p.payloads.order()
	})
	admitted, err := send(ctx, http.MethodPost, webhook, header, body)
	if err != nil {
		return err
	}
	if w.sleeps {
		run, err := p.await(ctx, admitted.Run, engine.Waiting)
		if err == nil {
			err = p.passSleep(ctx, run)
		}
		if err != nil {
			return err
		}
	}
	_, err = p.await(ctx, admitted.Run, engine.Succeeded)
	p.meter.with(func() { p.meter.table.endRetention(ledger.RunKey(admitted.Run).Partition) })
	return err
}

// await returns a run once it has the status, and no function is at work.
func (p *player) await(ctx context.Context, id string, status engine.Status) (run *ledger.Run, err error) {
	err = poll(ctx, func() (idle bool, err error) {
		if run, err = ledger.GetRun(ctx, p.store, id); err != nil {
			return false, err
		}
		if run.Status != status && run.Status.Ended() {
			return false, fmt.Errorf("the run is %s: %s", run.Status, run.Reason)
		}
		p.meter.with(func() { idle = p.meter.running == 0 })
		return idle && run.Status == status, nil
	})
	return run, err
}

func poll(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := times.Sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}

type answer struct {
	Run        string
	WebhookURL string `json:"webhook_url"`
}

func send(ctx context.Context, method, url string, header http.Header, body []byte) (a answer, err error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return a, err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(response.Body) // The status says enough without it.
		return a, fmt.Errorf("%s got %s: %s", method, response.Status, text)
	}
	err = json.NewDecoder(response.Body).Decode(&a)
	return a, err
}
