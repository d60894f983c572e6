package local

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

var largestBody = strings.Repeat(" ", value.MaxSize)

// crowd is a server. /read reads its body, /hold then waits for the test, and /park closes the body before it waits.
type crowd struct {
	listener pipes
	clients  []net.Conn
	working  atomic.Int32
	finish   chan struct{}
}

const places = 200

func withCrowd(t *testing.T, test func(*testing.T, *crowd)) {
	synctest.Test(t, func(t *testing.T) {
		c := &crowd{listener: pipes{make(chan net.Conn, 5*places), make(chan struct{})}, finish: make(chan struct{})}
		room := budget.ForServer(budget.Limits{Heap: 300 << 20, Files: 4096})
		server := &http.Server{Handler: shed(room, c), ConnContext: withCaller}
		var serving sync.WaitGroup
		serving.Go(func() { _ = server.Serve(newDoor(c.listener, places)) })
		test(t, c)
		close(c.finish)
		for _, client := range c.clients {
			_ = client.Close()
		}
		_ = server.Close()
		serving.Wait()
		time.Sleep(time.Minute)
	})
}

func (c *crowd) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/no-token" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	_, err := inbound.Body(r)
	if refusal, refused := errors.AsType[*problem.Error](err); refused {
		refusal.Write(w)
		return
	}
	if r.URL.Path == "/park" {
		_ = r.Body.Close()
	}
	if r.URL.Path != "/read" {
		c.working.Add(1)
		<-c.finish
	}
}

// send declares a body of that length, and sends what it is given of it. It returns the client's end.
func (c *crowd) send(path string, length int, body, encoding string) net.Conn {
	client, server := net.Pipe()
	c.clients = append(c.clients, client)
	c.listener.accepted <- server
	go func() {
		_, _ = fmt.Fprintf(client, "POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\nContent-Encoding: %s\r\n\r\n", path, length, encoding)
		_, _ = io.Copy(client, io.LimitReader(strings.NewReader(body), int64(len(body))))
	}()
	return client
}

// post returns the answer's status and Retry-After, and how long it took.
func (c *crowd) post(t *testing.T, body string) (status int, retryAfter string, took time.Duration) {
	t.Helper()
	began := time.Now()
	resp, err := http.ReadResponse(bufio.NewReader(c.send("/read", len(body), body, "")), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode, resp.Header.Get("Retry-After"), time.Since(began)
}

// arrive posts that many bodies, and returns how many of all so far are being worked on.
func (c *crowd) arrive(count int, path, body, encoding string) int {
	for range count {
		c.send(path, len(body), body, encoding)
		synctest.Wait()
	}
	return int(c.working.Load())
}

func TestLargeRequestWithoutRoomIsReadAndGets503WhileSmallOnesPass(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		large := c.arrive(16, "/hold", largestBody, "")
		if status, retryAfter, _ := c.post(t, largestBody); status != http.StatusServiceUnavailable || retryAfter == "" {
			t.Errorf("got %d with Retry-After %q", status, retryAfter)
		}
		if all := c.arrive(100, "/hold", strings.Repeat(" ", 20<<10), ""); large != 2 || all != 102 {
			t.Errorf("%d large and %d small requests are worked on, want 2 and 100", large, all-large)
		}
	})
}

func TestCompressedBodyCountsAsWhatItExpandsTo(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, largestBody)
	_ = zipper.Close()
	withCrowd(t, func(t *testing.T, c *crowd) {
		if working := c.arrive(20, "/hold", zipped.String(), "gzip"); working < 1 || working > 2 {
			t.Errorf("%d are worked on, want 1 or 2", working)
		}
	})
}

func TestHandlerThatClosesItsBodyMakesRoom(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		if working := c.arrive(40, "/park", largestBody, ""); working != 40 {
			t.Errorf("%d of 40 got their turn", working)
		}
	})
}

func TestRequestsThatDeclareABodyAndStallTakeNoRoom(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		for range places/2 - 1 {
			c.send("/no-token", smallBody, "", "")
			c.send("/read", value.MaxSize, "{", "")
		}
		synctest.Wait()
		for _, body := range []string{"", largestBody} {
			if status, _, took := c.post(t, body); status != http.StatusOK || took > 0 {
				t.Errorf("%d bytes got %d after %s", len(body), status, took)
			}
		}
	})
}

func TestBodiesThatStallHalfWayGiveTheirRoomUp(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		for range 20 {
			c.send("/read", value.MaxSize, largestBody[:2<<20], "")
			synctest.Wait()
		}
		if status, _, took := c.post(t, largestBody); status != http.StatusOK {
			t.Errorf("got %d after %s", status, took)
		}
	})
}

func TestStalledConnectionsMakeWayAndThoseAtWorkDoNot(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		atWork := c.send("/park", 0, "", "")
		for range 2 * places {
			c.send("/no-token", 100, "", "")
		}
		if status, _, took := c.post(t, "{}"); status != http.StatusOK || took > 3*stall {
			t.Errorf("got %d after %s", status, took)
		}
		if err := atWork.SetDeadline(time.Time{}); err != nil {
			t.Errorf("the request that was being worked on lost its connection: %v", err)
		}
	})
}
