package value

import "encoding/json"

// Identity returns JSON text that is the same for two values exactly if they are Equal.
// For a value with no number from 1e21 up, it is what Encode writes.
func Identity(v any) (string, error) {
	data, err := Encode(respelt(v))
	return string(data), err
}

// respelt copies v with one spelling for each large number, which may have come with or without an exponent.
func respelt(v any) any {
	switch v := v.(type) {
	case json.Number:
		d := DigitsOf(v)
		if zeros := d.Point - len(d.Significant); zeros >= highestPlainPoint {
			return json.Number(d.scientific())
		}
		if d.Point > highestPlainPoint {
			return json.Number(d.plain())
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = respelt(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, field := range v {
			object[key] = respelt(field)
		}
		return object
	}
	return v
}
