package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/base/value"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/task"
	"bide/internal/seam/wake"
	"bide/internal/seam/wake/local"
	"bide/internal/service"
)

const adminToken = "the-admin-token"

// rig is the real handler, service, store and waker. Its http steps reach only echo.
type rig struct {
	t       *testing.T
	handler http.Handler
	service *service.Service
	store   *brittleStore
	log     *logBuffer
}

func newRig(t *testing.T) *rig {
	t.Helper()
	db, err := pebble.OpenInMemory()
	if err != nil {
		t.Fatal(err)
	}
	tasks, err := task.New(task.Config{Transport: echo{}})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, store: &brittleStore{Store: db}, log: &logBuffer{}}
	log := slog.New(slog.NewTextHandler(r.log, nil))
	waker := local.New(local.Config{Store: db, Log: log, Advance: func(ctx context.Context, w wake.Wake) error { return r.service.Advance(ctx, w) }})
	r.service = service.New(service.Config{Store: r.store, Waker: waker, Tasks: tasks, Exclusive: true, Log: log})
	r.backUpWith(func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, gzipped("data"))
		return err
	})
	var running sync.WaitGroup
	running.Go(func() { waker.Run(t.Context()) })
	t.Cleanup(func() {
		running.Wait()
		_ = db.Close()
	})
	return r
}

// echo answers with the request's Authorization header, and under /refuse with a 400.
type echo struct{}

func (echo) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.URL.Path == "/refuse" {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = w.WriteString(r.Header.Get("Authorization"))
	return w.Result(), nil
}

// brittleStore fails its reads while it is down.
type brittleStore struct {
	*pebble.Store
	down atomic.Bool
}

var errDown = errors.New("table bide-prod-7 is unreachable")

func (s *brittleStore) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if s.down.Load() {
		return store.Item{}, errDown
	}
	return s.Store.Get(ctx, key)
}

func (s *brittleStore) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	if s.down.Load() {
		return nil, errDown
	}
	return s.Store.Range(ctx, r)
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// send makes a request such as "GET /healthz", with headers such as "Accept: text/html".
func (r *rig) send(request string, body io.Reader, headers ...string) reply {
	method, target, _ := strings.Cut(request, " ")
	sent := httptest.NewRequest(method, target, body)
	for _, header := range headers {
		name, text, _ := strings.Cut(header, ": ")
		if sent.Header.Set(name, text); name == "Content-Length" {
			_, _ = fmt.Sscan(text, &sent.ContentLength)
		}
	}
	w := httptest.NewRecorder()
	r.handler.ServeHTTP(w, sent)
	return reply{t: r.t, request: request, status: w.Code, header: w.Header(), body: w.Body.String()}
}

func bearer(token string) string { return "Authorization: Bearer " + token }

func (r *rig) public(request, body string, headers ...string) reply {
	return r.send(request, strings.NewReader(body), headers...)
}

func (r *rig) admin(request, body string, headers ...string) reply {
	return r.public(request, body, append(headers, bearer(adminToken))...)
}

// apply stores a document that lacks only its name, and returns its webhook's URL.
func (r *rig) apply(name, document string) string {
	r.t.Helper()
	return r.admin("PUT /api/workflows/"+name, "name: "+name+"\n"+document).is(http.StatusCreated).text("webhook_url")
}

func (r *rig) start(name, input string) string {
	r.t.Helper()
	return r.admin("POST /api/workflows/"+name+"/runs", `{"input": `+input+`}`).is(http.StatusAccepted).text("run")
}

func (r *rig) token(role string) string {
	r.t.Helper()
	return r.admin("POST /api/tokens", `{"name": "a-`+role+`", "role": "`+role+`"}`).is(http.StatusCreated).text("token")
}

// await polls a run or a bulk job until it has the status.
func (r *rig) await(path, status string) reply {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		got := r.admin("GET /api/"+path, "").is(http.StatusOK)
		if got.text("status") == status {
			return got
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("waited for %s to be %s: %.2000s", path, status, got.body)
		}
	}
}

// contents lists the store's keys with their versions.
func (r *rig) contents() (versions string) {
	r.t.Helper()
	if err := r.store.Scan(r.t.Context(), func(item store.Item) error {
		versions += fmt.Sprintln(item.Key, item.Version)
		return nil
	}); err != nil {
		r.t.Fatal(err)
	}
	return versions
}

// awaitDelivery waits until a record's changes are delivered, which happens in the background and leaves only its head.
func (r *rig) awaitDelivery(record string) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); strings.Count(r.contents(), "{record/"+record+" ") > 1; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("the record's change was not delivered:\n%s", r.contents())
		}
	}
}

// storesNothing fails the test if anything in the store changes during act.
func (r *rig) storesNothing(act func()) {
	r.t.Helper()
	before := r.contents()
	if act(); r.contents() != before {
		r.t.Errorf("the store went from\n%s\nto\n%s", before, r.contents())
	}
}

// unread is a body that fails the test if it is read.
type unread struct{ t *testing.T }

func (u unread) Read([]byte) (int, error) {
	u.t.Error("the body was read")
	return 0, io.EOF
}

type reply struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%.200s gave %d, want %d: %.1000s", r.request, r.status, status, r.body)
	}
	return r
}

func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.t.Errorf("%.200s lacks %q: %.2000s", r.request, part, r.body)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.body, part) {
			r.t.Errorf("%.200s has %q: %.2000s", r.request, part, r.body)
		}
	}
	return r
}

func (r reply) hasHeader(name, want string) reply {
	r.t.Helper()
	if got := r.header.Get(name); got != want {
		r.t.Errorf("%.200s has %s %q, want %q", r.request, name, got, want)
	}
	return r
}

// isProblem checks for an RFC 9457 document whose detail names the cause.
func (r reply) isProblem(status int, cause string) reply {
	r.t.Helper()
	r.hasHeader("Content-Type", "application/problem+json")
	if r.status != status || r.text("status") != fmt.Sprint(status) || r.text("title") == "" || !strings.Contains(r.text("detail"), cause) {
		r.t.Errorf("%.200s gave %d, want %d with %q: %.1000s", r.request, r.status, status, cause, r.body)
	}
	return r
}

// text returns what is at a path of keys and indexes in the body, and "" for null.
func (r reply) text(path ...any) string {
	r.t.Helper()
	v, err := value.Load([]byte(r.body))
	if err != nil {
		r.t.Fatalf("%.200s: %v: %.1000s", r.request, err, r.body)
	}
	for _, step := range path {
		object, _ := v.(map[string]any)
		list, _ := v.([]any)
		if index, ok := step.(int); ok && index < len(list) {
			v = list[index]
		} else {
			v = object[fmt.Sprint(step)]
		}
	}
	text, _ := value.Text(v)
	return text
}

// lists checks one field of each item of a list.
func (r reply) lists(field string, want ...string) reply {
	r.t.Helper()
	var list struct{ Items []map[string]any }
	err := json.Unmarshal([]byte(r.is(http.StatusOK).body), &list)
	var got []string
	for _, item := range list.Items {
		got = append(got, fmt.Sprint(item[field]))
	}
	if err != nil || list.Items == nil || fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("%s lists %q, want %q; %v", r.request, got, want, err)
	}
	return r
}

// The documents that several tests share.
const (
	keeper  = "trigger: {webhook: {}}\nsteps: [{id: keep, set: {got: '${{ trigger.body }}'}}]\n"
	waiter  = "trigger: {webhook: {}}\nsteps: [{id: pause, wait: {for: 1h}}]\n"
	failer  = "steps: [{id: charge, http: {url: 'https://pay.test/refuse'}}]\n"
	delayed = keeper + "settings: {delayed_start: {name: Cooling off, always: 2h}}\n"
	// longID is past what a float64 and an int64 hold.
	longID = "82098291194615450812"
)
