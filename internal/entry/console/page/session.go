package page

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bide/internal/service"
	"bide/internal/service/access"
)

const (
	sessionCookie = "bide_session_"
	noticeCookie  = "bide_notice_"
	noticeLife    = time.Minute
	maxSignInForm = 64 << 10
)

// SignInLink returns a link that signs a browser in as the admin. It holds a code that works once, and not the token.
func SignInLink(ctx context.Context, svc *service.Service, adminToken string) (string, error) {
	code, err := svc.Tokens.Sessions(adminToken).NewCode(ctx)
	return With(svc.BaseURL(ctx)+Root+"/sign-in", "code", code), err
}

func (s *Site) sessionRoutes() {
	s.mux.Handle("GET "+Root+"/sign-in", s.public(s.showSignIn))
	s.mux.Handle("POST "+Root+"/sign-in", s.public(s.signIn))
	s.mux.Handle("POST "+Root+"/sign-out", s.public(s.signOut))
}

func (s *Site) showSignIn(r *Request) error {
	code := r.Field("code")
	if code == "" {
		return r.Render(signInPage(r.Field("next"), nil))
	}
	secret, err := s.sessions.Redeem(r.Context(), code)
	if err != nil {
		if _, err := s.sessions.Token(r.Context(), r.cookie(sessionCookie)); err == nil {
			return r.Redirect(URL(r.Context(), "workflows"), "")
		}
	}
	return r.enter(secret, err)
}

func (s *Site) signIn(r *Request) error {
	if err := r.parseForm(maxSignInForm); err != nil {
		return err
	}
	return r.enter(s.sessions.Open(r.Context(), strings.TrimSpace(r.PostFormValue("token"))))
}

func (r *Request) enter(secret string, err error) error {
	next := r.Field("next")
	if err != nil {
		p := r.Explain(err)
		return r.RenderStatus(p.Status, signInPage(next, p))
	}
	r.setCookie(sessionCookie, secret, access.SessionLife)
	// Whatever next holds, the path starts with the console's own, and so stays on this site.
	if !strings.HasPrefix(next, "/") {
		next = "/workflows"
	}
	return r.Redirect(r.root+next, "")
}

func (s *Site) signOut(r *Request) error {
	if secret := r.cookie(sessionCookie); secret != "" {
		if err := s.sessions.Close(r.Context(), secret); err != nil {
			return err
		}
	}
	r.setCookie(sessionCookie, "", -time.Second)
	return r.Redirect(URL(r.Context(), "sign-in"), "You are signed out.")
}

func (r *Request) askToSignIn() {
	signIn := URL(r.Context(), "sign-in")
	// A form cannot be sent again after signing in, so only a page that was being read is gone back to.
	if r.Method == http.MethodPost {
		_ = r.Redirect(signIn, "You were signed out, so nothing was changed.") // never fails
		return
	}
	next := strings.TrimPrefix(r.URL.RequestURI(), Root)
	_ = r.Redirect(With(signIn, "next", next), "") // never fails
}

// cookieName keeps apart installations on two ports of one host, which cookies alone do not.
func (r *Request) cookieName(kind string) string { return kind + Fingerprint(r.Host)[:6] }

func (r *Request) cookie(kind string) string {
	cookie, err := r.Cookie(r.cookieName(kind))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie uses Lax, so that the link in a notification opens signed in.
func (r *Request) setCookie(kind, text string, life time.Duration) {
	http.SetCookie(r.Writer, &http.Cookie{
		Name: r.cookieName(kind), Value: text, Path: r.root, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: r.secure, SameSite: http.SameSiteLaxMode,
	})
}

// takeNotice returns what the last Redirect had to say, once.
func (r *Request) takeNotice() string {
	notice, err := url.QueryUnescape(r.cookie(noticeCookie))
	if err != nil || notice == "" || r.fromScript() {
		return ""
	}
	r.setCookie(noticeCookie, "", -time.Second)
	return notice
}

// Fingerprint is a short name for a text, which is safe in a cookie's name or a form.
func Fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
