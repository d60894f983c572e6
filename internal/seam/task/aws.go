package task

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task/outbound"
)

// transientCodes are transient, though their status and the SDK's lists do not say so.
var transientCodes = []string{
	// Lambda's, for a function that is still being created or restored.
	"ResourceConflictException", "SnapStartNotReadyException", "SnapStartRegenerationFailureException", "CodeArtifactUserPendingException",
	// Those of an entry of PutEvents.
	"InternalFailure", "InternalException",
}

const codeAWS = "aws_error"

// sdkCopies is how many times its length a reply from AWS is taken to need, once it is read and decoded.
const sdkCopies = 8

var errorCodePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.]{0,79}$`)

// callTarget is callAWS for a step that names a target. send gets it located.
func (e *Executor) callTarget(ctx context.Context, target workflow.Target, idempotent bool, send func(aws.Config, workflow.Target) error) *engine.Failure {
	target, failure := e.locate(ctx, target)
	if failure != nil {
		return failure
	}
	return e.callAWS(ctx, target.Region, repetitionOf(idempotent), func(sdk aws.Config) error { return send(sdk, target) })
}

// callAWS gives send a configuration with which a request is made at most once, and describes its error.
func (e *Executor) callAWS(ctx context.Context, region string, repeat repetition, send func(aws.Config) error) *engine.Failure {
	sdk, failure := e.account.load(ctx)
	if failure != nil {
		return failure
	}
	x := &exchange{transport: e.trusted}
	sdk.Region, sdk.HTTPClient = region, x
	sdk.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	sdk.RetryMaxAttempts = 0

	if err := send(sdk); err != nil {
		return x.failure(ctx, err, repeat, e.now)
	}
	return nil
}

// awsFailure keeps AWS's own message in the body, since it names the target.
func awsFailure(status int, code, message string) *engine.Failure {
	_, isRetryable := retry.DefaultRetryableErrorCodes[code]
	_, isThrottle := retry.DefaultThrottleErrorCodes[code]
	// SNS and SQS each have spellings of their own, such as Throttled and KmsThrottled.
	isThrottle = isThrottle || strings.Contains(code, "Throttl")

	name := strconv.Itoa(status)
	if errorCodePattern.MatchString(code) && code != "UnknownError" {
		name = code
	}
	return &engine.Failure{
		Code: codeAWS, Message: "got " + name + " from AWS", Status: status,
		Body: map[string]any{"code": validText(code), "message": validText(message)},
		Transient: isRetryable || isThrottle || slices.Contains(transientCodes, code) ||
			status == http.StatusRequestTimeout || isTransientStatus(status),
	}
}

// exchange carries one request of the SDK, and notes how it went. The SDK's own error
// does not say whether a request that timed out had been sent.
type exchange struct {
	transport  http.RoundTripper
	err        error
	status     int
	retryAfter string
}

// Do implements aws.HTTPClient.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	// The transport needs to know a body's length, and to read it again.
	if req.Body != nil {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		setBody(req, body)
	}
	resp, err := x.transport.RoundTrip(req)
	x.err = err
	if err == nil {
		x.status = resp.StatusCode
		x.retryAfter = resp.Header.Get("Retry-After")
		resp.Body = newArriving(req.Context(), resp, sdkCopies)
	}
	return resp, err
}

// failure describes the error that the SDK gave for the exchange.
func (x *exchange) failure(ctx context.Context, err error, repeat repetition, now func() time.Time) *engine.Failure {
	tried := x.status != 0 || x.err != nil
	switch {
	case !tried && ctx.Err() != nil:
		return failureOf(ctx, outbound.ErrNotSent, mayRepeat)
	case !tried:
		return notSetUp("could not make a request to AWS; check the region, the endpoint and the credentials")
	case x.status < http.StatusMultipleChoices:
		// There was no answer, or a success that could not be read.
		return failureOf(ctx, cmp.Or(x.err, err), repeat)
	}

	var code, message string
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		code, message = refusal.ErrorCode(), refusal.ErrorMessage()
	}
	failure := awsFailure(x.status, code, message)
	failure.RetryAfter = retryAfter(x.retryAfter, now)
	if repeat == atMostOnce {
		keepFromRepeating(failure)
	}
	return failure
}

// nameOrARN is how Lambda and EventBridge take a located target.
func nameOrARN(t workflow.Target) *string {
	if t.Partition == "" {
		return &t.Name
	}
	return aws.String(t.ARN())
}

// unlessEmpty leaves out an optional parameter, which AWS would refuse if it were empty.
func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
