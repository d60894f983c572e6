// Package gateway serves an http.Handler from a Lambda that stands behind an
// HTTP API, a REST API or a function URL.
package gateway

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"bide/internal/entry/api/problem"
	"bide/internal/service/caller"
)

// patience is a little less than a REST API's 29 seconds, after which its caller gets 504 whatever the function does.
const patience = 28 * time.Second

// maxAnswerBytes is what fits in Lambda's 6 MB once it is in base64, with room for the headers.
const maxAnswerBytes = (6<<20 - 16<<10) / 4 * 3

// Handler is a handler for lambda.Start.
type Handler func(context.Context, Event) (Response, error)

// New adapts the handler. The requests that reach it have lost the stage's
// prefix, and carry their base URL as caller.WithBaseURL sets it. Their
// deadline is when the answer must be on its way.
func New(handler http.Handler) Handler {
	return func(ctx context.Context, event Event) (Response, error) {
		request, baseURL, err := event.request()
		if err != nil {
			return Response{}, fmt.Errorf("read the API Gateway event: %w", err)
		}
		if !event.isFromFunctionURL() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, patience)
			defer cancel()
		}
		answer := &recorder{header: make(http.Header)}
		handler.ServeHTTP(answer, request.WithContext(caller.WithBaseURL(ctx, baseURL)))
		if size := answer.body.Len(); size > maxAnswerBytes {
			// Lambda would refuse it, and the caller would learn nothing of the cause.
			answer = &recorder{header: make(http.Header)}
			problem.New(http.StatusBadGateway, "the request was carried out, but its answer has %d bytes, and on AWS at most %d fit", size, maxAnswerBytes).Write(answer)
		}
		return answer.response(event.isV2()), nil
	}
}
