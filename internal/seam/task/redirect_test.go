package task_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bide/internal/seam/task"
)

// redirecting answers /start with a redirect, /loop with one to itself, /busy
// with 503, and anything else with a summary of the request.
func redirecting(t *testing.T, status int, location string) *task.Executor {
	return newExecutor(t, task.Config{Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		switch r.URL.Path {
		case "/start", "/loop":
			w.Header().Set("Location", location)
			w.WriteHeader(status)
		case "/busy":
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			var body []byte
			if r.Body != nil {
				body, _ = io.ReadAll(r.Body)
			}
			delete(r.Header, "User-Agent")
			delete(r.Header, "Accept-Encoding")
			_, _ = fmt.Fprintf(w, "%s %v %s", r.Method, slices.Sorted(maps.Keys(r.Header)), body)
		}
		return w.Result(), nil
	})})
}

func TestOnlyTheSameOriginGetsHeadersAndBodyAfterARedirect(t *testing.T) {
	const whole = ` [Authorization Content-Type Idempotency-Key] {"id":7}`
	for _, c := range []struct {
		method         string
		status         int
		location, want string
	}{
		{"POST", 307, "/next", "POST" + whole},
		{"POST", 308, "https://PAY.test:443/next", "POST" + whole},
		{"GET", 301, "next", "GET" + whole},
		{"POST", 302, "/next", "GET [Authorization Idempotency-Key] "},
		{"PUT", 303, "/next", "GET [Authorization Idempotency-Key] "},
		{"GET", 307, "https://other.test/", "GET [] "},
		{"GET", 307, "//sub.pay.test/", "GET [] "},
		{"GET", 307, "https://pay.test:8443/", "GET [] "},
		{"GET", 307, "http://pay.test/", "GET [] "},
		{"POST", 303, "https://other.test/", "GET [] "},
	} {
		outcome := redirecting(t, c.status, c.location).Perform(t.Context(), newCall(c.method, "https://ann:pw@pay.test/start"))
		if got := output(t, outcome)["body"]; got != c.want {
			t.Errorf("%s, %d to %s: got %q, want %q", c.method, c.status, c.location, got, c.want)
		}
	}
}

func TestARequestIsNotSentOnWithoutItsBody(t *testing.T) {
	for _, location := range []string{"https://other.test/", "//sub.pay.test/", "https://pay.test:8443/", "http://pay.test/"} {
		failure := redirecting(t, 307, location).Perform(t.Context(), newCall("POST", "https://ann:pw@pay.test/start")).Failure
		if failure == nil || failure.Transient || !strings.Contains(failure.Message, location) || strings.Contains(failure.Message, "pw") {
			t.Errorf("307 to %s gave %+v", location, failure)
		}
	}
}

func TestARedirectThatLeadsNowhereFailsForGood(t *testing.T) {
	call := newCall("GET", "https://pay.test/start")
	expectFailure(t, redirecting(t, 302, "/loop").Perform(t.Context(), call), "too_many_redirects", false, "10 times")
	expectFailure(t, redirecting(t, 302, "ftp://s3cret.test/").Perform(t.Context(), call), "address_refused", false, "not an http")
}

func TestAPostThatWasAnsweredIsNotRepeatedForAFailureAfterItsRedirect(t *testing.T) {
	call := newCall("POST", "https://pay.test/start")
	outcome := redirecting(t, 303, "/busy").Perform(t.Context(), call)
	expectFailure(t, outcome, "http_status", true, "got 503")
	if !outcome.Redirected || outcome.SeeOther != "https://pay.test/busy" {
		t.Errorf("the retry would not know of the redirect: %+v", outcome)
	}
	call.SeeOther = "https://pay.test/receipt"
	if got := output(t, redirecting(t, 303, "/busy").Perform(t.Context(), call))["body"]; got != "GET [Idempotency-Key] " {
		t.Errorf("the retry sent %q", got)
	}
}

func TestAnAcceptedRedirectIsNotFollowed(t *testing.T) {
	call := newCall("POST", "https://pay.test/start")
	call.Accept = []int{303}
	if got := output(t, redirecting(t, 303, "/next").Perform(t.Context(), call)); got["headers"].(map[string]any)["location"] != "/next" {
		t.Errorf("got %v", got)
	}
}
