package scenario

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"bide/internal/base/payload"
	"bide/internal/core/engine"
)

// network is the task executor's transport. It answers at once from the mocks,
// and notes how long that would have taken.
type network struct {
	mocks []mock
	// served counts, for each mock, the replies that it has given.
	served []int
	// strays has, for each host, the first request that fitted no mock.
	strays map[string]Request

	// These describe the attempt that is being made.
	attempt  *engine.Attempt
	requests []Request
	took     time.Duration
}

func (n *network) begin(attempt *engine.Attempt) {
	n.attempt = attempt
	n.requests = nil
	n.took = 0
}

// RoundTrip implements http.RoundTripper.
func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := requestOf(r)
	if err != nil {
		return nil, err
	}
	reply := n.next(r)
	n.took += reply.takes
	switch {
	case reply.fault == noConnection:
		err = &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	case n.took > n.attempt.Timeout:
		err = context.DeadlineExceeded
	case reply.fault == dropped:
		err = io.ErrUnexpectedEOF
	default:
		request.Status = reply.status
	}
	n.requests = append(n.requests, request)
	n.took = min(n.took, n.attempt.Timeout)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: reply.status, Header: reply.header, ContentLength: int64(len(reply.body)), Body: io.NopCloser(bytes.NewReader(reply.body)),
	}, nil
}

func (n *network) next(r *http.Request) reply {
	url := r.URL.String()
	for i := range n.mocks {
		if m := &n.mocks[i]; m.matches(n.attempt.Step.ID, r.Method, url) {
			n.served[i]++
			return m.replies[min(n.served[i], len(m.replies))-1]
		}
	}
	host := strings.ToLower(r.URL.Hostname())
	if _, noted := n.strays[host]; !noted && url != standInURL {
		n.strays[host] = Request{Method: r.Method, URL: url}
	}
	return unmocked
}

// missedMock is a mock that was never reached, with a request to its host that fitted none. That is how a mistyped URL shows.
type missedMock struct {
	index int
	stray Request
}

func (n *network) missedMocks() []missedMock {
	var missed []missedMock
	for i, m := range n.mocks {
		if stray, found := n.strays[m.host()]; found && n.served[i] == 0 {
			missed = append(missed, missedMock{i, stray})
		}
	}
	return missed
}

func requestOf(r *http.Request) (Request, error) {
	request := Request{Method: r.Method, URL: r.URL.String(), Headers: make(map[string]any, len(r.Header))}
	for name, values := range r.Header {
		request.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	if r.Body == nil {
		return request, nil
	}
	body, err := io.ReadAll(r.Body)
	if contentType := r.Header.Get("Content-Type"); err == nil && strings.Contains(contentType, "json") {
		request.Body, err = payload.ParseReply(body, contentType)
	} else {
		request.Body = string(body)
	}
	return request, err
}
