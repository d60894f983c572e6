package apitypes

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/core/engine"
)

// Request is what a webhook or a callback was sent.
type Request struct {
	// Body is a JSON value.
	Body   any
	Header http.Header
	Query  url.Values
}

// HeaderValue returns the headers as a JSON object, with their names in lower case.
func (r Request) HeaderValue() map[string]any {
	object := make(map[string]any, len(r.Header))
	for name, values := range r.Header {
		object[strings.ToLower(name)] = validText(strings.Join(values, ", "))
	}
	return object
}

// QueryValue returns the query as a JSON object. It gives a repeated name a list, as a form does.
func (r Request) QueryValue() map[string]any {
	object := make(map[string]any, len(r.Query))
	for name, values := range r.Query {
		if len(values) == 1 {
			object[validText(name)] = validText(values[0])
			continue
		}
		list := make([]any, len(values))
		for i, text := range values {
			list[i] = validText(text)
		}
		object[validText(name)] = list
	}
	return object
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// Answer is what the caller of a sync webhook gets. With neither field set, the run goes on without it.
type Answer struct {
	// Reply is that of a respond step.
	Reply *engine.Reply
	// Ended is how a run without one ended.
	Ended engine.Status
}

// Response returns the status and the JSON, or nil, that the caller gets. The zero Answer's is also that of
// a webhook whose caller does not wait, and run is empty if the delivery started none.
func (a Answer) Response(run string) (status int, body []byte) {
	switch reply := a.Reply; {
	case run == "":
		return http.StatusOK, []byte(`{"run":null}`)
	case reply != nil && (reply.Status == http.StatusNoContent || reply.Status == http.StatusNotModified):
		return reply.Status, nil
	case reply != nil:
		return reply.Status, reply.Body
	case a.Ended == "":
		return http.StatusAccepted, fmt.Appendf(nil, `{"run":%q}`, run)
	case a.Ended == engine.Succeeded:
		status = http.StatusOK
	default:
		status = http.StatusInternalServerError
	}
	return status, fmt.Appendf(nil, `{"run":%q,"status":%q}`, run, a.Ended)
}
