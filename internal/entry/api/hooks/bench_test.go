package hooks_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/hooks"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// idle leaves runs queued, so that only their admission is measured.
type idle struct{}

func (idle) Arm(context.Context, wake.Wake) error    { return nil }
func (idle) Disarm(context.Context, wake.Wake) error { return nil }

// status keeps nothing of an answer but its status.
type status struct {
	header http.Header
	code   int
}

func (s *status) Header() http.Header            { return s.header }
func (s *status) WriteHeader(code int)           { s.code = code }
func (s *status) Write(body []byte) (int, error) { return len(body), nil }

// BenchmarkWebhook admits a small order into a store in memory.
func BenchmarkWebhook(b *testing.B) {
	db, err := pebble.OpenInMemory()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	svc := service.New(service.Config{Store: db, Waker: idle{}})
	w, _, err := workflow.Parse("", []byte("name: order\ntrigger: {webhook: {}}\nsteps: [{id: a, set: {n: 1}}]"))
	if err != nil {
		b.Fatal(err)
	}
	applied, err := svc.Workflows.Apply(b.Context(), w, apitypes.ApplyOptions{})
	if err != nil {
		b.Fatal(err)
	}

	const order = `{"id": 820982911946154508, "email": "ada@example.com", "lines": [{"sku": "A-1", "price": 19.9}]}`
	body := strings.NewReader(order)
	request := httptest.NewRequest(http.MethodPost, applied.WebhookURL, io.NopCloser(body))
	request.Header.Set("Content-Type", "application/json")
	handler, answer := hooks.New(svc), &status{header: http.Header{}}
	b.ReportAllocs()
	for b.Loop() {
		body.Reset(order)
		if handler.ServeHTTP(answer, request); answer.code != http.StatusAccepted {
			b.Fatalf("the status is %d", answer.code)
		}
	}
}
