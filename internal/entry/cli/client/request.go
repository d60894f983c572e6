package client

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/base/value"
)

// request is one call. A body of bytes is a document, and any other is sent as JSON.
type request struct {
	method string
	// path lists the segments after /api.
	path  []string
	query url.Values
	body  any
}

func to(method string, path ...string) request {
	return request{method: method, path: path, query: url.Values{}}
}

// with adds a parameter, unless it is empty.
func (r request) with(name, text string) request {
	if text != "" {
		r.query.Set(name, text)
	}
	return r
}

func (r request) withFlag(name string, on bool) request {
	if on {
		r.query.Set(name, "true")
	}
	return r
}

func (r request) sending(body any) request {
	r.body = body
	return r
}

func (r request) build(ctx context.Context, base string) (_ *http.Request, err error) {
	address := base + "/api"
	for _, segment := range r.path {
		// Dots too, or a segment of dots alone would lead to another route.
		address += "/" + strings.ReplaceAll(url.PathEscape(segment), ".", "%2E")
	}
	if len(r.query) > 0 {
		address += "?" + r.query.Encode()
	}
	body, isDocument := r.body.([]byte)
	mediaType := "application/yaml"
	if r.body != nil && !isDocument {
		if body, err = value.Encode(r.body); err != nil {
			return nil, err
		}
		mediaType = "application/json"
	}
	built, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(body))
	if err == nil && body != nil {
		built.Header.Set("Content-Type", mediaType)
	}
	return built, err
}
