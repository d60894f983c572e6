package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	// idleTimeout keeps well clear of the 1 to 5 s after which servers close an idle connection.
	// A POST that crosses such a close cannot be told from one that arrived.
	idleTimeout = 450 * time.Millisecond
	// DefaultMaxIdle is how many idle connections a transport keeps, unless it is told otherwise.
	DefaultMaxIdle = 512
	maxHeaderBytes = 256 << 10
	// streamBuffer is how much of an HTTP/2 reply may arrive before it is read, and so before it has room.
	streamBuffer = 256 << 10
	// pingAfter finds out a silent HTTP/2 connection, which would otherwise swallow one request after another.
	pingAfter = 30 * time.Second
)

// Transport is an http.Transport that dials through a guard, never sends a POST or PATCH twice,
// and wraps ErrNotSent in the error of a request that cannot have arrived.
// It knows no proxy, since the guard would check the proxy's address and not the host's.
type Transport struct {
	guard Guard
	// TLS is cloned for each connection.
	TLS  *tls.Config
	http *http.Transport
}

// NewTransport returns a Transport that keeps up to maxIdle connections for later requests.
func NewTransport(g Guard, maxIdle int) *Transport {
	t := &Transport{guard: g, TLS: &tls.Config{NextProtos: []string{"h2", "http/1.1"}}}
	t.http = &http.Transport{
		DialContext:            t.dialPlain,
		DialTLSContext:         t.dialTLS,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: streamBuffer, SendPingTimeout: pingAfter},
		DisableCompression:     true,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConns:           maxIdle,
		MaxIdleConnsPerHost:    maxIdle,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	return t
}

// RoundTrip implements http.RoundTripper. A request with a body needs GetBody.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !isWellFormed(req) {
		return nil, ErrMalformed
	}
	for {
		// Each further turn has used up an idle connection, so the loop ends.
		resp, err := newTrip(req).send(t.http)
		if !errors.Is(err, errClosedWhileIdle) {
			return resp, err
		}
	}
}

// isWellFormed finds what net/http would refuse, or send changed.
func isWellFormed(req *http.Request) bool {
	for name, values := range req.Header {
		if !httpguts.ValidHeaderFieldName(name) {
			return false
		}
		for _, value := range values {
			if !httpguts.ValidHeaderFieldValue(value) {
				return false
			}
		}
	}
	return httpguts.ValidHeaderFieldName(req.Method) && httpguts.ValidHostHeader(req.Host)
}

func (t *Transport) dialPlain(ctx context.Context, _, hostPort string) (net.Conn, error) {
	ctx, cancel := connecting(ctx)
	defer cancel()
	socket, err := t.guard.dial(ctx, hostPort)
	if err != nil {
		return nil, err
	}
	return &http1Conn{Conn: socket}, nil
}

func (t *Transport) dialTLS(ctx context.Context, _, hostPort string) (net.Conn, error) {
	ctx, cancel := connecting(ctx)
	defer cancel()
	socket, err := t.guard.dial(ctx, hostPort)
	if err != nil {
		return nil, err
	}
	config := t.TLS.Clone()
	config.ServerName, _, _ = net.SplitHostPort(hostPort) // the guard has split it already
	secure := tls.Client(socket, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = socket.Close()
		return nil, err
	}
	// net/http speaks HTTP/2 only over a bare *tls.Conn.
	if secure.ConnectionState().NegotiatedProtocol == "h2" {
		return secure, nil
	}
	return &http1Conn{Conn: secure}, nil
}

// connecting ends a dial with the request that asked for it. net/http would let it go on,
// and dials to a host that drops packets would then pile up past the budget of connections.
func connecting(dial context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(dial.Value(tripKey{}).(*trip).ctx, connectTimeout)
}
