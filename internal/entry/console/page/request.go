package page

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/entry/api/problem"
	"bide/internal/service"
)

// Request is a request to the console. Its context names the token to the
// audit trail, and is the ctx that URL, May and the components need.
type Request struct {
	*http.Request
	Writer  http.ResponseWriter
	Service *service.Service
	// Token is who is signed in.
	Token apitypes.Token

	log *slog.Logger
	// root is the console's path as the browser sees it.
	root   string
	secure bool
}

type requestKey struct{}

func requestOf(ctx context.Context) *Request { return ctx.Value(requestKey{}).(*Request) }

// May says whether the one signed in has that role or a stronger one.
func May(ctx context.Context, role apitypes.Role) bool { return requestOf(ctx).Token.May(role) }

// URL returns the path of a console page, with each segment escaped: URL(ctx, "runs", id).
func URL(ctx context.Context, segments ...string) string {
	path := requestOf(ctx).root
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// With adds a query of names and values to a path, leaving out empty values: With(path, "status", "failed").
func With(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Add(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Field returns a field of the form or query, without the space around it.
func (r *Request) Field(name string) string { return strings.TrimSpace(r.FormValue(name)) }

// Text returns a textarea's field, whose line breaks a browser sends as CRLF.
func (r *Request) Text(name string) string {
	return strings.ReplaceAll(r.FormValue(name), "\r\n", "\n")
}

// Workflow returns the workflow that the route's {name} names, as the one signed in may see it.
func (r *Request) Workflow() (apitypes.Workflow, error) {
	w, err := r.Service.Directory.Workflow(r.Context(), r.PathValue("name"))
	if !r.Token.May(apitypes.Admin) {
		w = w.WithoutToken()
	}
	return w, err
}

// Render answers with a page, or a part of one.
func (r *Request) Render(c templ.Component) error { return r.RenderStatus(http.StatusOK, c) }

// RenderStatus is Render with another status, as for a form that is shown again with its problem.
func (r *Request) RenderStatus(status int, c templ.Component) error {
	var body bytes.Buffer
	if err := c.Render(r.Context(), &body); err != nil {
		return err
	}
	r.Send(status, "text/html; charset=utf-8", body.Bytes())
	return nil
}

// Send answers with bytes.
func (r *Request) Send(status int, contentType string, body []byte) {
	r.Writer.Header().Set("Content-Type", contentType)
	r.Writer.WriteHeader(status)
	_, _ = r.Writer.Write(body) // fails only if the browser has hung up
}

// Redirect sends the browser to a path that URL made. The next page shows the notice, unless it is empty.
func (r *Request) Redirect(path, notice string) error {
	if notice != "" {
		r.setCookie(noticeCookie, url.QueryEscape(notice), noticeLife)
	}
	r.Writer.Header().Set("Location", path)
	r.Writer.WriteHeader(http.StatusSeeOther)
	return nil
}

// Explain returns what the user may be told of an error, and logs one that is not theirs to mend.
func (r *Request) Explain(err error) *problem.Error {
	return problem.From(r.Context(), r.log, r.Pattern, err)
}

// fromScript says whether the request is a script's fetch, which sends the header Bide-Fetch.
func (r *Request) fromScript() bool { return r.Header.Get("Bide-Fetch") != "" }

func (r *Request) fail(err error) {
	p := r.Explain(err)
	switch {
	case r.fromScript():
		r.Send(p.Status, "text/plain; charset=utf-8", []byte(Sentence(p.Detail)))
	case p.Status == http.StatusUnauthorized:
		r.askToSignIn()
	default:
		_ = r.RenderStatus(p.Status, errorPage(p)) // fails only if the browser has hung up
	}
}

func (r *Request) parseForm(limit int64) error {
	r.Body = http.MaxBytesReader(r.Writer, r.Body, limit)
	err := r.ParseForm()
	if err == nil && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		err = r.ParseMultipartForm(limit)
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return problem.New(http.StatusRequestEntityTooLarge, "the form is larger than the limit of %d MB", value.MaxSize>>20)
	}
	if err != nil {
		return problem.BadRequest("the form cannot be read: %v", err)
	}
	return nil
}
