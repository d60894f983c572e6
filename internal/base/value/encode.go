package value

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxPooled is the largest result after which an encoder is used again.
const maxPooled = 64 << 10

var (
	encoders = sync.Pool{New: func() any { return new(jsontext.Encoder) }}
	// Stored digests and Size depend on the exact bytes, which are those that encoding/json writes.
	// Names are not checked for duplicates, since they come from a map.
	exact = []jsontext.Options{jsontext.EscapeForJS(true), jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true)}
)

// Encode writes compact JSON with sorted keys and no HTML escaping. It checks no limits.
func Encode(v any) ([]byte, error) {
	var out output
	encoder := encoders.Get().(*jsontext.Encoder)
	encoder.Reset(&out, exact...)
	if err := write(encoder, v); err != nil {
		return nil, err
	}
	// An encoder's own buffer grows to the longest text that it has written.
	if len(out) <= maxPooled {
		encoder.Reset(io.Discard) // or the pool would keep the result alive
		encoders.Put(encoder)
	}
	return bytes.TrimSuffix(out, []byte("\n")), nil
}

// output gathers what an encoder writes. A bytes.Buffer would be left with several times the room that it needs.
type output []byte

func (o *output) Write(data []byte) (int, error) {
	*o = append(*o, data...)
	return len(data), nil
}

func write(encoder *jsontext.Encoder, v any) error {
	switch v := v.(type) {
	case nil:
		return encoder.WriteToken(jsontext.Null)
	case bool:
		return encoder.WriteToken(jsontext.Bool(v))
	case int:
		return encoder.WriteToken(jsontext.Int(int64(v)))
	case json.Number:
		return encoder.WriteValue(jsontext.Value(v))
	case string:
		return writeString(encoder, v)
	case []any:
		return writeList(encoder, v)
	case map[string]any:
		return writeObject(encoder, v)
	}
	return writeOther(encoder, v)
}

func writeString(encoder *jsontext.Encoder, text string) error {
	if !utf8.ValidString(text) {
		// jsontext would write U+FFFD itself for each invalid byte, and not its escape.
		return writeOther(encoder, text)
	}
	return encoder.WriteToken(jsontext.String(text))
}

func writeList(encoder *jsontext.Encoder, list []any) error {
	if list == nil {
		return encoder.WriteToken(jsontext.Null)
	}
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for _, item := range list {
		if err := write(encoder, item); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}

func writeObject(encoder *jsontext.Encoder, object map[string]any) error {
	if object == nil {
		return encoder.WriteToken(jsontext.Null)
	}
	names := make([]string, 0, len(object))
	for name := range object {
		names = append(names, name)
	}
	slices.Sort(names)
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, name := range names {
		if err := writeString(encoder, name); err != nil {
			return err
		}
		if err := write(encoder, object[name]); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// writeOther leaves a Go value of any other type to encoding/json.
func writeOther(encoder *jsontext.Encoder, v any) error {
	var text bytes.Buffer
	standard := json.NewEncoder(&text)
	standard.SetEscapeHTML(false)
	if err := standard.Encode(v); err != nil {
		return err
	}
	return encoder.WriteValue(text.Bytes())
}
