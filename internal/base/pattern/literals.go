package pattern

import (
	"slices"

	"bide/internal/base/value"
)

// literals are values to be matched exactly. They are sorted, since a list
// of ids can be long.
type literals struct {
	texts  []string
	others []any
}

func newLiterals(values []any) literals {
	var l literals
	for _, v := range values {
		if text, ok := v.(string); ok {
			l.texts = append(l.texts, text)
		} else {
			l.others = append(l.others, v)
		}
	}
	slices.Sort(l.texts)
	slices.SortFunc(l.others, compareOthers)
	return l
}

func (l literals) contains(leaf any) (found bool) {
	if text, ok := leaf.(string); ok {
		_, found = slices.BinarySearch(l.texts, text)
	} else {
		_, found = slices.BinarySearchFunc(l.others, leaf, compareOthers)
	}
	return found
}

// compareOthers puts null, false and true before the numbers.
func compareOthers(a, b any) int {
	if order, ok := value.Compare(a, b); ok {
		return order
	}
	return slices.Index(keywords, b) - slices.Index(keywords, a)
}

var keywords = []any{true, false, nil}
