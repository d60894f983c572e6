package workflow

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

var httpStatus = syntax.Number{Min: 200, Max: 599}

var httpKeys = syntax.Keys{
	{
		Name: "method", Type: syntax.AnyOf{syntax.Words(methods...), syntax.Piped{}},
		Help:    "The default is GET, or POST with a body.",
		Example: "GET, or POST with a body",
	},
	{
		Name: "url", Type: syntax.String{}, Required: true,
		Help:  "Piped data is percent-encoded, unless the URL begins with it.",
		Label: "URL", Example: "https://example.com/orders/${{ trigger.body.id }}",
	},
	{Name: "query", Type: syntax.Values, Help: "Names and values for the URL's query. A list repeats the name.", Example: "page: 1"},
	{Name: "headers", Type: syntax.Values, Help: "Names and values. A list repeats the name.", Example: "Authorization: Bearer ${{ secrets.KEY }}"},
	{Name: "json", Type: syntax.JSON{}, Help: "A body of any JSON.", Label: "JSON body", Example: "total: ${{ trigger.body.total }}"},
	{Name: "form", Type: syntax.Values, Help: "A form-encoded body.", Label: "Or a form body", Control: syntax.ShortYAML},
	{Name: "text", Type: syntax.Text{}, Help: "A body of plain text.", Label: "Or a text body", Control: syntax.Prose},
	{
		Name: "accept", Type: syntax.OneOrMany(httpStatus),
		Help:  "Statuses that count as success besides 2xx, such as [404].",
		Label: "Statuses that succeed besides 2xx", Example: "[404]",
	},
	idempotentKey,
}

var httpStep = &StepKind{
	Key: syntax.Key{Name: "http", Type: syntax.Mapping{Keys: httpKeys}, Help: "Makes an HTTP request. The output has status, headers and body."},
	Card: Card{
		Title: "HTTP request", Purpose: "Call any API", Family: TaskFamily,
		Icon: circleIcon + "M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18", Summary: summarizeHTTP,
	},
	compileTask: compileHTTP,
	output:      fixedOutput(replyShape),
}

var replyShape = expression.ObjectShape(shapeKeys{"status": expression.NumberShape, "headers": expression.HeadersShape, "body": nil}).
	Advising("what the server sent is in body, so try output.body.%s")

func summarizeHTTP(n document.Node) string {
	method := "GET"
	if n.At("method").Present() {
		method = summary.Brief(n.At("method"))
	} else if n.At("json").Present() || n.At("form").Present() || n.At("text").Present() {
		method = "POST"
	}
	address := summary.Brief(n.At("url"))
	return method + " " + strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
}

// httpTask sends one request.
type httpTask struct {
	method         *Field[string]
	url            *expression.Template
	query, headers *Piped
	// bodyKind is "json", "form", "text" or, with no body, empty.
	bodyKind   string
	body       *Piped
	idempotent bool
	accept     []int
}

func (*httpTask) action() {}

func compileHTTP(s *scope, n document.Node) Task {
	f := httpKeys.Read(n)
	t := &httpTask{
		method:     field(s, f.Get("method"), parseMethod),
		url:        s.url(f.Get("url")),
		query:      s.pipedTexts(f.Get("query")),
		headers:    s.pipedTexts(f.Get("headers")),
		bodyKind:   f.AtMostOne("json", "form", "text"),
		idempotent: f.Flag("idempotent"),
	}
	checkHeaderNames(f.Get("headers"))
	switch t.bodyKind {
	case "json":
		t.body = s.piped(f.Get("json"))
	case "form":
		t.body = s.pipedTexts(f.Get("form"))
	case "text":
		if _, ok := f.Get("text").Text(); ok {
			t.body = s.pipedAs(f.Get("text"), asText)
		}
	}
	for _, status := range f.Get("accept").OneOrMany() {
		t.accept = append(t.accept, status.Int(httpStatus.Min, httpStatus.Max, 0))
	}
	return t
}

func checkHeaderNames(headers document.Node) {
	if !headers.IsMapping() {
		return
	}
	for _, pair := range headers.Pairs() {
		name := pair.Name()
		if !strings.Contains(name, "${{") && !httpguts.ValidHeaderFieldName(name) {
			pair.Key.Errorf("%q is not a header's name; use letters, digits and hyphens", name)
		}
	}
}

func (s *scope) url(n document.Node) *expression.Template {
	template := s.template(n)
	if template != nil {
		if err := template.CheckURL(); err != nil {
			n.Errorf("%s: %v", n.Name, err)
		}
	}
	return template
}

func parseMethod(text string) (string, error) {
	if method := strings.ToUpper(strings.TrimSpace(text)); slices.Contains(methods, method) {
		return method, nil
	}
	return "", fmt.Errorf("%q is not a method; use %s", text, document.Join(methods, "or"))
}
