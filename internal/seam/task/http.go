package task

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

func (e *Executor) performHTTP(ctx context.Context, call *workflow.HTTPCall) engine.Outcome {
	req, err := newRequest(call)
	if err != nil {
		return engine.Outcome{Failure: failureOf(ctx, err, mayRepeat)}
	}
	outcome := e.follow(ctx, call, req)
	outcome.Redirected = req.redirected
	outcome.SeeOther = req.seeOther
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
			return engine.Outcome{Failure: failureOf(ctx, err, req.repetition(call))}
		}
		body, err := readBody(ctx, resp)
		_ = resp.Body.Close()

		switch {
		case resp.StatusCode/100 == 2 || slices.Contains(call.Accept, resp.StatusCode):
			if err != nil {
				failure := failureOf(ctx, err, req.repetition(call))
				failure.Status = resp.StatusCode
				return engine.Outcome{Failure: failure}
			}
			return engine.Outcome{Output: map[string]any{"status": resp.StatusCode, "headers": headersOf(resp), "body": body}}
		case call.NoRedirects || !isRedirect(resp):
			// The status says enough, even if the body could not be read.
			failure := e.statusFailure(resp, body)
			if req.repetition(call) == atMostOnce {
				keepFromRepeating(failure)
			}
			return engine.Outcome{Failure: failure}
		case redirects == maxRedirects:
			return engine.Outcome{Failure: failureOf(ctx, errTooManyRedirects, mayRepeat)}
		}
		req.redirected = true
		target, err := req.location(resp.Header.Get("Location"))
		if err != nil {
			return engine.Outcome{Failure: failureOf(ctx, err, mayRepeat)}
		}
		if !req.redirect(resp.StatusCode, target) {
			return engine.Outcome{Failure: movedFailure(call, resp.StatusCode, target, body)}
		}
	}
}

// statusOriginTimeout is Cloudflare's 504.
const statusOriginTimeout = 524

// keepFromRepeating makes a failure final if it is a gateway's, which has passed the request on and got no answer.
func keepFromRepeating(failure *engine.Failure) {
	if failure.Status == http.StatusGatewayTimeout || failure.Status == statusOriginTimeout {
		failure.Transient = false
		failure.Message += mayHaveArrived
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
