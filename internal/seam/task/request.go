package task

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/core/workflow"
	"bide/internal/seam/task/outbound"
)

var (
	userAgent  = []string{"Bide"}
	acceptGzip = []string{"gzip"}
)

// request is what an http step is about to send. Redirects change it.
type request struct {
	method  string
	url     *url.URL
	header  http.Header
	body    []byte
	trusted bool

	// redirected says that the step's own URL has answered with a redirect, and seeOther is the URL of a GET that has taken its place.
	redirected bool
	seeOther   string
}

func newRequest(call *workflow.HTTPCall) (*request, error) {
	target, err := url.Parse(call.URL)
	if err != nil || !isWebURL(target) {
		return nil, errInvalidURL
	}
	r := &request{method: call.Method, url: target, header: call.Header, body: call.Body, trusted: call.Trusted}
	if call.SeeOther == "" {
		return r, nil
	}
	page, err := r.location(call.SeeOther)
	if err != nil {
		return nil, err
	}
	r.replaceByGet(page)
	return r, nil
}

func (r *request) repetition(call *workflow.HTTPCall) repetition {
	return repetitionOf(call.Idempotent || outbound.IsIdempotent(r.method))
}

// build returns a request with a header map of its own.
func (r *request) build(ctx context.Context) *http.Request {
	header := make(http.Header, len(r.header)+2)
	header["User-Agent"] = userAgent
	// A part of a compressed body cannot be decompressed.
	if r.header["Range"] == nil {
		header["Accept-Encoding"] = acceptGzip
	}
	if user := r.url.User; user != nil {
		password, _ := user.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	for name, values := range r.header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	// net/url escapes a space in a path, but would send one in a query as it is.
	r.url.RawQuery = strings.ReplaceAll(r.url.RawQuery, " ", "%20")

	req := http.Request{Method: r.method, URL: r.url, Header: header, Host: header.Get("Host")}
	if len(r.body) > 0 {
		setBody(&req, r.body)
	}
	return req.WithContext(ctx)
}

// setBody gives req a body that can be read again.
func setBody(req *http.Request, body []byte) {
	req.ContentLength = int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
}

func isWebURL(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
