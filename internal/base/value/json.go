package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads exactly one JSON value that came from outside, within MaxSize and
// MaxDepth. A byte-order mark is ignored. Syntax errors give line and column.
func Decode(data []byte) (any, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return nil, errors.New("invalid JSON: the text is in UTF-16; save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	if !utf8.Valid(data) {
		return nil, errorAt(data, firstInvalidByte(data), "the text is not UTF-8; save or send it as UTF-8")
	}
	return parse(data, MaxDepth)
}

// Load reads JSON that Bide stored itself. That wraps users' values, and so may
// be a little past their limits, which Load does not check.
func Load(data []byte) (any, error) {
	return parse(data, math.MaxInt)
}

var (
	decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}
	// As in most readers, the last of two equal names counts, and half a surrogate pair is U+FFFD.
	lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
)

func parse(data []byte, depth int) (any, error) {
	decoder := decoders.Get().(*jsontext.Decoder)
	source := bytes.NewBuffer(data)
	decoder.Reset(source, lenient...)
	defer func() {
		*source = bytes.Buffer{}
		decoder.Reset(source) // or the pool would keep data alive
		decoders.Put(decoder)
	}()
	v, err := read(decoder, depth)
	if errors.Is(err, ErrTooDeep) {
		return nil, err
	}
	if err != nil || len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, syntaxError(data)
	}
	return v, nil
}

// read builds the next value from tokens, so that each number gets the type that holds it exactly.
func read(decoder *jsontext.Decoder, depth int) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch kind := token.Kind(); {
	case kind == jsontext.KindNull:
		return nil, nil
	case kind == jsontext.KindTrue, kind == jsontext.KindFalse:
		return token.Bool(), nil
	case kind == jsontext.KindString:
		return token.String(), nil
	case kind == jsontext.KindNumber:
		return narrow(token.String()), nil
	case depth == 0:
		return nil, ErrTooDeep
	case kind == jsontext.KindBeginArray:
		return readList(decoder, depth-1)
	}
	return readObject(decoder, depth-1)
}

func readList(decoder *jsontext.Decoder, depth int) (any, error) {
	list := []any{}
	for decoder.PeekKind() != jsontext.KindEndArray {
		item, err := read(decoder, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := decoder.ReadToken()
	return list, err
}

func readObject(decoder *jsontext.Decoder, depth int) (any, error) {
	object := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return object, err
		}
		name := token.String()
		if object[name], err = read(decoder, depth); err != nil {
			return nil, err
		}
	}
}

// syntaxError reads malformed data again with Unmarshal, which unlike a Decoder
// also gives a position for a cut-off value and for what follows a whole one.
func syntaxError(data []byte) error {
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); !errors.As(err, &syntax) {
		return fmt.Errorf("invalid JSON: %w", err)
	}
	switch message := syntax.Error(); {
	case strings.HasSuffix(message, "exceeded max depth"):
		return ErrTooDeep
	case strings.HasPrefix(message, "unexpected end"):
		return errorAt(data, len(data), message)
	default:
		at := int(syntax.Offset) - 1
		return errorAt(data, at, message+likelyCause(data[:at], data[at:]))
	}
}

// likelyCause knows the slips of JSON that is typed or pasted, by the text on each side of the error.
func likelyCause(before, rest []byte) string {
	switch next, _ := utf8.DecodeRune(rest); {
	case (next == '}' || next == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return "; remove the comma before it"
	case next == '/' || next == '#':
		return "; JSON has no comments"
	case next == '`':
		return "; remove the lines of ``` around it"
	case strings.ContainsRune("'‘’“”„", next):
		return `; write straight double quotes: "`
	}
	return ""
}

func errorAt(data []byte, offset int, message string) error {
	before := data[:offset]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("invalid JSON at line %d, column %d: %s", line, column, message)
}

func firstInvalidByte(data []byte) int {
	for offset := 0; ; {
		r, width := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && width <= 1 {
			return offset
		}
		offset += width
	}
}
