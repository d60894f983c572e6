// Package value reads, writes and compares users' JSON.
//
// A JSON value is nil, bool, string, int, json.Number, []any or map[string]any, and
// never a float64. A number is an int wherever one can hold it, however it was
// written. Any other is a json.Number with all its significant digits, which Number
// makes. Lists and objects are never nil, which would encode as null. Values are
// shared, so nobody changes them.
package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Text returns v as it is piped into text: a string as it is, a number in plain
// digits, and a list or an object as JSON. Null has no text.
func Text(v any) (string, error) {
	switch v := v.(type) {
	case nil:
		return "", errors.New("null cannot be written as text")
	case string:
		return v, nil
	case int:
		return strconv.Itoa(v), nil
	case json.Number:
		digits := DigitsOf(v)
		if digits.Point > MaxSize || digits.Point < -MaxSize {
			return "", ErrTooLarge
		}
		return digits.plain(), nil
	}
	data, err := Encode(v)
	return string(data), err
}

// Equal reports whether two values are the same JSON. Numbers are equal when
// Compare says so, whichever types hold them.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, string:
		return a == b
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	order, ok := Compare(a, b)
	return ok && order == 0
}

// Kind names the type of v for a message: "null", "a boolean", "text",
// "a number", "a list" or "an object".
func Kind(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case string:
		return "text"
	case int, json.Number:
		return "a number"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	return fmt.Sprintf("a %T", v)
}
