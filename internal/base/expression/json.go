package expression

import (
	"cmp"
	"errors"
	"maps"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/base/value"
)

// toJSON returns v as a JSON value within the limits, and its size.
func (ev *evaluation) toJSON(v any) (any, int, error) {
	size, err := value.Size(v)
	if err != nil && !errors.Is(err, value.ErrTooLarge) && !errors.Is(err, value.ErrTooDeep) {
		if v, err = ev.writeTimes(v, value.MaxDepth); err != nil {
			return nil, 0, err
		}
		size, err = value.Size(v)
	}
	if err != nil {
		return nil, 0, err
	}
	return v, size, ev.spend(size * decodeCost)
}

// writeTimes copies v with text in place of times, durations and zones.
func (ev *evaluation) writeTimes(v any, depth int) (_ any, err error) {
	if depth < 0 {
		return nil, value.ErrTooDeep
	}
	switch v := v.(type) {
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano), ev.spend(parseCost)
	case time.Duration:
		return times.FormatDuration(v), ev.spend(parseCost)
	case zone:
		return v.String(), nil
	case []any:
		if err := ev.allocate(listBytes(len(v))); err != nil {
			return nil, err
		}
		list := make([]any, len(v))
		for i, item := range v {
			if list[i], err = ev.writeTimes(item, depth-1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		if err := ev.copying(v); err != nil {
			return nil, err
		}
		object := maps.Clone(v)
		for key, field := range v {
			if object[key], err = ev.writeTimes(field, depth-1); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return v, nil
}

// copying accounts for a copy of object, for which every key is hashed again.
func (ev *evaluation) copying(object map[string]any) error {
	for key := range object {
		if err := ev.spend(nodeCost + len(key)*scanCost); err != nil {
			return err
		}
	}
	return ev.allocate(objectBytes(len(object)))
}

// toText returns v as it is piped into text.
func (ev *evaluation) toText(v any) (string, error) {
	if s, ok := v.(string); ok {
		return s, nil
	}
	return ev.write(v, value.Text)
}

// encode returns v as JSON text.
func (ev *evaluation) encode(v any) (string, error) {
	return ev.write(v, func(v any) (string, error) {
		data, err := value.Encode(v)
		return string(data), err
	})
}

func (ev *evaluation) write(v any, as func(any) (string, error)) (string, error) {
	v, size, err := ev.toJSON(v)
	if err != nil {
		return "", err
	}
	if err := ev.spend(5*nodeCost + size*jsonCost); err != nil {
		return "", err
	}
	text, err := as(v)
	if err != nil {
		return "", err
	}
	return text, ev.allocate(len(text))
}

func fromJSON(ev *evaluation, args []any) (any, error) {
	text := args[0].(string)
	bytes := len(text) + strings.Count(text, "{")*objectBytes(0) + listBytes(strings.Count(text, ",")+strings.Count(text, "["))
	if err := cmp.Or(ev.spend(parseCost+len(text)*jsonCost), ev.allocate(bytes)); err != nil {
		return nil, err
	}
	return value.Decode([]byte(text))
}
