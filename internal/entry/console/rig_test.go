package console_test

import (
	"context"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/api"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

const (
	adminToken = "the-admin-token"
	markup     = `<img src=x onerror="alert(1)">`
	longID     = "12345678901234567890123"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for ticks, deadline := time.Tick(5*time.Millisecond), time.Now().Add(30*time.Second); !holds(); <-ticks {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func awaitStatus(t testing.TB, svc *service.Service, id string, status engine.Status) {
	t.Helper()
	eventually(t, "run "+id+" is "+string(status), func() bool { return must(svc.History.Run(t.Context(), id)).Status == status })
}

// rig is the whole server, with its data in memory.
type rig struct {
	t       *testing.T
	service *service.Service
	handler http.Handler
}

func newRig(t *testing.T, publicURL string) *rig {
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	runtime := must(local.Open(local.Config{Settings: local.Settings{PublicURL: publicURL}, Log: log}))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() {
		runtime.Work(ctx)
		stopped <- runtime.Close()
	}()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	return &rig{t, runtime.Service, api.New(runtime.Service, api.Config{AdminToken: adminToken, Log: log})}
}

func (r *rig) apply(source string) {
	w, _, err := workflow.Parse("", []byte(source))
	must(r.service.Workflows.Apply(r.t.Context(), must(w, err), apitypes.ApplyOptions{}))
}

// trigger posts to a webhook without auth, and returns the run once it has the status.
func (r *rig) trigger(name, body string, status engine.Status) string {
	request, answer := httptest.NewRequest(http.MethodPost, "/hooks/"+name, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	r.handler.ServeHTTP(answer, request)
	id := strings.Split(answer.Body.String(), `"`)[3]
	awaitStatus(r.t, r.service, id, status)
	return id
}

func (r *rig) as(role apitypes.Role) *visitor {
	v := &visitor{t: r.t, handler: r.handler}
	v.signIn(must(r.service.Tokens.Create(r.t.Context(), "a-"+string(role), role)).Secret)
	return v
}

// visitor is a browser that keeps its session, and follows no redirect.
type visitor struct {
	t       testing.TB
	handler http.Handler
	session *http.Cookie
	header  http.Header
}

type answer struct {
	*httptest.ResponseRecorder
	t testing.TB
}

func (v *visitor) send(request *http.Request) answer {
	for name, values := range v.header {
		request.Header[name] = values
	}
	if v.session != nil {
		request.AddCookie(v.session)
	}
	a := answer{httptest.NewRecorder(), v.t}
	v.handler.ServeHTTP(a, request)
	for _, line := range a.Header().Values("Set-Cookie") {
		if cookie := must(http.ParseSetCookie(line)); strings.HasPrefix(cookie.Name, "bide_session") {
			v.session = cookie
		}
	}
	return a
}

func (v *visitor) get(path string) answer {
	return v.send(httptest.NewRequest(http.MethodGet, "/console"+path, nil))
}

// post takes each field's name and then its value.
func (v *visitor) post(path string, fields ...string) answer {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	request := httptest.NewRequest(http.MethodPost, "/console"+path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return v.send(request)
}

func (v *visitor) signIn(token string) { v.post("/sign-in", "token", token).is(http.StatusSeeOther) }

func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	page := html.UnescapeString(a.Body.String())
	if a.Code != status {
		a.t.Fatalf("the status is %d, not %d:\n%.6000s", a.Code, status, page)
	}
	for _, text := range texts {
		if !strings.Contains(page, text) {
			a.t.Errorf("the page lacks %q", text)
		}
	}
	return a
}

func (a answer) lacks(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.Body.String(), text) {
			a.t.Errorf("the page has %q", text)
		}
	}
}

// next is the console's path that a redirect leads to.
func (a answer) next() string {
	a.t.Helper()
	path, _, _ := strings.Cut(a.is(http.StatusSeeOther).Header().Get("Location"), "#")
	return strings.TrimPrefix(path, "/console")
}
