package local_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/runtime/local"
	"bide/internal/service/caller"
)

// BenchmarkChain is the workload of `make bench` in one process, for profiles. Its figures include the caller and the receiver.
func BenchmarkChain(b *testing.B) { benchmarkChain(b, 64) }

// BenchmarkOneClient is the time of one such run, from its post to its last call.
func BenchmarkOneClient(b *testing.B) { benchmarkChain(b, 1) }

func benchmarkChain(b *testing.B, clients int) {
	finished := make(chan struct{}, clients)
	sink := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok":true,"id":1,"step":1}`)
		if r.URL.Path == "/step/5" {
			finished <- struct{}{}
		}
	}))
	b.Cleanup(sink.Close)
	webhook := serveChain(b, sink.URL)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	body := `{"id":1,"pad":"` + strings.Repeat("x", 1000) + `"}`

	b.ReportAllocs()
	b.ResetTimer()
	var started atomic.Int64
	var callers errgroup.Group
	for range clients {
		callers.Go(func() error {
			for started.Add(1) <= int64(b.N) {
				reply, err := client.Post(webhook, "application/json", strings.NewReader(body))
				if err != nil {
					return err
				}
				_, _ = io.Copy(io.Discard, reply.Body)
				_ = reply.Body.Close()
				if reply.StatusCode != http.StatusAccepted {
					return fmt.Errorf("the webhook answered %s", reply.Status)
				}
				<-finished
			}
			return nil
		})
	}
	if err := callers.Wait(); err != nil {
		b.Fatal(err)
	}
	b.StopTimer()
}

// serveChain serves bench/chain.yaml as `bide serve` does, and returns its webhook's URL.
func serveChain(b *testing.B, sink string) string {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	runtime, err := local.Open(local.Config{
		Folder: local.Folder(b.TempDir()), Settings: local.Settings{Vars: map[string]string{"SINK": sink}}, Log: slog.Default(),
	})
	must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	ctx, stop := context.WithCancel(b.Context())
	var serving errgroup.Group
	serving.Go(func() error { return runtime.Serve(ctx, listener, api.New(runtime.Service, api.Config{})) })
	b.Cleanup(func() {
		stop()
		must(serving.Wait())
		must(runtime.Close())
	})

	source, err := os.ReadFile("../../../../bench/chain.yaml")
	must(err)
	chain, _, err := workflow.Parse("chain.yaml", source)
	must(err)
	applied, err := runtime.Service.Workflows.Apply(caller.WithBaseURL(ctx, local.URL(listener)), chain, apitypes.ApplyOptions{})
	must(err)
	return applied.WebhookURL
}
