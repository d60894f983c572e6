// Package api is Bide's HTTP interface. One handler serves both runtimes.
package api

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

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

type server struct {
	service *service.Service
	log     *slog.Logger
	auth    access.Authenticator
	backup  func(context.Context, io.Writer) error
	hooks   hooks.Handler
	console http.Handler
	// mux holds the routes under /api, which huma registers.
	mux  *http.ServeMux
	huma huma.API
}

// New returns the handler of /healthz, /api, /hooks, /callbacks and /console.
func New(svc *service.Service, config Config) http.Handler {
	adminToken := strings.TrimSpace(config.AdminToken)
	s := &server{service: svc, log: cmp.Or(config.Log, slog.Default()), auth: svc.Tokens.Authenticator(adminToken), mux: http.NewServeMux()}
	s.backup = config.Backup
	s.hooks = hooks.Handler{Service: svc, Log: s.log}
	s.console = console.New(svc, adminToken, s.log)
	s.huma = humago.New(s.mux, humaConfig())
	s.mux.HandleFunc(anyPath, s.noRoute)
	s.workflowRoutes()
	s.settingsRoutes()
	s.calendarRoutes()
	s.runRoutes()
	s.bulkRoutes()
	s.recordRoutes()
	s.busRoute()
	s.secretRoutes()
	s.accessRoutes()
	s.backupRoute()
	s.openAPIRoute()
	return s
}

// ServeHTTP leaves the path as it came, which a ServeMux would not: a record's id may hold "//".
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch root, _, _ := strings.Cut(strings.TrimLeft(r.URL.Path, "/"), "/"); root {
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
	s.mux.ServeHTTP(w, r)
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
