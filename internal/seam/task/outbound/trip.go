package outbound

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
)

// bufferedBody fits in the sockets' buffers, so that it is written before any answer can matter.
const bufferedBody = 16 << 10

var (
	errClosedWhileIdle = errors.New("the server had closed the idle connection")
	errNoAnswer        = errors.New("the connection ended without an answer")
)

type tripKey struct{}

// trip follows one request through net/http, which by itself sends a request again when a reused
// connection dies, and on HTTP/2 without end for as long as the server resets its stream.
type trip struct {
	original *http.Request
	ctx      context.Context
	cancel   context.CancelCauseFunc
	trace    httptrace.ClientTrace
	// sends counts how often the request's head was written, of the maxSends that are allowed.
	sends    atomic.Int32
	maxSends int32
	// connected says that the request has had a connection, and reused that the last one was an idle one of HTTP/1.
	connected, reused bool
	// discarded says that its connection was closed before the request could be written to it.
	discarded atomic.Bool
	// upload is nil for a small body. It is done once a large one is written, or need not be.
	upload    context.Context
	endUpload context.CancelFunc
}

func newTrip(req *http.Request) *trip {
	t := &trip{original: req, maxSends: 1}
	if IsIdempotent(req.Method) {
		t.maxSends = 2
	}
	t.ctx, t.cancel = context.WithCancelCause(req.Context())
	t.trace = httptrace.ClientTrace{GetConn: t.getConn, GotConn: t.gotConn, WroteHeaders: t.wroteHeaders}
	if req.ContentLength > bufferedBody {
		t.upload, t.endUpload = context.WithCancel(t.ctx)
		t.trace.WroteRequest = func(httptrace.WroteRequestInfo) { t.endUpload() }
	}
	return t
}

func (t *trip) send(via *http.Transport) (*http.Response, error) {
	req := t.original.WithContext(httptrace.WithClientTrace(context.WithValue(t.ctx, tripKey{}, t), &t.trace))
	if req.GetBody != nil {
		req.Body, _ = req.GetBody() // it reads from memory
	}
	if !IsIdempotent(req.Method) {
		// HTTP/2 then gives the server's reason for dropping the request, in place of trying again.
		req.GetBody = nil
	}
	resp, err := via.RoundTrip(req)
	if err != nil {
		err = t.explain(err)
		t.cancel(err)
		return nil, err
	}
	if t.upload != nil && resp.StatusCode/100 != 2 {
		t.endUpload()
	}
	body := &replyBody{ReadCloser: resp.Body, trip: t}
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols || req.Method == http.MethodHead {
		resp.Body = http.NoBody
		return resp, body.Close()
	}
	resp.Body = body
	return resp, nil
}

func (t *trip) spent() bool { return t.sends.Load() >= t.maxSends }

func (t *trip) getConn(string) {
	t.reused = false
	t.discarded.Store(false)
	if t.spent() {
		t.cancel(errNoAnswer)
	}
}

// gotConn is called just before each write of the request, and so is the last place to stop one.
func (t *trip) gotConn(info httptrace.GotConnInfo) {
	conn, isHTTP1 := info.Conn.(*http1Conn)
	t.connected = true
	t.reused = isHTTP1 && info.Reused
	socket := socketOf(info.Conn)
	// HTTP/2 writes nothing once the context has ended. HTTP/1 does, unless its connection is closed.
	if t.spent() {
		t.cancel(errNoAnswer)
	}
	mustNotWrite := t.spent() && isHTTP1
	// net/http learns of a close only once its reading goroutine has had a turn, which a busy process puts off.
	discard := mustNotWrite || info.WasIdle && peerHasClosed(socket)
	t.discarded.Store(discard)
	if discard {
		_ = socket.Close()
	} else if isHTTP1 {
		conn.keepOpenFor(t.upload)
	}
}

func (t *trip) wroteHeaders() {
	if !t.discarded.Load() {
		t.sends.Add(1)
	}
}

// explain says in the error whether the request may have arrived.
func (t *trip) explain(err error) error {
	sends := t.sends.Load()
	ended := t.original.Context().Err()
	switch {
	case ended != nil && t.connected:
		// The goroutine that writes may not have reported yet.
		return ended
	case sends == 1 && isUnprocessed(err):
		return Unsent(err)
	case sends > 0:
		// err is left out, since it may be that of a later dial, which would read as if nothing was sent.
		return errNoAnswer
	case ended == nil && (t.discarded.Load() || t.reused):
		return errClosedWhileIdle
	}
	return Unsent(err)
}

// isUnprocessed knows the two ways in which an HTTP/2 server promises that it has not acted on
// a request (RFC 9113, section 8.7). net/http has no types for them.
func isUnprocessed(err error) bool {
	text := err.Error()
	return strings.HasPrefix(text, "http2: Transport: cannot retry err") &&
		(strings.Contains(text, "REFUSED_STREAM") || strings.Contains(text, "graceful shutdown GOAWAY"))
}

// replyBody ends its trip when it is closed.
type replyBody struct {
	io.ReadCloser
	trip *trip
}

func (b *replyBody) Close() error {
	// A server that says yes before it has read the request still gets all of it. The attempt's context ends that wait too.
	if b.trip.upload != nil {
		<-b.trip.upload.Done()
	}
	_ = b.ReadCloser.Close() // what was read stands
	b.trip.cancel(nil)
	return nil
}
