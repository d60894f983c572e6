package local_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

// BenchmarkChain is the workload of `make bench` in one process, for profiles. Its figures include the caller and the receiver.
func BenchmarkChain(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	finished := make(chan struct{}, 64)
	sink := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok":true,"id":1,"step":1}`)
		if r.URL.Path == "/step/5" {
			finished <- struct{}{}
		}
	}))
	defer sink.Close()
	runtime, err := local.Open(local.Config{
		Folder: local.Folder(b.TempDir()), Settings: local.Settings{Vars: map[string]string{"SINK": sink.URL}}, Log: slog.Default(),
	})
	must(err)
	ctx, stop := context.WithCancel(b.Context())
	var working sync.WaitGroup
	working.Go(func() { runtime.Work(ctx) })
	server := httptest.NewServer(api.New(runtime.Service, api.Config{}))
	defer server.Close()

	source, err := os.ReadFile("../../../../bench/chain.yaml")
	must(err)
	chain, _, err := workflow.Parse("chain.yaml", source)
	must(err)
	applied, err := runtime.Service.Apply(service.WithBaseURL(ctx, server.URL), chain, service.ApplyOptions{})
	must(err)
	client, body := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}, `{"id":1,"pad":"`+strings.Repeat("x", 1000)+`"}`

	b.ReportAllocs()
	b.SetParallelism(32)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			reply, err := client.Post(applied.WebhookURL, "application/json", strings.NewReader(body))
			if err != nil || reply.StatusCode != http.StatusAccepted {
				b.Error(reply, err)
				return
			}
			_, _ = io.Copy(io.Discard, reply.Body)
			_ = reply.Body.Close()
			<-finished
		}
	})
	b.StopTimer()
	stop()
	working.Wait()
	must(runtime.Close())
}
