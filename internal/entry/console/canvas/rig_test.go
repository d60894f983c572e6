package canvas_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/canvas"
	"bide/internal/entry/console/page"
	"bide/internal/entry/runtime/local"
	"bide/internal/service"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rig is the canvas on a runtime with its data in memory, and a browser without script that is signed in to it.
type rig struct {
	t       testing.TB
	service *service.Service
	handler http.Handler
	session []*http.Cookie
}

func newRig(t testing.TB, sources ...string) *rig {
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	runtime := must(local.Open(local.Config{Settings: local.Settings{PublicURL: "https://example.com/prefix"}, Log: log}))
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
	site := page.NewSite(runtime.Service, "the-admin-token", log)
	canvas.Register(site)
	r := &rig{t: t, service: runtime.Service, handler: site}
	for _, source := range sources {
		r.apply(source)
	}
	return r.as(apitypes.Admin)
}

func (r rig) as(role apitypes.Role) *rig {
	token := must(r.service.Tokens.Create(r.t.Context(), "a-"+string(role), role))
	for _, line := range r.request(http.MethodPost, "/sign-in", url.Values{"token": {token.Secret}}).Header().Values("Set-Cookie") {
		r.session = []*http.Cookie{must(http.ParseSetCookie(line))}
	}
	return &r
}

func (r *rig) apply(source string) {
	w, _, err := workflow.Parse("", []byte(source))
	must(r.service.Workflows.Apply(r.t.Context(), must(w, err), apitypes.ApplyOptions{}))
}

func (r *rig) stored(name string) apitypes.Workflow {
	return must(r.service.Directory.Workflow(r.t.Context(), name))
}

func (r *rig) request(method, path string, form url.Values) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, "/console"+path, strings.NewReader(form.Encode())), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range r.session {
		request.AddCookie(cookie)
	}
	r.handler.ServeHTTP(answer, request)
	return answer
}

// sheet is an answer, with the fields that a browser would send back.
type sheet struct {
	*rig
	status int
	body   string
	form   url.Values
}

func (r *rig) get(path string) sheet { return r.read(r.request(http.MethodGet, path, nil)) }

// post sends the form back, with further fields as names and values.
func (s sheet) post(path string, fields ...string) sheet {
	form := must(url.ParseQuery(s.form.Encode()))
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return s.read(s.request(http.MethodPost, path, form))
}

func (r *rig) read(answer *httptest.ResponseRecorder) sheet {
	s := sheet{r, answer.Code, answer.Body.String(), url.Values{}}
	for n := range must(html.Parse(strings.NewReader(s.body))).Descendants() {
		value := attribute(n, "value")
		switch {
		case n.Data == "option" && attribute(n, "selected") != "-":
			n = n.Parent
		case n.Data == "textarea" && n.FirstChild != nil:
			value = strings.ReplaceAll(n.FirstChild.Data, "\n", "\r\n")
		case n.Data != "input":
			value = ""
		}
		if name := attribute(n, "name"); name != "-" && n.Data != "meta" {
			s.form.Set(name, value)
		}
	}
	return s
}

// attribute returns "-" for one that is absent.
func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return "-"
}

func (s sheet) is(status int, texts ...string) sheet {
	s.t.Helper()
	if s.status != status {
		s.t.Fatalf("the status is %d, not %d:\n%.3000s", s.status, status, s.body)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(s.body), text) {
			s.t.Errorf("the answer lacks %q", text)
		}
	}
	return s
}

func eventually(t testing.TB, holds func() bool) {
	t.Helper()
	for ticks, deadline := time.Tick(5*time.Millisecond), time.Now().Add(30*time.Second); !holds(); <-ticks {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}
