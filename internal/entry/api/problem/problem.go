// Package problem is the one place where errors become HTTP statuses and RFC 9457 documents.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/seam/store"
)

// MediaType is that of an Error.
const MediaType = "application/problem+json"

// Error is a problem document: an error as a caller sees it.
type Error struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"The cause and, where there is one, the fix."`

	Errors       []document.Problem `json:"errors,omitempty" doc:"Every problem of an invalid document."`
	Diff         string             `json:"diff,omitempty" doc:"From a workflow that was edited elsewhere to the document that was sent."`
	MissingSteps []string           `json:"missing_steps,omitempty" doc:"The steps for which a move to the current version needs a rename."`
}

// New returns a problem whose detail is for the caller to read.
func New(status int, format string, args ...any) *Error {
	return &Error{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

// BadRequest is New with status 400.
func BadRequest(format string, args ...any) *Error {
	return New(http.StatusBadRequest, format, args...)
}

var statuses = map[error]int{
	refuse.ErrInvalid:      http.StatusBadRequest,
	refuse.ErrUnauthorized: http.StatusUnauthorized,
	refuse.ErrNotFound:     http.StatusNotFound,
	refuse.ErrRefused:      http.StatusConflict,
	refuse.ErrGone:         http.StatusGone,
	refuse.ErrStale:        http.StatusPreconditionFailed,
	refuse.ErrKeyReused:    http.StatusUnprocessableEntity,
	refuse.ErrTooLarge:     http.StatusRequestEntityTooLarge,
}

// From returns what the caller may be told of an error. One that is not theirs to
// mend is logged under the route, which must not be a path: those can hold tokens.
func From(ctx context.Context, log *slog.Logger, route string, err error) *Error {
	if p, ok := errors.AsType[*Error](err); ok {
		return p
	}
	if problems, ok := errors.AsType[document.Problems](err); ok {
		return invalidDocument(problems)
	}
	if status, isRefusal := statuses[refuse.KindOf(err)]; isRefusal {
		return refused(status, err)
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		log.ErrorContext(ctx, "a request failed", "route", route, "error", err)
	}
	if errors.Is(err, store.ErrFull) {
		return New(http.StatusServiceUnavailable, "Bide's disk is nearly full, and it stores nothing until there is room; try again then")
	}
	// Any other error of the service comes from its store, so the same request may succeed later.
	return New(http.StatusServiceUnavailable, "Bide could not read or write its data; try again shortly. The server's log has the cause")
}

func refused(status int, err error) *Error {
	p := New(status, "%v", err)
	if edited, ok := errors.AsType[*apitypes.EditedError](err); ok {
		p.Diff = edited.Diff
	}
	if missing, ok := errors.AsType[*apitypes.MissingStepsError](err); ok {
		p.MissingSteps = missing.Steps
	}
	return p
}

func invalidDocument(problems document.Problems) *Error {
	faults := slices.DeleteFunc(slices.Clone(problems), func(p document.Problem) bool { return p.Warning })
	p := New(http.StatusUnprocessableEntity, "%s", faults[0].Message)
	if len(faults) > 1 {
		p.Detail += fmt.Sprintf(" (and %d more, listed in errors)", len(faults)-1)
	}
	if faults[0].TooLarge {
		p = New(http.StatusRequestEntityTooLarge, "%s", p.Detail)
	}
	p.Errors = problems
	return p
}

func (p *Error) Error() string { return p.Detail }

// GetStatus is how huma learns an error's status.
func (p *Error) GetStatus() int { return p.Status }

// ContentType is how huma learns an error's media type.
func (p *Error) ContentType(string) string { return MediaType }

// GetHeaders returns the headers that go with the status.
func (p *Error) GetHeaders() http.Header {
	switch p.Status {
	case http.StatusUnauthorized:
		return http.Header{"Www-Authenticate": {"Bearer"}}
	case http.StatusServiceUnavailable:
		return http.Header{"Retry-After": {"5"}}
	}
	return nil
}

// Write sends the problem as the answer.
func (p *Error) Write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.GetHeaders())
	w.Header().Set("Content-Type", MediaType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(p.Status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(p) // fails only if the caller has hung up
}

// WrongMethod refuses a request's method, and names those that are allowed.
func WrongMethod(w http.ResponseWriter, r *http.Request, allowed ...string) {
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	New(http.StatusMethodNotAllowed, "this URL takes %s, not %.20s", document.Join(allowed, "or"), r.Method).Write(w)
}
