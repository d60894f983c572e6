package local

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// ballastBytes spaces out garbage collections, which a live heap of a few megabytes would start dozens of times a second.
	// Without it the benchmark's chain takes 8% more CPU. GOGC=300 saves as much, but multiplies a large heap too,
	// where the ballast adds only its own size.
	ballastBytes = 16 << 20
	// ballastFrom is the least limit on the heap that gets a ballast. It is never touched and so takes no room, but Go counts it against the limit.
	ballastFrom = 512 << 20
)

// Serve is Work, with the handler answering on the listener. When ctx ends it
// stops accepting, and returns once the requests under way are answered too.
func (r *Runtime) Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	if r.limits.Heap >= ballastFrom {
		ballast := make([]byte, ballastBytes)
		defer runtime.KeepAlive(&ballast[0])
	}
	server := &http.Server{
		Handler:           shed(r.budget, r.withMetrics(handler)),
		ConnContext:       withCaller,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		// It counts from the request's head: the body's minute, a sync webhook's six, and one to answer.
		WriteTimeout: 8 * time.Minute,
		// Longer than common proxies keep a connection, so that it is they who close it.
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       slog.NewLogLogger(r.log.Handler(), slog.LevelWarn),
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		r.Work(ctx)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(newDoor(listener, r.budget.Inbound)); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		return server.Shutdown(context.WithoutCancel(ctx))
	})
	return group.Wait()
}

// URL is where a local client reaches a TCP listener.
func URL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
