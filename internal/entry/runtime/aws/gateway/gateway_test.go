package gateway_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/google/go-cmp/cmp"

	"bide/internal/entry/runtime/aws/gateway"
)

// seen is what a handler learns of a request.
type seen struct{ Method, Host, URI, Body, Cookie string }

// invoke sends the event through aws-lambda-go, as the runtime does.
func invoke(t *testing.T, event string, handler http.HandlerFunc) []byte {
	t.Helper()
	response, err := lambda.NewHandler(gateway.New(handler)).Invoke(t.Context(), []byte(event))
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func see(t *testing.T, event string) (got seen, header http.Header) {
	t.Helper()
	invoke(t, event, func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.ContentLength != int64(len(body)) {
			t.Errorf("read %d of %d bytes: %v", len(body), r.ContentLength, err)
		}
		got, header = seen{r.Method, r.Host, r.URL.RequestURI(), string(body), r.Header.Get("Cookie")}, r.Header
	})
	return got, header
}

func TestBothFormatsGiveTheRequestAsItWasSent(t *testing.T) {
	want := seen{"POST", "api.test", "/hooks/a%2Fb?a=1&a=2&b=x+%26+y", "\xff\x00", "a=1; b=2"}
	for format, event := range map[string]string{
		"2.0": `{"version": "2.0", "rawPath": "/hooks/a%2Fb", "rawQueryString": "a=1&a=2&b=x+%26+y", "cookies": ["a=1", "b=2"],
			"headers": {"host": "api.test", "stripe-signature": "t=1,v1=abc"}, "body": "/wA=", "isBase64Encoded": true,
			"requestContext": {"domainName": "a.lambda-url.eu-west-1.on.aws", "stage": "$default", "http": {"method": "POST"}}}`,
		"1.0": `{"httpMethod": "POST", "path": "/hooks/a%2Fb", "multiValueQueryStringParameters": {"a": ["1", "2"], "b": ["x & y"]},
			"multiValueHeaders": {"Host": ["api.test"], "stripe-signature": ["t=1,v1=abc"], "cookie": ["a=1; b=2"]},
			"body": "/wA=", "isBase64Encoded": true, "requestContext": {"stage": "live", "path": "/live/hooks/a%2Fb"}}`,
	} {
		got, header := see(t, event)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("format %s:\n%s", format, diff)
		}
		if signature := header["Stripe-Signature"]; !cmp.Equal(signature, []string{"t=1,v1=abc"}) {
			t.Errorf("format %s gives the signature %q", format, signature)
		}
	}
}

func TestAWSsSampleEventsAreRead(t *testing.T) {
	const query, body = "/my/path?parameter1=value1&parameter1=value2&parameter2=value", "{\r\n\t\"a\": 1\r\n}"
	want := map[string]seen{
		"apigw-v1.json":     {"POST", "gy415nuibc.execute-api.us-east-1.amazonaws.com", "/hello/world?name=me", body, ""},
		"apigw-v2.json":     {"GET", "aaaaaaaaaa.execute-api.us-west-2.amazonaws.com", "/", "", ""},
		"apigw-v2-iam.json": {"GET", "id.execute-api.us-east-1.amazonaws.com", query, body, "cookie1; cookie2"},
		"apigw-v2-jwt.json": {"GET", "id.execute-api.us-east-1.amazonaws.com", query, body, "cookie1; cookie2"},
		"function-url.json": {"POST", "<url-id>.lambda-url.us-west-2.on.aws", query, "Hello from client!", "cookie1; cookie2"},
		"own":               {"GET", "own.test", "/100%25", "", ""},
	}
	samples := map[string]string{"own": `{"version": "2.0", "rawPath": "/100%", "requestContext": {"domainName": "own.test", "http": {"method": "GET"}}}`}
	for name := range want {
		if event, err := os.ReadFile(filepath.Join("../../../../../../shared/vectors/lambda", name)); err == nil {
			samples[name] = string(event)
		}
	}
	for name, event := range samples {
		if got, _ := see(t, event); got != want[name] {
			t.Errorf("%s:\n%s", name, cmp.Diff(want[name], got))
		}
	}
}

func TestAnEventThatIsNoRequestIsAnError(t *testing.T) {
	for _, event := range []string{`{}`, `{"httpMethod": "POST", "body": "!", "isBase64Encoded": true}`} {
		if response, err := lambda.NewHandler(gateway.New(http.NotFoundHandler())).Invoke(t.Context(), []byte(event)); err == nil {
			t.Errorf("%s was answered with %s", event, response)
		}
	}
}

func TestAnAnswerKeepsItsStatusCookiesAndBytesInEachFormat(t *testing.T) {
	answer := func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
		w.WriteHeader(http.StatusAccepted)
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = w.Write([]byte("\xff\x00"))
	}
	var v1 events.APIGatewayProxyResponse
	if err := json.Unmarshal(invoke(t, `{"httpMethod": "GET", "path": "/"}`, answer), &v1); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(events.APIGatewayProxyResponse{
		StatusCode: 202, Body: "/wA=", IsBase64Encoded: true,
		MultiValueHeaders: map[string][]string{"Set-Cookie": {"a=1", "b=2"}, "Content-Type": {"application/octet-stream"}},
	}, v1); diff != "" {
		t.Errorf("format 1.0:\n%s", diff)
	}

	var v2 events.APIGatewayV2HTTPResponse
	if err := json.Unmarshal(invoke(t, `{"version": "2.0", "rawPath": "/", "requestContext": {"http": {"method": "GET"}}}`, answer), &v2); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(events.APIGatewayV2HTTPResponse{
		StatusCode: 202, Body: "/wA=", IsBase64Encoded: true,
		Cookies: []string{"a=1", "b=2"}, Headers: map[string]string{"Content-Type": "application/octet-stream"},
	}, v2); diff != "" {
		t.Errorf("format 2.0:\n%s", diff)
	}
}

func TestAnAnswerThatLambdaWouldRefuseBecomesAProblem(t *testing.T) {
	for size, want := range map[int]int{4<<20 + 400<<10: http.StatusOK, 4<<20 + 512<<10: http.StatusBadGateway} {
		payload := invoke(t, `{"httpMethod": "GET", "path": "/"}`, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) })
		var response events.APIGatewayProxyResponse
		if err := json.Unmarshal(payload, &response); err != nil || response.StatusCode != want || len(payload) > 6<<20 {
			t.Errorf("%d bytes give status %d in %d bytes, want %d; error %v", size, response.StatusCode, len(payload), want, err)
		}
	}
}

func TestOnlyAFunctionURLGivesARequestAllOfTheFunctionsTime(t *testing.T) {
	for domain, want := range map[string]time.Duration{"a.execute-api.eu-west-1.amazonaws.com": 28 * time.Second, "a.lambda-url.eu-west-1.on.aws": 6 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 6*time.Minute)
			defer cancel()
			event := gateway.Event{HTTPMethod: http.MethodPost}
			event.RequestContext.DomainName = domain
			var deadline time.Time
			_, err := gateway.New(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { deadline, _ = r.Context().Deadline() }))(ctx, event)
			if err != nil || time.Until(deadline) != want {
				t.Errorf("a request to %s has %s, want %s; error %v", domain, time.Until(deadline), want, err)
			}
		})
	}
}
