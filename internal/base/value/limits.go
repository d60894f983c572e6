package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// The limits on any one value: its bytes as JSON, and how deep its lists and
// objects nest.
const (
	MaxSize  = 4 << 20
	MaxDepth = 100
)

// The errors for a value past a limit.
var (
	ErrTooLarge = errors.New("the value is larger than the limit of 4 MB")
	ErrTooDeep  = errors.New("the value is nested deeper than the limit of 100 levels")
)

// Check reports whether v is a JSON value within MaxSize and MaxDepth. It stops
// at the limit, so it is cheap even if v shares one big part many times.
func Check(v any) error {
	_, err := Size(v)
	return err
}

// Size returns how many bytes Encode would write for v, or Check's error.
func Size(v any) (int, error) {
	return addSize(0, v, MaxDepth)
}

func addSize(size int, v any, depth int) (_ int, err error) {
	var digits [32]byte
	switch v := v.(type) {
	case nil:
		size += len("null")
	case bool:
		size += len(strconv.FormatBool(v))
	case int:
		size += len(strconv.AppendInt(digits[:0], int64(v), 10))
	case json.Number:
		size += len(v)
	case string:
		size += stringSize(v)
	case []any:
		if depth == 0 {
			return 0, ErrTooDeep
		}
		size += len("[]") + max(len(v)-1, 0)
		for _, item := range v {
			if size, err = addSize(size, item, depth-1); err != nil {
				return 0, err
			}
		}
	case map[string]any:
		if depth == 0 {
			return 0, ErrTooDeep
		}
		size += len("{}") + max(len(v)-1, 0)
		for key, field := range v {
			if size, err = addSize(size+stringSize(key)+len(":"), field, depth-1); err != nil {
				return 0, err
			}
		}
	default:
		return 0, fmt.Errorf("%s is not a JSON value", Kind(v))
	}
	if size > MaxSize {
		return 0, ErrTooLarge
	}
	return size, nil
}

// stringSize counts the quotes and escapes that encoding/json adds.
func stringSize(s string) int {
	size := len(s) + len(`""`)
	if size > MaxSize {
		return size
	}
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			r, width := utf8.DecodeRuneInString(s[i:])
			if width == 1 || r == '\u2028' || r == '\u2029' {
				size += len(`\u0000`) - width
			}
			i += width - 1
		case c >= ' ' && c != '"' && c != '\\':
		case c >= ' ', c == '\b', c == '\f', c == '\n', c == '\r', c == '\t':
			size++
		default:
			size += len(`\u0000`) - 1
		}
	}
	return size
}
