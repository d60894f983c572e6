package value

import "maps"

// LoadObject is Load for data that is an object, or nil for none.
func LoadObject(data []byte) (map[string]any, error) {
	if data == nil {
		return nil, nil
	}
	loaded, err := Load(data)
	object, _ := loaded.(map[string]any)
	return object, err
}

// MergePatch applies a JSON merge patch (RFC 7396) to a copy of the fields.
func MergePatch(fields, patch map[string]any) map[string]any {
	merged := make(map[string]any, len(fields)+len(patch))
	maps.Copy(merged, fields)
	for name, change := range patch {
		switch change := change.(type) {
		case nil:
			delete(merged, name)
		case map[string]any:
			inner, _ := merged[name].(map[string]any)
			merged[name] = MergePatch(inner, change)
		default:
			merged[name] = change
		}
	}
	return merged
}
