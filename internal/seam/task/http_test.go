package task_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task"
)

func serve(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func newExecutor(t testing.TB, config task.Config) *task.Executor {
	t.Helper()
	e, err := task.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func newCall(method, url string) *workflow.HTTPCall {
	return &workflow.HTTPCall{
		Method: method, URL: url, Trusted: true, Body: []byte(`{"id":7}`),
		Header: http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {"key-1"}},
	}
}

func perform(t *testing.T, call *workflow.HTTPCall) engine.Outcome {
	return newExecutor(t, task.Config{}).Perform(t.Context(), call)
}

func output(t *testing.T, outcome engine.Outcome) map[string]any {
	t.Helper()
	if outcome.Failure != nil {
		t.Fatalf("failed: %+v", outcome.Failure)
	}
	return outcome.Output.(map[string]any)
}

// expectFailure also checks that the message gives away no part of the URL.
func expectFailure(t *testing.T, outcome engine.Outcome, code string, transient bool, message string) {
	t.Helper()
	f := outcome.Failure
	if f == nil || f.Code != code || f.Transient != transient || !strings.Contains(f.Message, message) {
		t.Fatalf("got %+v, want %s, transient %t, with %q", f, code, transient, message)
	}
	if strings.Contains(f.Message, "127.0.0.1") || strings.Contains(f.Message, "s3cret") {
		t.Errorf("the message names the URL: %s", f.Message)
	}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestACallIsSentAsWrittenAndItsReplyParsed(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		w.Header()["X-Many"] = []string{"a", "b\xff"}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		seen := fmt.Sprintln(r.Method, r.Host, r.RequestURI, r.UserAgent(), r.Header.Get("Idempotency-Key"), user, password, string(body))
		_, _ = fmt.Fprintf(w, `{"id":820982911946154508,"seen":%q}`, seen)
	})
	call := newCall("POST", strings.Replace(server.URL, "//", "//ann:p%40ss@", 1)+"/a%2Fb?q=x y")
	call.Header.Set("Host", "shop.test")
	written := call.Header.Clone()

	got := output(t, perform(t, call))
	want := map[string]any{"id": 820982911946154508, "seen": "POST shop.test /a%2Fb?q=x%20y Bide key-1 ann p@ss {\"id\":7}\n"}
	if diff := cmp.Diff(want, got["body"]); diff != "" {
		t.Error(diff)
	}
	if got["status"] != 201 || got["headers"].(map[string]any)["x-many"] != "a, b\uFFFD" {
		t.Errorf("got %v", got)
	}
	if !cmp.Equal(written, call.Header) {
		t.Errorf("the call's headers became %v", call.Header)
	}
}

func TestOnly429And5xxAreTransient(t *testing.T) {
	for status, transient := range map[int]bool{302: false, 400: false, 408: false, 429: true, 500: true, 503: true} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, `{"why":"busy"}`)
		})
		call := newCall("POST", server.URL)
		want := &engine.Failure{
			Code: "http_status", Message: fmt.Sprint("got ", status), Transient: transient,
			Status: status, Body: map[string]any{"why": "busy"}, RetryAfter: 7 * time.Second,
		}
		if diff := cmp.Diff(want, perform(t, call).Failure); diff != "" {
			t.Error(diff)
		}
		call.Accept = []int{status}
		if got := output(t, perform(t, call)); got["status"] != status {
			t.Errorf("accepted: got %v", got)
		}
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	const century = 100 * 365 * 24 * time.Hour
	for header, want := range map[string]time.Duration{
		"7": 7 * time.Second, " 90.5 ": 90500 * time.Millisecond,
		"Mon, 01 Mar 2027 09:02:00 GMT":   2 * time.Minute,
		"Mon, 01 Mar 2027 10:02:00 +0100": 2 * time.Minute,
		"2027-03-01T09:02:00Z":            2 * time.Minute,
		"Mon, 01 Mar 2027 08:00:00 GMT":   0,
		"Fri, 31 Dec 9999 23:59:59 GMT":   century,
		strings.Repeat("9", 20):           century,
		strings.Repeat("9", 400):          century,
		"-5":                              0, "": 0, "soon": 0, "NaN": 0, "Inf": 0, "1.2.3": 0,
	} {
		e := newExecutor(t, task.Config{
			Now: func() time.Time { return time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC) },
			Transport: transportFunc(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {header}}, Body: http.NoBody}, nil
			}),
		})
		if got := e.Perform(t.Context(), newCall("GET", "https://pay.test")).Failure.RetryAfter; got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestAReplyIsBoundedAfterGzip(t *testing.T) {
	reply := func(status int, text string) engine.Outcome {
		return perform(t, newCall("POST", serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", r.Header.Get("Accept-Encoding"))
			w.WriteHeader(status)
			writer := gzip.NewWriter(w)
			_, _ = io.WriteString(writer, text)
			_ = writer.Close()
		}).URL))
	}
	if got := output(t, reply(200, "hello"))["body"]; got != "hello" {
		t.Errorf("got %v", got)
	}
	tooLong := strings.Repeat("a", value.MaxSize+1)
	expectFailure(t, reply(200, tooLong), "too_large", false, "4 MB")
	expectFailure(t, reply(200, strings.Repeat("[", 101)+strings.Repeat("]", 101)), "too_large", false, "100 levels")
	expectFailure(t, reply(503, tooLong), "http_status", true, "got 503")
}

func TestADeclaredLengthPastTheLimitIsRefusedUnlessNoBodyFollows(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "5000000") })
	expectFailure(t, perform(t, newCall("GET", server.URL)), "too_large", false, "4 MB")
	if got := output(t, perform(t, newCall("HEAD", server.URL)))["body"]; got != nil {
		t.Errorf("got %v", got)
	}
}

func TestASuccessWithABrokenBodyIsStillASuccess(t *testing.T) {
	for _, encoding := range []string{"identity", "gzip", "br"} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", encoding)
			_, _ = io.WriteString(w, `{"paid":`)
		})
		if got := output(t, perform(t, newCall("POST", server.URL)))["body"]; got != `{"paid":` {
			t.Errorf("%s: got %v", encoding, got)
		}
	}
}

func TestAMalformedRequestFailsForGood(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("it was sent") })
	for _, spoil := range []func(*workflow.HTTPCall){
		func(c *workflow.HTTPCall) { c.URL += "/s3cret%zz" },
		func(c *workflow.HTTPCall) { c.Method = "GET IT" },
		func(c *workflow.HTTPCall) { c.Header.Set("X-Key", "s3cret\n") },
		func(c *workflow.HTTPCall) { c.Header.Set("Host", "s3cret host") },
	} {
		call := newCall("POST", server.URL)
		spoil(call)
		expectFailure(t, perform(t, call), "invalid_request", false, "has a")
	}
}

func BenchmarkPost(b *testing.B) {
	server := serve(b, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok":true,"id":7,"step":1}`)
	})
	e, call := newExecutor(b, task.Config{}), newCall("POST", server.URL)
	b.ReportAllocs()
	b.SetParallelism(32)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if f := e.Perform(context.Background(), call).Failure; f != nil {
				b.Error(f)
			}
		}
	})
}
