package task

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bide/internal/engine"
	"bide/internal/workflow"
)

func (e *Executor) performHTTP(ctx context.Context, call *workflow.HTTPCall) engine.Outcome {
	req, err := newRequest(call)
	if err != nil {
		return engine.Outcome{Failure: failureOf(ctx, err, false)}
	}
	once := req.mayNotRepeat(call)
	outcome := e.follow(ctx, call, req)
	// A POST that was answered with "see there" has had its effect. A retry would
	// start again from that POST, whatever went wrong after it.
	if f := outcome.Failure; f != nil && f.Transient && once && !req.mayNotRepeat(call) {
		f.Transient = false
		f.Message += " after a redirect" + mayHaveArrived
	}
	return outcome
}

// follow sends req, and points it at each redirect in turn.
func (e *Executor) follow(ctx context.Context, call *workflow.HTTPCall, req *request) engine.Outcome {
	for redirects := 0; ; redirects++ {
		transport := e.untrusted
		if req.trusted {
			transport = e.trusted
		}
		resp, err := transport.RoundTrip(req.build(ctx))
		if err != nil {
			return engine.Outcome{Failure: failureOf(ctx, err, req.mayNotRepeat(call))}
		}
		body, err := readBody(ctx, resp)
		_ = resp.Body.Close()

		switch {
		case resp.StatusCode/100 == 2 || slices.Contains(call.Accept, resp.StatusCode):
			if err != nil {
				failure := failureOf(ctx, err, req.mayNotRepeat(call))
				failure.Status = resp.StatusCode
				return engine.Outcome{Failure: failure}
			}
			return engine.Outcome{Output: map[string]any{"status": resp.StatusCode, "headers": headersOf(resp), "body": body}}
		case call.NoRedirects || !isRedirect(resp):
			// The status says enough, even if the body could not be read.
			return engine.Outcome{Failure: e.statusFailure(resp, body)}
		case redirects == maxRedirects:
			err = errTooManyRedirects
		default:
			err = req.redirect(resp)
		}
		if err != nil {
			return engine.Outcome{Failure: failureOf(ctx, err, false)}
		}
	}
}

func (e *Executor) statusFailure(resp *http.Response, body any) *engine.Failure {
	return &engine.Failure{
		Code:       "http_status",
		Message:    "got " + strconv.Itoa(resp.StatusCode),
		Transient:  isTransientStatus(resp.StatusCode),
		Status:     resp.StatusCode,
		Body:       body,
		RetryAfter: retryAfter(resp.Header.Get("Retry-After"), e.now),
	}
}

func isTransientStatus(status int) bool {
	return status == http.StatusTooManyRequests || status/100 == 5
}

func headersOf(resp *http.Response) map[string]any {
	headers := make(map[string]any, len(resp.Header))
	for name, values := range resp.Header {
		headers[strings.ToLower(name)] = validText(strings.Join(values, ", "))
	}
	return headers
}

// validText makes what a server sent fit to be a JSON value.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
