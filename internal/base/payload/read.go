// Package payload turns the body of a webhook or of an HTTP reply into a JSON value.
package payload

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"bide/internal/base/value"
)

var (
	// ErrUnsupported marks a content encoding or a charset that Bide does not know.
	ErrUnsupported = errors.New("not supported")
	// ErrCorrupt marks a body that arrived whole but cannot be decompressed.
	ErrCorrupt = errors.New("the body is not the gzip that its Content-Encoding declares")
)

// A gzip reader holds some 40 KB, and most APIs compress even small replies.
var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

// Read returns a body as it was sent, which is what signatures cover, and with
// its Content-Encoding undone. If either is longer than value.MaxSize, it stops
// there with value.ErrTooLarge. With ErrUnsupported and ErrCorrupt, sent is whole.
func Read(body io.Reader, contentEncoding string) (sent, plain []byte, err error) {
	sent, err = readWithinLimit(body)
	if err != nil || len(sent) == 0 {
		return sent, sent, err
	}
	switch strings.ToLower(strings.TrimSpace(contentEncoding)) {
	case "", "identity", "utf-8": // some senders name their charset here
		return sent, sent, nil
	case "gzip", "x-gzip":
		plain, err = gunzip(sent)
		if err != nil && !errors.Is(err, value.ErrTooLarge) {
			err = fmt.Errorf("%w: %w", ErrCorrupt, err)
		}
		return sent, plain, err
	}
	return sent, nil, fmt.Errorf("the Content-Encoding %.40q is %w; send gzip or an uncompressed body", contentEncoding, ErrUnsupported)
}

func gunzip(compressed []byte) ([]byte, error) {
	reader := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(reader)
	if err := reader.Reset(bytes.NewReader(compressed)); err != nil {
		return nil, err
	}
	return readWithinLimit(reader)
}

func readWithinLimit(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, value.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > value.MaxSize {
		return nil, value.ErrTooLarge
	}
	return data, nil
}
