package local

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/entry/api/inbound"
)

const (
	// Requests that declare up to smallBody have a share of their own, so that they never wait behind large ones.
	smallBody  = 64 << 10
	smallShare = "/small requests"
	largeShare = "/large requests"
	// A client counts as stalled from when it last added this much to its body.
	leastProgress = 4 << 10
)

// shed makes each request draw on the budget: for its body's bytes as they arrive, so that declaring one takes nothing,
// and through its context for decoding them. A handler that goes on waiting gives its room back by closing the body.
func shed(b *budget.Budget, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		share := smallShare
		if r.ContentLength < 0 || r.ContentLength > smallBody || r.Header.Get("Content-Encoding") != "" {
			share = largeShare
		}
		from := r.Context().Value(callerKey{}).(*caller)
		body := &weighedBody{ReadCloser: r.Body, ctx: r.Context(), from: from, arrived: b.Bodies.Claim(share), decoded: b.Work.Claim(share)}
		from.work()
		defer body.finish()
		// net/http looks at the body of its own request once the handler is done.
		weighed := r.WithContext(budget.WithClaim(r.Context(), body.decoded))
		weighed.Body = body
		next.ServeHTTP(w, weighed)
	})
}

// weighedBody holds its request's room. Where there is none, reading it fails with the problem to answer.
type weighedBody struct {
	io.ReadCloser
	ctx              context.Context
	from             *caller
	arrived, decoded *budget.Claim

	read int
	// progressAt is how much had been read at progressTime.
	progressAt   int
	progressTime time.Time
	waited       time.Duration
	refused      bool
}

func (b *weighedBody) Read(p []byte) (int, error) {
	if b.progressTime.IsZero() || b.read-b.progressAt >= leastProgress {
		b.progressAt = b.read
		b.progressTime = time.Now()
	}
	b.from.waitSince(b.progressTime)
	n, err := b.ReadCloser.Read(p)
	b.from.work()
	b.read += n
	if errors.Is(err, os.ErrDeadlineExceeded) || !b.makeRoom() {
		b.refused = true
		return 0, inbound.Overloaded()
	}
	b.from.holdsRoom.Store(err == nil && b.arrived.Held() > 0)
	return n, err
}

// makeRoom waits for room for what has been read, and meanwhile has stalled clients give theirs up.
func (b *weighedBody) makeRoom() bool {
	granted := b.arrived.Ask(b.read)
	for granted != nil && b.waited < inbound.Patience {
		b.from.door.cutOffStalledBodies()
		began := time.Now()
		select {
		case <-granted:
			granted = nil
		case <-time.After(stall / 2):
		case <-b.ctx.Done():
			return false
		}
		b.waited += time.Since(began)
		b.progressTime = time.Time{} // the wait was not the client's
	}
	return granted == nil
}

func (b *weighedBody) Close() error {
	b.release()
	return b.ReadCloser.Close()
}

func (b *weighedBody) release() {
	b.from.holdsRoom.Store(false)
	b.arrived.Close()
	b.decoded.Close()
}

// finish is called after the handler, when it is the client's turn again.
func (b *weighedBody) finish() {
	b.release()
	b.from.waitSince(time.Now())
	// Most clients send the whole body before they read, and would else see a broken connection in place of the answer.
	for left := value.MaxSize; b.refused && left >= 0; left -= smallBody {
		// A body that was cut off has had its deadline. It holds no room now, so it can be given more time.
		_ = b.from.SetReadDeadline(time.Now().Add(inbound.Patience)) // it fails only for a connection that is closed
		if _, err := io.CopyN(io.Discard, b.ReadCloser, smallBody); err != nil {
			return
		}
		b.from.waitSince(time.Now())
	}
}
