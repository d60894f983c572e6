package workflow

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

var contentTypes = map[string]string{
	"json": "application/json",
	"form": "application/x-www-form-urlencoded",
	"text": "text/plain; charset=utf-8",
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

func compileHTTP(s *scope, n document.Node) Action {
	f := n.Fields("method", "url", "query", "headers", "json", "form", "text", "idempotent", "accept")
	t := &httpTask{
		method:     field(s, f.Get("method"), parseMethod),
		url:        s.url(f.Require("url")),
		query:      s.pipedObject(f.Get("query"), true),
		headers:    s.pipedObject(f.Get("headers"), true),
		bodyKind:   f.AtMostOne("json", "form", "text"),
		idempotent: f.Get("idempotent").Bool(false),
	}
	if headers := f.Get("headers"); headers.IsMapping() {
		for _, pair := range headers.Pairs() {
			if name := pair.Name(); !strings.Contains(name, "${{") && !httpguts.ValidHeaderFieldName(name) {
				pair.Key.Errorf("%q is not a header's name; use letters, digits and hyphens", name)
			}
		}
	}
	switch body := f.Get(t.bodyKind); t.bodyKind {
	case "json":
		t.body = s.piped(body)
	case "form":
		t.body = s.pipedObject(body, true)
	case "text":
		if _, ok := body.Text(); ok {
			t.body = s.pipedAs(body, true)
		}
	}
	for _, status := range f.Get("accept").OneOrMany() {
		t.accept = append(t.accept, status.Int(200, 599, 0))
	}
	return t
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

// Call implements Task.
func (t *httpTask) Call(s expression.Scope, origin Origin) (Call, error) {
	call := &HTTPCall{Method: http.MethodGet, Idempotent: t.idempotent, Accept: t.accept, SeeOther: origin.SeeOther, shown: make(map[string]any, 4)}
	if t.bodyKind != "" {
		call.Method = http.MethodPost
	}
	var err error
	if call.Method, err = t.method.Get(s, call.Method); err != nil {
		return nil, err
	}
	call.shown["method"] = call.Method
	if err := t.address(s, call); err != nil {
		return nil, err
	}
	if err := t.header(s, call, origin); err != nil {
		return nil, err
	}
	if err := t.content(s, call); err != nil {
		return nil, err
	}
	return call, nil
}

func (t *httpTask) address(s expression.Scope, call *HTTPCall) error {
	target, trusted, err := t.url.URL(s)
	if err != nil {
		return err
	}
	_, query, err := texts(s, t.query, "query")
	if err != nil {
		return err
	}
	if len(query) > 0 {
		if target.RawQuery != "" {
			target.RawQuery += "&"
		}
		// Every server reads %20 as a space, but not every one reads a plus so.
		target.RawQuery += strings.ReplaceAll(url.Values(query).Encode(), "+", "%20")
	}
	call.URL, call.Trusted = target.String(), trusted
	call.SecretURL = slices.ContainsFunc(t.url.Reads(), func(read expression.Read) bool { return read.Root == "secrets" })
	if len(call.URL) > value.MaxSize {
		return value.ErrTooLarge
	}
	call.shown["url"] = call.URL
	return nil
}

// headerTexts lets now() go on, since a header may sign the time, except in a key of the step's own.
func (t *httpTask) headerTexts(s expression.Scope, origin Origin) (map[string]any, map[string][]string, error) {
	if origin.Live == nil {
		return texts(s, t.headers, "headers")
	}
	shown, fields, err := texts(origin.Live(), t.headers, "headers")
	if err != nil {
		return nil, nil, err
	}
	stillShown, still, err := texts(s, t.headers, "headers")
	shown = maps.Clone(shown)
	for name := range fields {
		if strings.EqualFold(name, "Idempotency-Key") {
			shown[name], fields[name] = stillShown[name], still[name]
		}
	}
	return shown, fields, err
}

func (t *httpTask) header(s expression.Scope, call *HTTPCall, origin Origin) error {
	shown, fields, err := t.headerTexts(s, origin)
	if err != nil {
		return err
	}
	call.Header = make(http.Header, len(fields)+2)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a header's name", name)
		}
		for _, text := range fields[name] {
			if !httpguts.ValidHeaderFieldValue(text) {
				return fmt.Errorf("header %s holds a line break or another control character", name)
			}
			call.Header.Add(name, text)
		}
	}
	if call.Header["Idempotency-Key"] == nil {
		call.Header["Idempotency-Key"] = []string{origin.Key}
	}
	if call.Header["Content-Type"] == nil && t.bodyKind != "" {
		call.Header["Content-Type"] = []string{contentTypes[t.bodyKind]}
	}
	if len(shown) > 0 {
		call.shown["headers"] = shown
	}
	return nil
}

func (t *httpTask) content(s expression.Scope, call *HTTPCall) error {
	var shown any
	var err error
	switch t.bodyKind {
	case "":
		return nil
	case "json":
		if shown, err = t.body.Value(s); err == nil {
			call.Body, err = value.Encode(shown)
		}
	case "form":
		var fields map[string][]string
		shown, fields, err = texts(s, t.body, "form")
		call.Body = []byte(url.Values(fields).Encode())
	case "text":
		var text string
		if shown, err = t.body.Value(s); err == nil {
			text, err = value.Text(shown)
		}
		call.Body = []byte(text)
	}
	if err == nil && len(call.Body) > value.MaxSize {
		err = value.ErrTooLarge
	}
	call.shown[t.bodyKind] = shown
	return err
}

// texts pipes data into an object whose values become text. A list repeats its name.
func texts(s expression.Scope, p *Piped, place string) (map[string]any, map[string][]string, error) {
	object, err := p.Object(s, place)
	if err != nil || len(object) == 0 {
		return object, nil, err
	}
	fields := make(map[string][]string, len(object))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		list, isList := object[name].([]any)
		if !isList {
			list = []any{object[name]}
		}
		for _, item := range list {
			text, err := value.Text(item)
			if err != nil {
				return nil, nil, fmt.Errorf("%s.%s: %w", place, name, err)
			}
			fields[name] = append(fields[name], text)
		}
	}
	return object, fields, nil
}
