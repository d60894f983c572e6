package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"bide/internal/base/value"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

// sent gives a handler its request. Handlers read their own bodies, because huma
// rounds long numbers, repeats a refused value (a secret, say) in its error, and knows no gzip.
type sent struct{ request *http.Request }

// Resolve implements huma.Resolver.
func (s *sent) Resolve(ctx huma.Context) []error {
	s.request, _ = humago.Unwrap(ctx)
	return nil
}

// describedBody is an input that has a body.
type describedBody interface {
	describe(huma.Registry) *huma.RequestBody
}

// readObject reads a JSON object, whatever the Content-Type: `curl -d` calls it a form. An empty body gives nil.
func (s sent) readObject(shape string) (object map[string]any, text []byte, err error) {
	if text, err = inbound.Body(s.request); err != nil {
		return nil, nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil, nil
	}
	decoded, err := value.Decode(text)
	if err != nil {
		return nil, nil, inbound.BadBody(err)
	}
	object, ok := decoded.(map[string]any)
	if !ok {
		return nil, nil, problem.BadRequest("the body is %s; send an object such as %s", value.Kind(decoded), shape)
	}
	return object, text, nil
}

// patchBody is a JSON merge patch.
type patchBody struct{ sent }

func (b patchBody) read(shape string) (map[string]any, error) {
	patch, _, err := b.readObject(shape)
	if err == nil && patch == nil {
		err = problem.BadRequest("the body is empty; send the changes as an object such as %s", shape)
	}
	return patch, err
}

func (patchBody) describe(huma.Registry) *huma.RequestBody {
	patch := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true}}
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": patch, "application/merge-patch+json": patch}}
}

// shaped is a body that has an example, which errors give as the fix.
type shaped interface{ shape() string }

// jsonBody is an object with the keys of T and no others. An empty body is the zero T.
type jsonBody[T shaped] struct{ sent }

func (b jsonBody[T]) read() (body T, err error) {
	object, text, err := b.readObject(body.shape())
	if object == nil {
		return body, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&body); err == nil {
		return body, nil
	}
	cause := strings.Replace(err.Error(), "json: unknown field", "unknown key", 1)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// Only the last part of Field is sure to be a key: embedded types are named in it too.
		key := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		cause = wrongType(key, mismatch)
	}
	return body, problem.BadRequest("%.200s; send a body such as %s", cause, body.shape())
}

func wrongType(key string, mismatch *json.UnmarshalTypeError) string {
	kind, _, _ := strings.Cut(mismatch.Value, " ")
	return key + " cannot be that JSON " + kind
}

func (jsonBody[T]) describe(registry huma.Registry) *huma.RequestBody {
	schema := registry.Schema(reflect.TypeFor[T](), true, "")
	return &huma.RequestBody{
		Required: len(registry.SchemaFromRef(schema.Ref).Required) > 0,
		Content:  map[string]*huma.MediaType{"application/json": {Schema: schema}},
	}
}

// userJSON is a user's own value within a body. It keeps its digits, and tells null from absent.
type userJSON struct {
	value any
	given bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (u *userJSON) UnmarshalJSON(data []byte) (err error) {
	u.value, err = value.Decode(data)
	u.given = true
	return err
}

// Schema implements huma.SchemaProvider.
func (userJSON) Schema(huma.Registry) *huma.Schema { return &huma.Schema{} }
