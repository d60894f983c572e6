package mask

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// value masks v, which stands in a place of that kind.
func (s *search) value(v any, in place) (any, bool) {
	if in == underCredential {
		return s.credential(v)
	}
	var digits [32]byte
	var masked string
	var changed bool
	switch v := v.(type) {
	case string:
		spans := s.appendHeader(s.find(view(v), escapeLayers), in, v, 0)
		masked, changed = cover(view(v), spans)
	case json.Number:
		masked, changed = s.number(view(string(v)))
	case int:
		masked, changed = s.number(strconv.AppendInt(digits[:0], int64(v), 10))
	case []any:
		if list := s.list(v, in); list != nil {
			return list, true
		}
	case map[string]any:
		if object := s.object(v, in); object != nil {
			return object, true
		}
	}
	if changed {
		return masked, true
	}
	return v, false
}

func (s *search) number(digits []byte) (string, bool) {
	return cover(digits, s.appendSecrets(nil, digits))
}

// credential masks all of a value that stands under the name of a credential.
func (s *search) credential(v any) (any, bool) {
	if s.learnLeaves(v) {
		return Mask, true
	}
	return v, false
}

// learnLeaves learns the texts and numbers of v, and says whether it has any that hide something.
func (s *search) learnLeaves(v any) (hides bool) {
	switch v := v.(type) {
	case string:
		s.learn(v)
		return hidesSomething(v)
	case json.Number:
		return s.learnLeaves(string(v))
	case int:
		return s.learnLeaves(strconv.Itoa(v))
	case []any:
		for _, item := range v {
			hides = s.learnLeaves(item) || hides
		}
	case map[string]any:
		for _, field := range v {
			hides = s.learnLeaves(field) || hides
		}
	}
	return hides
}

// list returns a masked copy of list, or nil if it holds no secret.
func (s *search) list(list []any, in place) (masked []any) {
	for i, item := range list {
		if item, changed := s.value(item, in); changed {
			if masked == nil {
				masked = slices.Clone(list)
			}
			masked[i] = item
		}
	}
	return masked
}

// object returns a masked copy of object, or nil if it holds no secret.
func (s *search) object(object map[string]any, in place) (masked map[string]any) {
	var secretKeys []string
	for key, field := range object {
		under := elsewhere
		if s.follows {
			under = placeUnder(key, in)
		}
		field, changed := s.value(field, under)
		if len(s.find(view(key), escapeLayers)) > 0 {
			secretKeys = append(secretKeys, key)
			changed = true
		}
		if changed {
			if masked == nil {
				masked = maps.Clone(object)
			}
			masked[key] = field
		}
	}
	if secretKeys != nil {
		s.maskKeys(masked, secretKeys)
	}
	return masked
}

// maskKeys renames keys of object. Those that come out alike are numbered, so
// that no field is lost.
func (s *search) maskKeys(object map[string]any, keys []string) {
	slices.Sort(keys)
	clashes := map[string]int{}
	for _, key := range keys {
		field := object[key]
		delete(object, key)
		base, _ := cover(view(key), s.find(view(key), escapeLayers))
		name := base
		for {
			if _, taken := object[name]; !taken {
				break
			}
			clashes[base]++
			name = base + " (" + strconv.Itoa(clashes[base]+1) + ")"
		}
		object[name] = field
	}
}
