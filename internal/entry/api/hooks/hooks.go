// Package hooks serves webhooks and callbacks: the URLs that carry their own secret, and need no API token.
package hooks

import (
	"io"
	"log/slog"
	"net/http"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/payload"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/service"
)

// Handler serves /hooks and /callbacks.
type Handler struct {
	Service *service.Service
	// Log gets the errors that callers are not told of.
	Log *slog.Logger
}

// New returns a Handler that logs to slog's default.
func New(svc *service.Service) http.Handler { return Handler{Service: svc, Log: slog.Default()} }

// ServeHTTP routes by hand, since a ServeMux would redirect an untidy path, and senders do not follow redirects.
func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	root, rest, _ := strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	switch root {
	case "hooks":
		name, token, _ := strings.Cut(rest, "/")
		h.webhook(w, r, name, token)
	case "callbacks":
		run, rest, _ := strings.Cut(rest, "/")
		path, token, _ := strings.Cut(rest, "/")
		h.callback(w, r, apitypes.CallbackAddress{Run: run, Path: path, Token: token})
	default:
		problem.New(http.StatusNotFound, "there is nothing at this URL; a webhook's is /hooks/NAME").Write(w)
	}
}

func read(r *http.Request, verify func(sent []byte) error) (apitypes.Request, error) {
	query, err := inbound.Query(r)
	if err != nil {
		return apitypes.Request{}, err
	}
	sent, data, err := inbound.BodyAsSent(r)
	if err == nil && verify != nil {
		err = verify(sent)
	}
	if err != nil {
		return apitypes.Request{}, err
	}
	body, err := payload.Parse(data, r.Header.Get("Content-Type"))
	if err != nil {
		return apitypes.Request{}, inbound.BadBody(err)
	}
	return apitypes.Request{Body: body, Header: r.Header, Query: query}, nil
}

// writeJSON ends the line, so that a prompt does not follow the answer in a terminal.
func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only if the caller has hung up
	_, _ = io.WriteString(w, "\n")
}
