package api

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"bide/internal/apitypes"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

// anyPath is the pattern of what matches no route.
const anyPath = "/"

// router holds the routes under /api, and their OpenAPI document. Its requests are already authenticated.
type router struct {
	mux  *http.ServeMux
	huma huma.API
	log  *slog.Logger
}

func newRouter(log *slog.Logger) *router {
	mux := http.NewServeMux()
	routes := &router{mux: mux, huma: humago.New(mux, humaConfig()), log: log}
	mux.HandleFunc(anyPath, routes.noRoute)
	return routes
}

// route is one operation. Its pattern is a method and a path.
type route struct {
	role                 apitypes.Role
	pattern, id, summary string
}

// answer is an output that has only a body.
type answer[T any] struct{ Body T }

func answerWith[T any](body T, err error) (*answer[T], error) { return &answer[T]{body}, err }

// nothing is an input without parameters, or an output without a body.
type nothing struct{}

// handle registers a route. Statuses lists those of success, the usual one first, unless that is only 200 or 204.
func handle[I, O any](routes *router, rt route, handler func(context.Context, *I) (*O, error), statuses ...int) {
	method, path, _ := strings.Cut(rt.pattern, " ")
	op := huma.Operation{
		OperationID: rt.id, Method: method, Path: path, Summary: rt.summary,
		Description: "Needs at least the role " + string(rt.role) + ".",
		Tags:        []string{strings.Split(path, "/")[2]},
		Middlewares: huma.Middlewares{routes.admit(rt)},
	}
	if query, ok := any(new(I)).(describedQuery); ok {
		op.Parameters = query.parameters()
	}
	honourIdempotencyKey(&op)
	if len(statuses) > 0 {
		op.DefaultStatus = statuses[0]
	}
	huma.Register(routes.huma, op, func(ctx context.Context, input *I) (*O, error) {
		output, err := handler(ctx, input)
		if err != nil {
			return nil, problem.From(ctx, routes.log, rt.pattern, err)
		}
		return output, nil
	})
	routes.describe(method, path, new(I), statuses)
}

// admit checks the role and the query's names, before huma reads anything.
func (routes *router) admit(rt route) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		err := inbound.Authorize(tokenOf(r.Context()), rt.role)
		if err == nil {
			err = checkQuery(r, ctx.Operation())
		}
		if err != nil {
			problem.From(r.Context(), routes.log, rt.pattern, err).Write(w)
			return
		}
		next(ctx)
	}
}

// noRoute is the mux's 404 and 405, as problem documents.
func (routes *router) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		if _, pattern := routes.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != anyPath {
			allowed = append(allowed, method)
		}
	}
	if allowed != nil {
		problem.WrongMethod(w, r, allowed...)
		return
	}
	problem.New(http.StatusNotFound, "the API has no such route; /api/openapi.json lists them all").Write(w)
}
