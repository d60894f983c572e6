package task_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"bide/internal/base/value"
	"bide/internal/seam/task"
)

const busARN = "arn:aws:events:us-east-1:123456789012:event-bus/bide"

// awsSteps has a step for each service, open at its end for more keys.
var awsSteps = map[string]string{
	"lambda": `lambda: {function: s3cret`,
	"sqs":    `sqs: {queue: s3cret, body: b`,
	"sns":    `sns: {topic: s3cret, message: m`,
	"events": `emit: {source: s, detail_type: t`,
	"ses":    `email: {to: s3cret@example.com, subject: s`,
}

func stackConfig(sdk aws.Config, allowed ...string) task.Config {
	return task.Config{MailFrom: "Shop <shop@example.com>", AllowedTargets: allowed, Stack: &task.Stack{AWS: sdk, BusARN: busARN, FunctionPrefix: "bide-"}}
}

func fakeAWS(endpoint string) aws.Config {
	return aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "dummy", ""), BaseEndpoint: &endpoint, RetryMaxAttempts: 5}
}

// onStack returns an executor that may reach anything, and a count of the requests that it makes.
func onStack(t *testing.T, handler http.HandlerFunc) (*task.Executor, *atomic.Int32) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	})
	return newExecutor(t, stackConfig(fakeAWS(server.URL), "arn:*")), &requests
}

// refusing answers with an error in the protocol of the service that is asked.
func refusing(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Amzn-Errortype", code)
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(status)
		if strings.Contains(r.Header.Get("Content-Type"), "form") {
			_, _ = fmt.Fprintf(w, `<ErrorResponse><Error><Code>%s</Code><Message>about s3cret</Message></Error></ErrorResponse>`, code)
		} else {
			_, _ = fmt.Fprintf(w, `{"__type": %q, "message": "about s3cret"}`, code)
		}
	}
}

func answering(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func hangingUp(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	panic(http.ErrAbortHandler)
}

func TestAWSErrorsAreTransientOnlyIfTheyPassAndTheSDKRepeatsNone(t *testing.T) {
	for _, c := range []struct {
		service   string
		status    int
		code      string
		transient bool
	}{
		{"lambda", 429, "TooManyRequestsException", true},
		{"lambda", 500, "ServiceException", true},
		{"lambda", 409, "ResourceConflictException", true},
		{"lambda", 408, "SnapStartTimeoutException", true},
		{"lambda", 404, "ResourceNotFoundException", false},
		{"lambda", 403, "AccessDeniedException", false},
		{"sqs", 400, "RequestThrottled", true},
		{"sqs", 400, "KmsThrottled", true},
		{"sqs", 400, "QueueDoesNotExist", false},
		{"sns", 429, "Throttled", true},
		{"sns", 400, "KMSThrottling", true},
		{"sns", 400, "InvalidParameter", false},
		{"events", 400, "ThrottlingException", true},
		{"events", 500, "InternalException", true},
		{"ses", 429, "TooManyRequestsException", true},
		{"ses", 400, "MessageRejected", false},
	} {
		t.Run(c.service+" "+c.code, func(t *testing.T) {
			e, requests := onStack(t, refusing(c.status, c.code))
			outcome := e.Perform(t.Context(), callOf(t, awsSteps[c.service]+"}", nil))
			expectFailure(t, outcome, "aws_error", c.transient, "got "+c.code)
			f := outcome.Failure
			expectEqual(t, []any{requests.Load(), f.Status, f.RetryAfter, f.Body.(object)["code"]}, []any{int32(1), c.status, 7 * time.Second, c.code})
		})
	}
}

func TestAGatewaysErrorPageIsTransient(t *testing.T) {
	e, _ := onStack(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", http.StatusServiceUnavailable) })
	for _, step := range awsSteps {
		expectFailure(t, e.Perform(t.Context(), callOf(t, step+"}", nil)), "aws_error", true, "got 503")
	}
}

func TestAnUnansweredAWSCallIsMadeOnceAndRetriedOnlyIfIdempotent(t *testing.T) {
	cutShort := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, " ")
	}
	for service, step := range awsSteps {
		for name, handler := range map[string]http.HandlerFunc{"hangs up": hangingUp, "stops short": cutShort} {
			t.Run(service+" "+name, func(t *testing.T) {
				e, requests := onStack(t, handler)
				expectFailure(t, e.Perform(t.Context(), callOf(t, step+"}", nil)), "no_answer", false, "may have arrived")
				expectFailure(t, e.Perform(t.Context(), callOf(t, step+", idempotent: true}", nil)), "no_answer", true, "")
				expectEqual(t, requests.Load(), int32(2))
			})
		}
	}
}

func TestAnAWSCallThatWasNeverSentIsTransient(t *testing.T) {
	server := serve(t, hangingUp)
	server.Close()
	e := newExecutor(t, stackConfig(fakeAWS(server.URL), "arn:*"))
	expired, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	for _, step := range awsSteps {
		expectFailure(t, e.Perform(t.Context(), callOf(t, step+"}", nil)), "no_connection", true, "refused")
		expectFailure(t, e.Perform(expired, callOf(t, step+"}", nil)), "timeout", true, "before it could connect")
	}
}

func TestAFunctionGetsItsPayloadAndItsResultIsParsed(t *testing.T) {
	e, _ := onStack(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("X-Amz-Invocation-Type") == "Event" {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		_, _ = fmt.Fprintf(w, `{"path": %q, "got": %s}`, r.URL.Path, body)
	})
	call := callOf(t, `lambda: {function: "resize:live", payload: {id: "$X"}}`, data{"x": 820982911946154508})
	expectEqual(t, output(t, e.Perform(t.Context(), call)), object{"status": 200, "payload": object{
		"path": "/2015-03-31/functions/arn:aws:lambda:us-east-1:123456789012:function:resize:live/invocations",
		"got":  object{"id": 820982911946154508},
	}})
	expectEqual(t, output(t, e.Perform(t.Context(), callOf(t, `lambda: {function: f, async: true}`, nil))), object{"status": 202, "payload": nil})
}

func TestAFunctionErrorInsideA200IsAFinalFailure(t *testing.T) {
	e, _ := onStack(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
		_, _ = io.WriteString(w, `{"errorMessage": "s3cret"}`)
	})
	outcome := e.Perform(t.Context(), callOf(t, `lambda: {function: f, idempotent: true}`, nil))
	expectFailure(t, outcome, "function_error", false, "from the function")
	expectEqual(t, outcome.Failure.Body, object{"errorMessage": "s3cret"})
}

func TestAFunctionsResultPastTheLimitIsAFinalFailure(t *testing.T) {
	e, _ := onStack(t, answering(`"`+strings.Repeat("a", value.MaxSize)+`"`))
	expectFailure(t, e.Perform(t.Context(), callOf(t, `lambda: {function: f}`, nil)), "too_large", false, "4 MB")
}

func TestAFailedEntryInsideASuccessfulPutEventsIsAFailure(t *testing.T) {
	for code, transient := range map[string]bool{"InternalFailure": true, "ThrottlingException": true, "MalformedDetail": false, "AccessDeniedException": false} {
		e, _ := onStack(t, answering(`{"FailedEntryCount": 1, "Entries": [{"ErrorCode": "`+code+`", "ErrorMessage": "s3cret"}]}`))
		expectFailure(t, e.Perform(t.Context(), callOf(t, awsSteps["events"]+"}", nil)), "aws_error", transient, code)
	}
}

func TestAQueueIsSentWhatTheStepSays(t *testing.T) {
	requests := make(chan object, 1)
	e, _ := onStack(t, func(w http.ResponseWriter, r *http.Request) {
		var request object
		_ = json.NewDecoder(r.Body).Decode(&request)
		requests <- request
		_, _ = io.WriteString(w, `{"MessageId": "m"}`)
	})
	for step, want := range map[string]object{
		`sqs: {queue: q, json: {a: 1}, delay: 1500ms}`: {
			"QueueUrl": "https://sqs.us-east-1.amazonaws.com/123456789012/q", "MessageBody": `{"a":1}`, "DelaySeconds": 2.0},
		`sqs: {queue: "https://sqs.eu-west-1.elsewhere.test/210987654321/q.fifo", body: b, group: 7}`: {
			"QueueUrl": "https://sqs.eu-west-1.amazonaws.com/210987654321/q.fifo", "MessageBody": "b", "MessageGroupId": "7", "MessageDeduplicationId": "key-1"},
		`sqs: {queue: "arn:aws-cn:sqs:cn-north-1:210987654321:q.fifo", body: b, group: g, dedupe: d}`: {
			"QueueUrl": "https://sqs.cn-north-1.amazonaws.com.cn/210987654321/q.fifo", "MessageBody": "b", "MessageGroupId": "g", "MessageDeduplicationId": "d"},
	} {
		output(t, e.Perform(t.Context(), callOf(t, step, nil)))
		expectEqual(t, <-requests, want)
	}
}

func TestLocallyAnEventGoesToBidesOwnBusWithItsDepthAndAStableID(t *testing.T) {
	var got object
	var err error
	e := newExecutor(t, task.Config{
		Emit: func(_ context.Context, envelope object) error { got = envelope; return err },
		Now:  func() time.Time { return time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC) },
	})
	call := callOf(t, `emit: {source: shop, detail_type: Order paid, detail: {id: "$X"}}`, data{"x": 7})
	expectEqual(t, output(t, e.Perform(t.Context(), call)), object{"event_id": "key-1"})
	expectEqual(t, got, object{
		"version": "0", "id": "key-1", "time": "2027-03-01T09:00:00Z", "resources": []any{"bide:depth:3", "bide:key:key-1"},
		"source": "shop", "detail-type": "Order paid", "detail": object{"id": 7},
	})
	err = errors.New("the disk is full")
	expectFailure(t, e.Perform(t.Context(), call), "bus_error", true, "Bide's bus")
	expectFailure(t, newExecutor(t, task.Config{}).Perform(t.Context(), call), "not_set_up", false, "no bus")
}

func TestOnlyTheWorkerLinksTheClientsOfTasks(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "bide/functions/trigger", "bide/functions/api", "bide/functions/sweeper").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, linked)
	}
	for _, banned := range []string{"bide/internal/seam/task", "go-mail", "service/sesv2", "service/sns", "service/sqs", "service/eventbridge"} {
		if strings.Contains(string(linked), banned+"\n") {
			t.Errorf("a Lambda other than the worker links %s", banned)
		}
	}
}

// Each call builds a client of its own, which this keeps an eye on.
func BenchmarkSQS(b *testing.B) {
	e := newExecutor(b, stackConfig(fakeAWS(serve(b, answering(`{"MessageId": "m"}`)).URL), "arn:*"))
	call := callOf(b, awsSteps["sqs"]+"}", nil)
	b.ReportAllocs()
	for b.Loop() {
		if failure := e.Perform(b.Context(), call).Failure; failure != nil {
			b.Fatal(failure)
		}
	}
}
