package task_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/seam/task"
)

// serveBytes answers each request with reply as it is, and counts connections. With hangUp it then closes them.
func serveBytes(t *testing.T, reply string, hangUp bool) (url string, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		connections.Add(1)
		t.Cleanup(func() { _ = conn.Close() })
		for reader := bufio.NewReader(conn); ; {
			if _, err := io.WriteString(conn, reply); err != nil || hangUp {
				return
			}
			next, err := http.ReadRequest(reader)
			if err != nil {
				return
			}
			_, _ = io.Copy(io.Discard, next.Body)
		}
	}).URL, connections
}

func TestAConnectionIsUsedAgainOnlyAfterAWholeAnswer(t *testing.T) {
	const ok, stray = "HTTP/1.1 200 OK\r\n", "HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n"
	for name, c := range map[string]struct {
		reply       string
		hangUp      bool
		status      int
		body        any
		connections int32
	}{
		"by length":        {ok + "Content-Length: 2\r\n\r\nhi", false, 200, "hi", 1},
		"in chunks":        {ok + "Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\nX-Sum: 1\r\n\r\n", false, 200, "hi", 1},
		"without a body":   {"HTTP/1.1 204 No Content\r\n\r\n", false, 204, nil, 1},
		"after hints":      {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + ok + "Content-Length: 2\r\n\r\nhi", false, 200, "hi", 1},
		"until it closes":  {"HTTP/1.0 200 OK\r\n\r\nhi", true, 200, "hi", 3},
		"asked to close":   {ok + "Connection: close\r\nContent-Length: 2\r\n\r\nhi", false, 200, "hi", 3},
		"with more behind": {ok + "Content-Length: 2\r\n\r\nhi" + stray, false, 200, "hi", 3},
		"another protocol": {"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n", false, 101, nil, 3},
	} {
		t.Run(name, func(t *testing.T) {
			url, connections := serveBytes(t, c.reply, c.hangUp)
			e, call := newExecutor(t, task.Config{}), newCall("POST", url)
			call.Accept = []int{c.status}
			for range 3 {
				if got := output(t, e.Perform(t.Context(), call)); got["status"] != c.status || got["body"] != c.body {
					t.Errorf("got %v", got)
				}
			}
			if got := connections.Load(); got != c.connections {
				t.Errorf("%d connections were opened, want %d", got, c.connections)
			}
		})
	}
}

func TestAnAnswerWhoseHeadNeverEndsIsNoAnswer(t *testing.T) {
	for _, reply := range []string{
		"HTTP/1.1 200 OK\r\n" + strings.Repeat("X-More: a\r\n", 30_000),
		strings.Repeat("HTTP/1.1 100 Continue\r\n\r\n", 20_000),
		"SSH-2.0-OpenSSH_9.2\r\n",
	} {
		url, _ := serveBytes(t, reply, false)
		expectFailure(t, perform(t, newCall("POST", url)), "no_answer", false, "may have arrived")
	}
}

func TestAServerMayAnswerBeforeItHasALargeBody(t *testing.T) {
	large := bytes.Repeat([]byte("a"), 4_000_000)
	echo := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		_, _ = io.Copy(w, r.Body)
	})
	call := newCall("POST", echo.URL)
	call.Body = large
	if got := output(t, perform(t, call))["body"]; got != string(large) {
		t.Errorf("the echo differs")
	}

	call.URL = serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 413 Content Too Large\r\nContent-Length: 0\r\n\r\n")
		t.Cleanup(func() { _ = conn.Close() })
	}).URL
	expectFailure(t, perform(t, call), "http_status", false, "got 413")
}

func TestTLSIsVerifiedAndItsConnectionKept(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		t.Run(protocol, func(t *testing.T) { testTLS(t, protocol) })
	}
}

func testTLS(t *testing.T, protocol string) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.EnableHTTP2 = protocol == "HTTP/2.0"
	server.StartTLS()
	defer server.Close()
	e := newExecutor(t, task.Config{})
	e.TrustOnly(server.Certificate())
	for round := range 4 {
		if round == 3 {
			server.CloseClientConnections()
		}
		if got := output(t, e.Perform(t.Context(), newCall("POST", server.URL)))["body"]; got != protocol {
			t.Errorf("got %v", got)
		}
	}
	if got := connections.Load(); got != 2 {
		t.Errorf("%d connections were opened, want 2", got)
	}
	otherName := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	expectFailure(t, e.Perform(t.Context(), newCall("POST", otherName)), "bad_certificate", true, "is for another host")
}

// corked holds back what is written until the next read, so that several TLS records arrive together.
type corked struct {
	net.Conn
	held bytes.Buffer
}

func (c *corked) Write(p []byte) (int, error) { return c.held.Write(p) }

func (c *corked) Read(p []byte) (int, error) {
	if _, err := c.held.WriteTo(c.Conn); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

type corkedListener struct{ net.Listener }

func (l corkedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &corked{Conn: conn}, err
}

func TestWhatFollowsAnAnswerInsideTLSIsNotTheNextAnswer(t *testing.T) {
	for _, records := range [][]string{
		{"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi", "HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n"},
		{"HTTP/1.1 204 No Content\r\nContent-Length: 2\r\n\r\n", "{}"},
	} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			for _, record := range records {
				_, _ = io.WriteString(conn, record)
			}
			_, _ = io.Copy(io.Discard, conn)
		}))
		server.Listener = corkedListener{server.Listener}
		server.StartTLS()
		defer server.Close()
		e := newExecutor(t, task.Config{})
		e.TrustOnly(server.Certificate())
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			if failure := e.Perform(ctx, newCall("POST", server.URL)).Failure; failure != nil {
				t.Errorf("after %q: %s", records[1], failure.Message)
			}
			cancel()
		}
	}
}

func TestAServerThatAcceptsBeforeItReadsGetsTheWholeBody(t *testing.T) {
	for _, reply := range []string{"Content-Length: 0\r\n\r\n", "Content-Length: 2\r\n\r\nok"} {
		received := make(chan int64, 1)
		call := newCall("POST", serve(t, func(w http.ResponseWriter, r *http.Request) {
			conn, buffered, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			_, _ = io.WriteString(conn, "HTTP/1.1 202 Accepted\r\n"+reply)
			n, _ := io.CopyN(io.Discard, buffered, r.ContentLength)
			received <- n
		}).URL)
		call.Body = bytes.Repeat([]byte("a"), 4_000_000)
		output(t, perform(t, call))
		if got := <-received; got != int64(len(call.Body)) {
			t.Errorf("the step succeeded, but the server got %d of %d bytes", got, len(call.Body))
		}
	}
}

func TestAServerThatAcceptsAndNeverReadsHoldsAnAttemptNoLongerThanItsContext(t *testing.T) {
	call := newCall("POST", serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n")
		t.Cleanup(func() { _ = conn.Close() })
	}).URL)
	call.Body = bytes.Repeat([]byte("a"), 16_000_000)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	output(t, newExecutor(t, task.Config{}).Perform(ctx, call))
}
