package task_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"bide/internal/seam/task"
)

func TestAnUnansweredPostOrPatchIsRetriedOnlyIfIdempotent(t *testing.T) {
	dropped := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	cutShort := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "10") })
	for _, server := range []*httptest.Server{dropped, cutShort} {
		for method, transient := range map[string]bool{"POST": false, "PATCH": false, "GET": true, "PUT": true, "DELETE": true} {
			call, message := newCall(method, server.URL+"/s3cret"), "lost the connection"
			if !transient {
				message = "may have arrived, so it is retried only with `idempotent: true`"
			}
			expectFailure(t, perform(t, call), "no_answer", transient, message)
			call.Idempotent = true
			expectFailure(t, perform(t, call), "no_answer", true, "lost the connection")
		}
	}
}

func TestAConnectionClosedWhileIdleDoesNotFailAPost(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.Copy(w, r.Body)
	})
	e, call := newExecutor(t, task.Config{}), newCall("POST", server.URL)
	call.Body = []byte("order")
	for round := range int32(20) {
		if got := output(t, e.Perform(t.Context(), call))["body"]; got != "order" || requests.Load() != round+1 {
			t.Fatalf("got %v after %d requests", got, requests.Load())
		}
		server.CloseClientConnections()
	}
}

func TestAPutIsSentAgainWhenAReusedConnectionDies(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.Copy(w, r.Body)
	})
	e, call := newExecutor(t, task.Config{}), newCall("PUT", server.URL)
	call.Body = []byte("order")
	for range 2 {
		if got := output(t, e.Perform(t.Context(), call))["body"]; got != "order" {
			t.Errorf("got %v", got)
		}
	}
}

func TestConcurrentRunsKeepTheirConnections(t *testing.T) {
	const runs = 64
	var arrived sync.WaitGroup
	var clients sync.Map
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, known := clients.LoadOrStore(r.RemoteAddr, true); !known && r.URL.Path == "/second" {
			t.Error("a new connection was opened")
		}
		arrived.Done()
		arrived.Wait()
	})
	e := newExecutor(t, task.Config{})
	for _, path := range []string{"/first", "/second"} {
		arrived.Add(runs)
		var done sync.WaitGroup
		for range runs {
			done.Go(func() { e.Perform(t.Context(), newCall("POST", server.URL+path)) })
		}
		done.Wait()
	}
}

func TestAFailureBeforeSendingIsTransientEvenForAPost(t *testing.T) {
	closed := serve(t, nil)
	closed.Close()
	expectFailure(t, perform(t, newCall("POST", closed.URL+"/s3cret")), "no_connection", true, "refused")

	plain := serve(t, nil)
	expectFailure(t, perform(t, newCall("POST", "https://"+plain.Listener.Addr().String())), "no_connection", true, "does not speak TLS")

	selfSigned := httptest.NewUnstartedServer(nil)
	selfSigned.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	expectFailure(t, perform(t, newCall("POST", selfSigned.URL)), "bad_certificate", true, "is not trusted")

	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	expectFailure(t, newExecutor(t, task.Config{}).Perform(expired, newCall("POST", plain.URL)), "timeout", true, "before it could connect")
}

func TestAnAttemptEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := serve(t, func(http.ResponseWriter, *http.Request) {
		cancel()
		<-t.Context().Done()
	})
	expectFailure(t, newExecutor(t, task.Config{}).Perform(ctx, newCall("POST", server.URL)), "no_answer", false, "may have arrived")
}

func TestAGivenTransportCanPlayATimeoutOrNoConnection(t *testing.T) {
	failWith := func(err error) *task.Executor {
		return newExecutor(t, task.Config{Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
			if got := r.Header.Get("Idempotency-Key"); got != "key-1" {
				t.Errorf("the key is %q", got)
			}
			return nil, err
		})})
	}
	slow := failWith(fmt.Errorf("s3cret.test: %w", context.DeadlineExceeded))
	expectFailure(t, slow.Perform(t.Context(), newCall("POST", "https://s3cret.test")), "timeout", false, "idempotent: true")
	expectFailure(t, slow.Perform(t.Context(), newCall("GET", "https://s3cret.test")), "timeout", true, "timed out")
	unknown := failWith(&net.OpError{Op: "dial", Err: &net.DNSError{Name: "s3cret.test"}})
	expectFailure(t, unknown.Perform(t.Context(), newCall("POST", "https://s3cret.test")), "no_connection", true, "could not be resolved")
}
