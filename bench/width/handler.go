//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"bide/bench/rig"
	"bide/internal/entry/api"
	"bide/internal/entry/runtime/aws/gateway"
	"bide/internal/entry/runtime/local"
)

// startHandler puts the API function's handler in front of a local runtime in this process.
func (s *session) startHandler(sink string) (stop func() error, err error) {
	runtime, err := local.Open(local.Config{
		Settings: local.Settings{Vars: map[string]string{"SINK": sink}}, Folder: local.Folder(filepath.Join(s.dir, "data")), Log: slog.Default(),
	})
	if err != nil {
		return nil, err
	}
	token := rand.Text()
	handler := lambda.NewHandler(gateway.New(api.New(runtime.Service, api.Config{AdminToken: token})))
	s.client = &rig.Client{URL: "https://bide.test", Token: token, Transport: invoker{handler}}
	s.usage = func() (rig.Usage, error) { return rig.UsageOf(os.Getpid()) }

	ctx, cancel := context.WithCancel(s.ctx)
	var working sync.WaitGroup
	working.Go(func() { runtime.Work(ctx) })
	return func() error {
		cancel()
		working.Wait()
		return runtime.Close()
	}, nil
}

// invoker makes each request an invocation, as an HTTP API does.
type invoker struct{ handler lambda.Handler }

func (i invoker) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RawPath: r.URL.Path, RawQueryString: r.URL.RawQuery, Body: string(body), Headers: map[string]string{"host": r.Host},
	}
	event.RequestContext.HTTP.Method = r.Method
	for name := range r.Header {
		event.Headers[name] = r.Header.Get(name)
	}
	payload, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	if payload, err = i.handler.Invoke(r.Context(), payload); err != nil {
		return nil, err
	}
	var answer gateway.Response
	if err := json.Unmarshal(payload, &answer); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: answer.StatusCode, Status: http.StatusText(answer.StatusCode), Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}
