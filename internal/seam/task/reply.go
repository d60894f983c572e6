package task

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/http"

	"bide/internal/base/budget"
	"bide/internal/base/payload"
	"bide/internal/base/value"
)

// firstRead is how much of a reply is read before its room is taken, so that one that stalls at once holds none.
const firstRead = 8 << 10

// arriving is a reply's body that takes room in the attempt's claim as it is read.
type arriving struct {
	io.ReadCloser
	ctx context.Context
	// declared is the Content-Length, or -1.
	declared int
	read     int
	// covered is how many bytes may be read before more room must be taken.
	covered int
	// copies is how much room each byte takes, since the reader keeps it more than once.
	copies int
}

func newArriving(ctx context.Context, resp *http.Response, copies int) *arriving {
	return &arriving{ReadCloser: resp.Body, ctx: ctx, declared: int(min(resp.ContentLength, 2*value.MaxSize)), covered: firstRead, copies: copies}
}

func (a *arriving) Read(p []byte) (int, error) {
	if a.read >= a.covered {
		covered := 2 * a.read
		if a.declared > a.read {
			covered = a.declared
		}
		if err := budget.ClaimOf(a.ctx).Take(a.ctx, a.copies*(covered-a.covered)); err != nil {
			return 0, err
		}
		a.covered = covered
	}
	n, err := a.ReadCloser.Read(p[:min(len(p), a.covered-a.read)])
	a.read += n
	return n, err
}

// readBody reads and parses a reply, and before each stage waits for the room that it needs.
func readBody(ctx context.Context, resp *http.Response) (any, error) {
	if resp.ContentLength > value.MaxSize && resp.Body != http.NoBody {
		return nil, value.ErrTooLarge
	}
	claim := budget.ClaimOf(ctx)
	sent, plain, err := payload.Read(newArriving(ctx, resp, 2), "")
	encoding := resp.Header.Get("Content-Encoding")
	if err == nil && encoding != "" {
		if err := claim.Take(ctx, 2*inflatedSize(sent)); err != nil {
			return nil, err
		}
		_, plain, err = payload.Read(bytes.NewReader(sent), encoding)
	}
	contentType := resp.Header.Get("Content-Type")
	switch {
	case errors.Is(err, payload.ErrUnsupported), errors.Is(err, payload.ErrCorrupt):
		// The request has had its effect, so what came is kept as it is.
		plain, contentType = sent, ""
	case err != nil:
		return nil, err
	}
	if err := claim.Take(ctx, budget.Decoded(plain)); err != nil {
		return nil, err
	}
	return payload.ParseReply(plain, contentType)
}

// inflatedSize is the size that gzip gives in its last four bytes (RFC 1952).
func inflatedSize(compressed []byte) int {
	if len(compressed) < 4 {
		return 0
	}
	return int(min(binary.LittleEndian.Uint32(compressed[len(compressed)-4:]), value.MaxSize))
}
