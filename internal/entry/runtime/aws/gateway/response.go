package gateway

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
)

// Response is an answer in the payload format of its Event.
type Response struct {
	StatusCode int `json:"statusCode"`
	// Body is always sent in base64. That is a third longer than the body, whereas
	// text escaped for JSON can be six times as long, and so pass Lambda's 6 MB.
	Body            []byte `json:"body,omitempty"`
	IsBase64Encoded bool   `json:"isBase64Encoded"`

	// Format 1.0.
	MultiValueHeaders http.Header `json:"multiValueHeaders,omitempty"`

	// Format 2.0.
	Headers map[string]string `json:"headers,omitempty"`
	Cookies []string          `json:"cookies,omitempty"`
}

// recorder is an http.ResponseWriter that keeps the answer in memory.
type recorder struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) {
	if r.status == 0 && status >= http.StatusOK {
		r.status = status
	}
}

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(data)
}

func (r *recorder) response(v2 bool) Response {
	response := Response{StatusCode: cmp.Or(r.status, http.StatusOK), Body: r.body.Bytes(), IsBase64Encoded: r.body.Len() > 0}
	// net/http does the same, so a handler answers alike on both runtimes.
	if _, typed := r.header["Content-Type"]; !typed && r.body.Len() > 0 {
		r.header.Set("Content-Type", http.DetectContentType(response.Body))
	}
	if !v2 {
		response.MultiValueHeaders = r.header
		return response
	}
	response.Cookies = r.header.Values("Set-Cookie")
	r.header.Del("Set-Cookie")
	response.Headers = make(map[string]string, len(r.header))
	for name, values := range r.header {
		response.Headers[name] = strings.Join(values, ", ")
	}
	return response
}
