package emulator

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
)

// httpFormat is payload format 2.0, on an HTTP API's $default stage.
type httpFormat struct{}

func (httpFormat) prefix() string { return "" }

func (httpFormat) event(r *http.Request, route, _ string, body []byte) any {
	path := r.URL.Path // An HTTP API decodes it.
	event := events.APIGatewayV2HTTPRequest{
		Version:        "2.0",
		RouteKey:       route,
		RawPath:        path,
		RawQueryString: r.URL.RawQuery,
		Headers:        make(map[string]string),
		Body:           string(body),
		RequestContext: events.APIGatewayV2HTTPRequestContext{
			APIID: apiID, Stage: "$default", DomainName: r.Host,
			HTTP: events.APIGatewayV2HTTPRequestContextHTTPDescription{Method: r.Method, Path: path, SourceIP: "127.0.0.1"},
		},
	}
	for name, values := range r.Header {
		if name == "Cookie" {
			event.Cookies = strings.Split(strings.Join(values, "; "), "; ")
		} else {
			event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
		}
	}
	mediaType := r.Header.Get("Content-Type")
	isText := strings.HasPrefix(mediaType, "text/") || strings.HasPrefix(mediaType, "application/json")
	if len(body) > 0 && (!isText || !utf8.Valid(body)) {
		event.Body = base64.StdEncoding.EncodeToString(body)
		event.IsBase64Encoded = true
	}
	return event
}

func (httpFormat) answer(payload []byte) (answer, error) {
	var response events.APIGatewayV2HTTPResponse
	err := json.Unmarshal(payload, &response)
	header := http.Header{"Set-Cookie": response.Cookies}
	for name, value := range response.Headers {
		header.Set(name, value)
	}
	return answer{status: response.StatusCode, header: header, body: response.Body, isBase64: response.IsBase64Encoded}, err
}

// restFormat is payload format 1.0, on a REST API that takes every media type as binary.
type restFormat struct{ stage string }

func (f restFormat) prefix() string { return "/" + f.stage }

func (f restFormat) event(r *http.Request, route, path string, body []byte) any {
	return events.APIGatewayProxyRequest{
		Resource:                        route,
		Path:                            path,
		HTTPMethod:                      r.Method,
		MultiValueHeaders:               r.Header,
		MultiValueQueryStringParameters: r.URL.Query(),
		Body:                            base64.StdEncoding.EncodeToString(body),
		IsBase64Encoded:                 len(body) > 0,
		RequestContext: events.APIGatewayProxyRequestContext{
			APIID: apiID, Stage: f.stage, DomainName: r.Host, Path: r.URL.EscapedPath(), HTTPMethod: r.Method,
			Identity: events.APIGatewayRequestIdentity{SourceIP: "127.0.0.1"},
		},
	}
}

func (restFormat) answer(payload []byte) (answer, error) {
	var response events.APIGatewayProxyResponse
	// A REST API fails on a key that it does not know, such as format 2.0's cookies.
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&response)
	header := make(http.Header)
	for name, value := range response.Headers {
		header.Set(name, value)
	}
	for name, values := range response.MultiValueHeaders {
		header[http.CanonicalHeaderKey(name)] = values
	}
	return answer{status: response.StatusCode, header: header, body: response.Body, isBase64: response.IsBase64Encoded}, err
}
