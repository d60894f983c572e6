package outbound

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
)

// http1Conn is a connection of HTTP/1 that stays open until its request is written.
// net/http closes one 50 ms after the answer, however much of the body is still to go.
type http1Conn struct {
	net.Conn
	mu     sync.Mutex
	upload context.Context
}

// keepOpenFor puts off any Close until upload is done. Nil puts off nothing.
func (c *http1Conn) keepOpenFor(upload context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.upload = upload
}

func (c *http1Conn) Close() error {
	c.mu.Lock()
	upload := c.upload
	c.mu.Unlock()
	if upload == nil {
		return c.Conn.Close()
	}
	context.AfterFunc(upload, func() { _ = c.Conn.Close() })
	return nil
}

// socketOf returns what lies below a connection's wrappers.
func socketOf(conn net.Conn) net.Conn {
	if wrapper, ok := conn.(*http1Conn); ok {
		conn = wrapper.Conn
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn
}
