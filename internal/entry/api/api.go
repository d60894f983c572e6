// Package api is Bide's HTTP interface. One handler serves both runtimes.
package api

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/entry/api/hooks"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console"
	"bide/internal/service"
	"bide/internal/service/access"
	"bide/internal/service/caller"
)

// Config sets up the handler.
type Config struct {
	// AdminToken is an admin's token that needs no store. An empty one matches nothing.
	AdminToken string
	// Log gets the errors that callers are not told of. Nil means slog's default.
	Log *slog.Logger
	// Backup writes a gzipped copy of all data. It is nil on AWS.
	Backup func(context.Context, io.Writer) error
}

// server hands each request to the part that serves its path, and authenticates those for the API.
type server struct {
	service *service.Service
	log     *slog.Logger
	auth    access.Authenticator
	hooks   http.Handler
	console http.Handler
	api     http.Handler
}

// New returns the handler of /healthz, /api, /hooks, /callbacks and /console.
func New(svc *service.Service, config Config) http.Handler {
	adminToken := strings.TrimSpace(config.AdminToken)
	log := cmp.Or(config.Log, slog.Default())

	r := newRouter(log)
	workflowRoutes{workflows: svc.Workflows, directory: svc.Directory}.register(r)
	settingsRoutes{settings: svc.Settings, directory: svc.Directory}.register(r)
	calendarRoutes{calendars: svc.Calendars, directory: svc.Directory}.register(r)
	runRoutes{manual: svc.Manual, runs: svc.Runs, history: svc.History}.register(r)
	bulkRoutes{jobs: svc.Jobs}.register(r)
	recordRoutes{records: svc.Records, events: svc.Events}.register(r)
	busRoutes{bus: svc.Bus}.register(r)
	secretRoutes{secrets: svc.Secrets, vars: svc.Vars}.register(r)
	accessRoutes{tokens: svc.Tokens, trail: svc.Trail}.register(r)
	backupRoutes{write: config.Backup, trail: svc.Trail, log: log}.register(r)
	r.serveOpenAPI(svc.BaseURL)

	return &server{
		service: svc,
		log:     log,
		auth:    svc.Tokens.Authenticator(adminToken),
		hooks:   hooks.Handler{Service: svc, Log: log},
		console: console.New(svc, adminToken, log),
		api:     r.mux,
	}
}

// ServeHTTP leaves the path as it came, which a ServeMux would not: a record's id may hold "//".
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	root, _, _ := strings.Cut(strings.TrimLeft(r.URL.Path, "/"), "/")
	switch root {
	case "hooks", "callbacks":
		s.hooks.ServeHTTP(w, r)
	case "api":
		s.serveAPI(w, r)
	case "", "console":
		s.console.ServeHTTP(w, r)
	case "healthz":
		s.health(w, r)
	default:
		problem.New(http.StatusNotFound, "there is nothing at this URL; the API is under /api, and webhooks are under /hooks").Write(w)
	}
}

func (s *server) serveAPI(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	ctx, err := s.authenticate(r)
	if err != nil {
		problem.From(r.Context(), s.log, "/api", err).Write(w)
		return
	}
	if s.service.BaseURL(ctx) == "" {
		ctx = caller.WithBaseURL(ctx, inbound.Origin(r))
	}
	r = r.WithContext(ctx)
	r.URL = withRecordIDEscaped(*r.URL)
	s.api.ServeHTTP(w, r)
}

// health says that Bide is ready if its store answers.
func (s *server) health(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		problem.WrongMethod(w, r, http.MethodGet, http.MethodHead)
		return
	}
	if _, err := s.service.Directory.Workflows(r.Context(), "", 1); err != nil {
		problem.From(r.Context(), s.log, "GET /healthz", err).Write(w)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, "{\"status\":\"ok\"}\n") // fails only if the caller has hung up
}

type tokenKey struct{}

// tokenOf is the token of the request in ctx.
func tokenOf(ctx context.Context) apitypes.Token {
	token, _ := ctx.Value(tokenKey{}).(apitypes.Token)
	return token
}

// authenticate returns the request's context with its caller in it.
func (s *server) authenticate(r *http.Request) (context.Context, error) {
	secret := inbound.Bearer(r)
	if secret == "" {
		return nil, problem.New(http.StatusUnauthorized, `the API needs a token; send it in the header "Authorization: Bearer TOKEN"`)
	}
	token, err := s.auth.Authenticate(r.Context(), secret)
	if err != nil {
		return nil, err
	}
	ctx := context.WithValue(r.Context(), tokenKey{}, token)
	return caller.WithName(ctx, token.Name), nil
}
