package gateway

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Event is a request in either payload format: 1.0 from a REST API, or 2.0
// from an HTTP API or a function URL. One type lets a large body be parsed once.
type Event struct {
	Version         string `json:"version"`
	Body            string `json:"body"`
	IsBase64Encoded bool   `json:"isBase64Encoded"`

	// Format 1.0.
	HTTPMethod        string              `json:"httpMethod"`
	Path              string              `json:"path"`
	MultiValueHeaders map[string][]string `json:"multiValueHeaders"`
	MultiValueQuery   url.Values          `json:"multiValueQueryStringParameters"`

	// Format 2.0.
	RawPath        string            `json:"rawPath"`
	RawQueryString string            `json:"rawQueryString"`
	Headers        map[string]string `json:"headers"`
	Cookies        []string          `json:"cookies"`

	RequestContext struct {
		DomainName string `json:"domainName"`
		Stage      string `json:"stage"`
		// Path and Identity are in format 1.0, and HTTP is in format 2.0.
		Path     string `json:"path"`
		Identity struct {
			SourceIP string `json:"sourceIp"`
		} `json:"identity"`
		HTTP struct {
			Method   string `json:"method"`
			SourceIP string `json:"sourceIp"`
		} `json:"http"`
	} `json:"requestContext"`
}

func (e Event) isV2() bool { return e.Version == "2.0" }

func (e Event) isFromFunctionURL() bool {
	return strings.Contains(e.RequestContext.DomainName, ".lambda-url.")
}

// Method is empty if the event is no request.
func (e Event) Method() string { return cmp.Or(e.RequestContext.HTTP.Method, e.HTTPMethod) }

// request rebuilds what the client sent, and the URL under which it reached the API's root.
func (e Event) request() (_ *http.Request, baseURL string, err error) {
	method := e.Method()
	if method == "" {
		return nil, "", errors.New("it names no HTTP method; this function takes only requests")
	}
	body, err := e.body()
	if err != nil {
		return nil, "", err
	}
	header := e.header()
	host := cmp.Or(header.Get("Host"), e.RequestContext.DomainName)
	header.Del("Host")
	prefix, target := e.target()

	request := &http.Request{
		Method: method,
		URL:    target,
		Proto:  "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        header,
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Host:          host,
		RemoteAddr:    net.JoinHostPort(cmp.Or(e.RequestContext.HTTP.SourceIP, e.RequestContext.Identity.SourceIP), "0"),
		RequestURI:    target.RequestURI(),
	}
	return request, cmp.Or(header.Get("X-Forwarded-Proto"), "https") + "://" + host + prefix, nil
}

func (e Event) body() ([]byte, error) {
	if e.IsBase64Encoded {
		return base64.StdEncoding.DecodeString(e.Body)
	}
	return []byte(e.Body), nil
}

// header never splits a value at its commas: signatures and dates hold them.
func (e Event) header() http.Header {
	header := make(http.Header, len(e.Headers))
	if !e.isV2() {
		for name, values := range e.MultiValueHeaders {
			for _, value := range values {
				header.Add(name, value)
			}
		}
		return header
	}
	for name, value := range e.Headers {
		header.Set(name, value)
	}
	if len(e.Cookies) > 0 {
		header.Set("Cookie", strings.Join(e.Cookies, "; "))
	}
	return header
}

// target splits the stage's prefix from the path and query.
func (e Event) target() (prefix string, target *url.URL) {
	path := e.RawPath
	query := e.RawQueryString
	stage := "/" + e.RequestContext.Stage
	inStage := func(path string) bool { return stage != "/" && strings.HasPrefix(path+"/", stage+"/") }
	if !e.isV2() {
		path = e.Path
		query = e.MultiValueQuery.Encode()
		// Format 1.0 has the stage in the context's path alone, and not even there behind a custom domain.
		if e.RequestContext.Path != path && inStage(e.RequestContext.Path) {
			prefix = stage
		}
	} else if inStage(path) {
		prefix = stage
		path = cmp.Or(path[len(stage):], "/")
	}

	target = &url.URL{Path: path, RawQuery: query}
	// An HTTP API has decoded the path, although it calls it raw.
	if e.isV2() && !e.isFromFunctionURL() {
		return prefix, target
	}
	// A "%" that starts no escape stands for itself.
	if unescaped, err := url.PathUnescape(path); err == nil {
		target.Path = unescaped
		target.RawPath = path
	}
	return prefix, target
}
