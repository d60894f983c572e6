// Package browsertest drives Chromium through the console.
package browsertest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

// Server is the local runtime with its data in memory, on a loopback port until the test ends.
type Server struct {
	// URL is the installation's base URL.
	URL        string
	Service    *service.Service
	AdminToken string

	t *testing.T
}

// Start starts a server.
func Start(t *testing.T) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	s := &Server{URL: local.URL(listener), AdminToken: rand.Text(), t: t}
	runtime, err := local.Open(local.Config{Settings: local.Settings{PublicURL: s.URL}, Log: log})
	must(t, err)
	s.Service = runtime.Service
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() {
		served <- runtime.Serve(ctx, listener, api.New(s.Service, api.Config{AdminToken: s.AdminToken, Log: log}))
	}()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
		must(t, runtime.Close())
	})
	return s
}

// Apply stores a workflow's document.
func (s *Server) Apply(source string) {
	s.t.Helper()
	w, _, err := workflow.Parse("test.yaml", []byte(source))
	must(s.t, err)
	_, err = s.Service.Workflows.Apply(s.t.Context(), w, apitypes.ApplyOptions{})
	must(s.t, err)
}

// SignIn returns a browser that is signed in with a new token, named "test-" and the role.
func (s *Server) SignIn(role apitypes.Role) *Browser {
	s.t.Helper()
	token, err := s.Service.Tokens.Create(s.t.Context(), "test-"+string(role), role)
	must(s.t, err)
	b := Open(s.t, s.URL)
	b.SignIn(token.Secret)
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
