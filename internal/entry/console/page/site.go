// Package page is what the console's pages stand on: routes, sessions and roles,
// URLs under any prefix, the layout, and the components that pages share.
package page

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/service"
	"bide/internal/service/access"
	"bide/internal/service/caller"
)

// Root is the console's path below an installation's base URL.
const Root = "/console"

// policy allows no inline script or style, so a template has no style attribute. A script may still set element.style.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// maxForm leaves room for a value of the largest size once it is percent-encoded.
const maxForm = 3*value.MaxSize + 64<<10

// Handler answers a request. An error that it returns is shown as a page, or sent to a script as plain text.
type Handler func(*Request) error

// Site is the console's http.Handler, to which packages add their routes and assets.
type Site struct {
	service  *service.Service
	sessions access.Sessions
	log      *slog.Logger
	mux      *http.ServeMux
	origins  *http.CrossOriginProtection
}

// NewSite returns a site with only its sign-in page and shared assets.
func NewSite(svc *service.Service, adminToken string, log *slog.Logger) *Site {
	s := &Site{service: svc, sessions: svc.Tokens.Sessions(adminToken), log: log, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection()}
	s.Serve(shared...)
	s.Serve(favicon)
	s.sessionRoutes()
	home := s.public(func(r *Request) error { return r.Redirect(URL(r.Context(), "workflows"), "") })
	for _, pattern := range []string{"/{$}", Root, Root + "/{$}"} {
		s.mux.Handle(pattern, home)
	}
	s.mux.Handle("/", s.signedIn(apitypes.Viewer, func(*Request) error {
		return problem.New(http.StatusNotFound, "there is no page at this address")
	}))
	return s
}

// Handle adds a route for those with the role or a stronger one. The pattern is a ServeMux's,
// with a method and without Root: "GET /workflows/{name}". The form of a POST is already parsed.
func (s *Site) Handle(role apitypes.Role, pattern string, handler Handler) {
	s.mux.Handle(strings.Replace(pattern, " ", " "+Root, 1), s.signedIn(role, handler))
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	// With no-referrer, a browser would hide the Origin of the console's own forms too.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// public makes a route that needs no session.
func (s *Site) public(handler Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, plain *http.Request) {
		r := &Request{Writer: w, Service: s.service, log: s.log}
		ctx, err := s.locate(plain, r)
		r.Request = plain.WithContext(context.WithValue(ctx, requestKey{}, r))
		if err == nil && s.origins.Check(plain) != nil {
			err = problem.New(http.StatusForbidden, "this form was sent from another site, so nothing was changed")
		}
		if err == nil {
			err = handler(r)
		}
		if err != nil {
			r.fail(err)
		}
	}
}

// locate works out the base URL at which the browser sees Bide, for the request's links and cookies.
func (s *Site) locate(plain *http.Request, r *Request) (context.Context, error) {
	origin := inbound.Origin(plain)
	address := cmp.Or(s.service.BaseURL(plain.Context()), origin)
	base, err := url.Parse(address)
	if err != nil {
		return plain.Context(), problem.BadRequest("the request names no valid host")
	}
	r.root = base.EscapedPath() + Root
	r.secure = base.Scheme == "https" || strings.HasPrefix(origin, "https:")
	return caller.WithBaseURL(plain.Context(), address), nil
}

func (s *Site) signedIn(role apitypes.Role, handler Handler) http.HandlerFunc {
	return s.public(func(r *Request) (err error) {
		if r.Token, err = s.sessions.Token(r.Context(), r.cookie(sessionCookie)); err != nil {
			return err
		}
		if err := inbound.Authorize(r.Token, role); err != nil {
			return err
		}
		r.Request = r.WithContext(caller.WithName(r.Context(), r.Token.Name))
		if err := r.parseForm(maxForm); err != nil {
			return err
		}
		return handler(r)
	})
}
