package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bide/internal/base/value"
)

// Edit is a change to an object that may have been shown masked.
type Edit struct {
	// Real is the object, and Shown the same when masked.
	Real, Shown map[string]any
	// SawMasks says that the author was shown some mask, and may have copied it to any place.
	// Otherwise asterisks are taken for the author's own, unless they stand where a credential would.
	SawMasks bool
}

// Restore returns a JSON merge patch with the real values in place of the masks. It fails where
// it is not certain which value a mask stands for, so that none is ever stored.
func (e Edit) Restore(patch map[string]any) (map[string]any, error) {
	return restorer{sawMasks: e.SawMasks, merging: true}.object(patch, e.Real, e.Shown, "", elsewhere)
}

// RestoreWhole is Edit.Restore for a value of any kind that takes the place of the actual one. Errors call it by the name.
func RestoreWhole(name string, edited, actual, shown any) (any, error) {
	r := restorer{sawMasks: !value.Equal(actual, shown)}
	return r.value(edited, actual, shown, name, elsewhere)
}

type restorer struct {
	sawMasks bool
	// merging says that a field that is left out stays as it is, which does not hold inside a list.
	merging bool
}

func (r restorer) value(edited, actual, shown any, path string, in place) (any, error) {
	if !holdsMask(edited) {
		return edited, nil
	}
	if value.Equal(edited, shown) {
		return actual, nil
	}
	switch edited := edited.(type) {
	case map[string]any:
		realObject, _ := actual.(map[string]any)
		shownObject, _ := shown.(map[string]any)
		return r.object(edited, realObject, shownObject, path+".", in)
	case []any:
		realList, _ := actual.([]any)
		shownList, _ := shown.([]any)
		if len(shownList) != len(realList) {
			return nil, errUncertain(path) // the list was masked as a whole
		}
		return r.list(edited, realList, shownList, path, in)
	}
	return r.text(edited.(string), actual, shown, path, in)
}

func (r restorer) object(edited, actual, shown map[string]any, path string, in place) (map[string]any, error) {
	restored := make(map[string]any, len(edited))
	for _, key := range slices.Sorted(maps.Keys(edited)) {
		_, isReal := actual[key]
		_, isShown := shown[key]
		maskedName := isShown && !isReal
		if maskedName && r.merging && value.Equal(edited[key], shown[key]) {
			continue
		}
		copiedName := !isReal && r.sawMasks && mayBeCopied(key)
		if maskedName || copiedName {
			return nil, fmt.Errorf("the name %s%s is masked, so it is not certain which field it means; leave that field out", path, key)
		}
		var err error
		if restored[key], err = r.value(edited[key], actual[key], shown[key], path+key, placeUnder(key, in)); err != nil {
			return nil, err
		}
	}
	return restored, nil
}

// list knows an item by how it was shown, so items may be added, removed and moved. Those that were
// shown alike are known by their order, if all are still there. One item may be edited in its place.
func (r restorer) list(edited, actual, shown []any, path string, in place) ([]any, error) {
	r.merging = false
	before, after := placesOfMasked(shown), placesOfMasked(edited)
	restored := slices.Clone(edited)
	var changed, missing []int
	for encoded, places := range before {
		if after[encoded] == nil {
			missing = append(missing, places...)
		}
	}
	for encoded, places := range after {
		origins := before[encoded]
		differ := slices.ContainsFunc(origins, func(origin int) bool { return !value.Equal(actual[origin], actual[origins[0]]) })
		switch {
		case origins == nil && !mayBeCopied(encoded) && len(missing) == 0:
			// Its asterisks are the author's own.
		case origins == nil:
			changed = append(changed, places...)
		case differ && len(origins) != len(places):
			return nil, errUncertain(path)
		default:
			for i, at := range places {
				restored[at] = actual[origins[min(i, len(origins)-1)]]
			}
		}
	}

	slices.Sort(changed)
	editedInPlace := len(edited) == len(shown) && len(changed) == 1 && slices.Equal(changed, missing)
	if len(changed) > 0 && !editedInPlace && !value.Equal(actual, shown) {
		return nil, errUncertain(path)
	}
	for _, at := range changed {
		var realItem, shownItem any
		if editedInPlace {
			realItem, shownItem = actual[at], shown[at]
		}
		var err error
		if restored[at], err = r.value(edited[at], realItem, shownItem, fmt.Sprintf("%s[%d]", path, at), in); err != nil {
			return nil, err
		}
	}
	return restored, nil
}

// placesOfMasked groups the items that hold a mask by their JSON.
func placesOfMasked(list []any) map[string][]int {
	places := map[string][]int{}
	for i, item := range list {
		if holdsMask(item) {
			encoded, _ := value.Encode(item) // it has been decoded from JSON
			places[string(encoded)] = append(places[string(encoded)], i)
		}
	}
	return places
}

// text lets words be added before and after a masked text, which must itself be whole.
func (r restorer) text(edited string, actual, shown any, path string, in place) (any, error) {
	if value.Equal(actual, shown) {
		copied := r.sawMasks && mayBeCopied(edited) && !holdsMask(actual)
		if copied || standsForCredential(edited, in) {
			return nil, errUncertain(path)
		}
		return edited, nil
	}
	realText, isText := actual.(string)
	shownText, _ := shown.(string)
	before, after, isWhole := strings.Cut(edited, shownText)
	// What is added must be set off by a space, or it might be meant to change the credential.
	setOffBefore := before == "" || strings.TrimRight(before, " \n") != before
	setOffAfter := after == "" || strings.TrimLeft(after, " \n") != after
	onlyWordsAdded := isWhole && setOffBefore && setOffAfter && !holdsMask(before) && !holdsMask(after)
	if !isText || !onlyWordsAdded || in != elsewhere {
		return nil, errUncertain(path)
	}
	return before + realText + after, nil
}

// standsForCredential says whether a mask in text is where a credential or a callback's token would be.
func standsForCredential(text string, in place) bool {
	if strings.Contains(text, "/callbacks/") || strings.Contains(text, "/hooks/") {
		return strings.Contains(text, "/"+Mask)
	}
	if in == underCredential {
		return text == Mask
	}
	const filling = "a-credential"
	s := search{Masker: Following()}
	s.value(strings.ReplaceAll(text, Mask, filling), in)
	return slices.Contains(s.named, filling)
}

// mayBeCopied says whether text has a row of asterisks that could be masks alone, unlike the four before a card's number.
func mayBeCopied(text string) bool {
	for stars := range strings.FieldsFuncSeq(text, func(c rune) bool { return c != '*' }) {
		if len(stars)%len(Mask) == 0 {
			return true
		}
	}
	return false
}

func holdsMask(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.Contains(v, Mask)
	case []any:
		return slices.ContainsFunc(v, holdsMask)
	case map[string]any:
		for key, field := range v {
			if holdsMask(key) || holdsMask(field) {
				return true
			}
		}
	}
	return false
}

func errUncertain(path string) error {
	return fmt.Errorf("%s holds the mask %s, and it is not certain which hidden value that stands for; "+
		"leave the field as it was shown, leave it out, or write the real value", path, Mask)
}
