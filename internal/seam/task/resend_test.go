package task_test

import (
	"bytes"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"

	"bide/internal/seam/task"
)

// bodies has one of each size that the transport treats in a way of its own.
var bodies = map[string][]byte{
	"no body":    nil,
	"small body": []byte("{}"),
	"large body": bytes.Repeat([]byte("x"), 20<<10),
}

// serveHTTP1 answers the first request that it sees with 200, and hands all others to drop.
func serveHTTP1(t *testing.T, scheme string, drop http.HandlerFunc) (e *task.Executor, url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 1 {
			t.Errorf("the request came by %s", r.Proto)
		}
		_, _ = io.Copy(io.Discard, r.Body)
		if requests.Add(1) > 1 {
			drop(w, r)
		}
	}))
	t.Cleanup(server.Close)
	e = newExecutor(t, task.Config{})
	if scheme == "https" {
		server.StartTLS()
		e.TrustOnly(server.Certificate())
	} else {
		server.Start()
	}
	return e, server.URL, requests
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// resetConnection ends the connection with a TCP reset.
func resetConnection(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	if secure, is := conn.(*tls.Conn); is {
		conn = secure.NetConn()
	}
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.Close()
}

// net/http would send these again, since they have an Idempotency-Key and their connection was used before.
func TestAPostOrPatchIsNeverResentOnHTTP1(t *testing.T) {
	for name, drop := range map[string]http.HandlerFunc{"hung up": hangUp, "reset": resetConnection} {
		for _, scheme := range []string{"http", "https"} {
			for _, method := range []string{"POST", "PATCH"} {
				for size, body := range bodies {
					t.Run(strings.Join([]string{name, scheme, method, size}, " "), func(t *testing.T) {
						e, url, requests := serveHTTP1(t, scheme, drop)
						call := newCall(method, url)
						call.Body = body
						call.Header.Set("X-Idempotency-Key", "own")
						output(t, e.Perform(t.Context(), call))
						expectFailure(t, e.Perform(t.Context(), call), "no_answer", false, "may have arrived")
						if got := requests.Load(); got != 2 {
							t.Errorf("the server saw %d requests, want 2", got)
						}
					})
				}
			}
		}
	}
}

// dropHTTP2 is what a server does in place of answering a stream. It says whether the connection stays.
type dropHTTP2 func(framer *http2.Framer, stream uint32) bool

func resetWith(code http2.ErrCode) dropHTTP2 {
	return func(framer *http2.Framer, stream uint32) bool { return framer.WriteRSTStream(stream, code) == nil }
}

// serveHTTP2 answers the first request that it sees with 200, and drops all others.
func serveHTTP2(t *testing.T, drop dropHTTP2) (e *task.Executor, url string, requests *atomic.Int32) {
	const status200 = 0x88 // its place in HPACK's static table
	requests = new(atomic.Int32)
	speak := func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		framer := http2.NewFramer(conn, conn)
		_ = framer.WriteSettings()
		for {
			frame, err := framer.ReadFrame()
			if err != nil {
				return
			}
			head, isRequest := frame.(*http2.HeadersFrame)
			switch {
			case !isRequest:
			case requests.Add(1) == 1:
				_ = framer.WriteHeaders(http2.HeadersFrameParam{StreamID: head.StreamID, BlockFragment: []byte{status200}, EndHeaders: true, EndStream: true})
			case !drop(framer, head.StreamID):
				return
			}
		}
	}
	server := httptest.NewUnstartedServer(nil)
	server.EnableHTTP2 = true
	server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": speak}
	server.StartTLS()
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	e = newExecutor(t, task.Config{})
	e.TrustOnly(server.Certificate())
	return e, server.URL, requests
}

func TestAPostOrPatchIsNeverResentOnHTTP2(t *testing.T) {
	for name, c := range map[string]struct {
		drop        dropHTTP2
		unprocessed bool
	}{
		"protocol error": {drop: resetWith(http2.ErrCodeProtocol)},
		"internal error": {drop: resetWith(http2.ErrCodeInternal)},
		"hung up":        {drop: func(*http2.Framer, uint32) bool { return false }},
		"refused":        {drop: resetWith(http2.ErrCodeRefusedStream), unprocessed: true},
		"going away": {unprocessed: true, drop: func(framer *http2.Framer, _ uint32) bool {
			return framer.WriteGoAway(1, http2.ErrCodeNo, nil) == nil
		}},
	} {
		for _, method := range []string{"POST", "PATCH"} {
			for size, body := range bodies {
				t.Run(name+" "+method+" "+size, func(t *testing.T) {
					e, url, requests := serveHTTP2(t, c.drop)
					call := newCall(method, url)
					call.Body = body
					output(t, e.Perform(t.Context(), call))
					// For a request without a body net/http keeps the reason to itself.
					outcome := e.Perform(t.Context(), call)
					if c.unprocessed && body != nil {
						expectFailure(t, outcome, "no_connection", true, "could not connect")
					} else {
						expectFailure(t, outcome, "no_answer", false, "may have arrived")
					}
					if got := requests.Load(); got != 2 {
						t.Errorf("the server saw %d requests, want 2", got)
					}
				})
			}
		}
	}
}

func TestAGetIsResentOnlyOnceOnHTTP2(t *testing.T) {
	e, url, requests := serveHTTP2(t, resetWith(http2.ErrCodeProtocol))
	output(t, e.Perform(t.Context(), newCall("GET", url)))
	expectFailure(t, e.Perform(t.Context(), newCall("GET", url)), "no_answer", true, "lost the connection")
	if got := requests.Load(); got != 3 {
		t.Errorf("the server saw %d requests, want 3", got)
	}
}

func TestAnEmptyPostIsNotResentOverAnotherIdleConnection(t *testing.T) {
	const connections = 4
	var opened sync.WaitGroup
	var payments atomic.Int32
	opened.Add(connections)
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/pay" {
			payments.Add(1)
			panic(http.ErrAbortHandler)
		}
		opened.Done()
		opened.Wait()
	})
	e := newExecutor(t, task.Config{})
	var warming sync.WaitGroup
	for range connections {
		warming.Go(func() { e.Perform(t.Context(), newCall("GET", server.URL)) })
	}
	warming.Wait()
	call := newCall("POST", server.URL+"/pay")
	call.Body = nil
	expectFailure(t, e.Perform(t.Context(), call), "no_answer", false, "may have arrived")
	server.Close()
	if got := payments.Load(); got != 1 {
		t.Errorf("the server saw %d payments, want 1", got)
	}
}

// The server drops a request that comes over a connection that has been idle for its limit,
// which is what a request meets that crosses the server's close on the way.
func TestAPostNeverMeetsTheCloseOfAnIdleConnection(t *testing.T) {
	const serverIdle = 700 * time.Millisecond
	var lastUsed sync.Map
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if last, known := lastUsed.Swap(r.RemoteAddr, time.Now()); known && time.Since(last.(time.Time)) >= serverIdle {
			panic(http.ErrAbortHandler)
		}
	})
	var senders sync.WaitGroup
	for range 40 {
		e := newExecutor(t, task.Config{})
		senders.Go(func() {
			e.Perform(t.Context(), newCall("POST", server.URL))
			time.Sleep(serverIdle)
			if failure := e.Perform(t.Context(), newCall("POST", server.URL)).Failure; failure != nil {
				t.Error(failure.Message)
			}
		})
	}
	senders.Wait()
}
