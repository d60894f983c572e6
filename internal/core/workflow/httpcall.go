package workflow

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"bide/internal/base/expression"
	"bide/internal/base/value"
)

// HTTPCall is an attempt of an http or slack step.
type HTTPCall struct {
	Method string
	// URL is absolute, http or https, and includes the step's query.
	URL string
	// Trusted says that the author wrote the host, so that it may be a private address.
	Trusted bool
	// SecretURL says that a secret has gone into the URL.
	SecretURL bool
	// SeeOther is that of the Origin. If it is set, only that GET is sent.
	SeeOther string
	// Header holds the step's own headers, Content-Type and Idempotency-Key.
	Header http.Header
	// Body is nil if the step sends none.
	Body []byte
	// Idempotent says that a POST or PATCH may be sent again when no answer came.
	Idempotent bool
	// Accept lists the statuses that count as success besides 2xx.
	Accept []int
	// NoRedirects makes a redirect a failure like any other status.
	NoRedirects bool

	shown map[string]any
}

// Input implements Call.
func (c *HTTPCall) Input() any { return c.shown }

var contentTypes = map[string]string{
	"json": "application/json",
	"form": "application/x-www-form-urlencoded",
	"text": "text/plain; charset=utf-8",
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
	call.URL = target.String()
	call.Trusted = trusted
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
			shown[name] = stillShown[name]
			fields[name] = still[name]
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
	if t.bodyKind == "" {
		return nil
	}
	shown, body, err := t.encodeBody(s)
	if err != nil {
		return err
	}
	if len(body) > value.MaxSize {
		return value.ErrTooLarge
	}
	call.Body = body
	call.shown[t.bodyKind] = shown
	return nil
}

// encodeBody returns the body as the run's history shows it, and as it is sent.
func (t *httpTask) encodeBody(s expression.Scope) (shown any, body []byte, err error) {
	if t.bodyKind == "form" {
		object, fields, err := texts(s, t.body, "form")
		return object, []byte(url.Values(fields).Encode()), err
	}
	shown, err = t.body.Value(s)
	if err != nil {
		return nil, nil, err
	}
	if t.bodyKind == "text" {
		text, err := value.Text(shown)
		return shown, []byte(text), err
	}
	body, err = value.Encode(shown)
	return shown, body, err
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
