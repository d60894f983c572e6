package client

import (
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"
)

func TestARunIsAskedForOnceWhenAnHTTP2ServerResetsTheStream(t *testing.T) {
	var requests atomic.Int32
	resetFirstStream := func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		framer := http2.NewFramer(conn, conn)
		_ = framer.WriteSettings()
		for {
			frame, err := framer.ReadFrame()
			if err != nil {
				return
			}
			if head, isRequest := frame.(*http2.HeadersFrame); isRequest {
				if requests.Add(1) > 1 {
					return
				}
				_ = framer.WriteRSTStream(head.StreamID, http2.ErrCodeProtocol)
			}
		}
	}
	server := httptest.NewUnstartedServer(nil)
	server.EnableHTTP2 = true
	server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": resetFirstStream}
	server.StartTLS()
	defer server.Close()
	defer server.CloseClientConnections()
	c := New(Config{URL: server.URL})
	c.http.Transport = server.Client().Transport

	if _, err := c.Runs.Start(t.Context(), "order", map[string]any{"id": 7}); err == nil {
		t.Error("the command succeeded with no answer")
	}
	if got := requests.Load(); got != 1 {
		t.Errorf("the server saw %d requests, want 1", got)
	}
}
