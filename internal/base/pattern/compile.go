package pattern

import (
	"maps"
	"slices"

	"bide/internal/base/value"
)

const (
	// maxCombinations is EventBridge's limit.
	maxCombinations = 1000
	// maxFields is how many a fieldSet holds.
	maxFields = 64
)

// compileObject multiplies out the $or in and below an object. Fields must agree
// on a list's item even if one is inside a $or and one beside it, so a $or cannot
// be decided where it stands.
func compileObject(object map[string]any, at place) ([]combination, error) {
	if len(object) == 0 {
		return nil, at.errorf("the object is empty; name a field, as in {source: [shop]}, or match any value with {source: [{exists: true}]}")
	}
	combinations := []combination{nil}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		choices, err := compileEntry(key, object[key], at)
		if err != nil {
			return nil, err
		}
		if combinations, err = multiply(combinations, choices, at.key(key)); err != nil {
			return nil, err
		}
	}
	return combinations, nil
}

func compileEntry(key string, v any, parent place) ([]combination, error) {
	if key == "$or" {
		return compileOr(v, parent.key(key))
	}
	at := parent.field(key)
	if len(at.names) > value.MaxDepth {
		return nil, at.errorf("the field is nested deeper than the limit of %d levels", value.MaxDepth)
	}
	if len(parent.names) > 0 && isStrayOperator(key, v) {
		return nil, at.errorf("%s is an operator, and must stand in a list: write [{%[1]s: ...}]", key)
	}
	switch v := v.(type) {
	case map[string]any:
		return compileObject(v, at)
	case []any:
		f, err := compileField(v, at)
		return []combination{{f}}, err
	}
	written, _ := value.Encode(v)
	return nil, at.errorf("a field's values must stand in a list, even if there is only one: write [%.60s]", written)
}

// isStrayOperator tells {total: {numeric: [">", 5]}}, which would never match,
// from a field that happens to have an operator's name.
func isStrayOperator(key string, v any) bool {
	switch v.(type) {
	case map[string]any, []any:
		if key != "numeric" && key != "anything-but" {
			return false
		}
	}
	_, err := compileOperator(key, v, place{})
	return err == nil || isAbsence(key, v)
}

func compileOr(v any, at place) ([]combination, error) {
	branches, _ := v.([]any)
	if len(branches) < 2 {
		return nil, at.errorf("$or needs a list of two or more patterns, such as [{state: [paid]}, {total: [0]}]")
	}
	var combinations []combination
	for i, branch := range branches {
		object, ok := branch.(map[string]any)
		if !ok {
			return nil, at.item(i).errorf("a branch of $or is %s, but it must be a pattern such as {state: [paid]}; several values of one field need no $or", value.Kind(branch))
		}
		choices, err := compileObject(object, at.item(i))
		if err != nil {
			return nil, err
		}
		combinations = append(combinations, choices...)
		if len(combinations) > maxCombinations {
			return nil, tooManyCombinations(at)
		}
	}
	return combinations, nil
}

func multiply(left, right []combination, at place) ([]combination, error) {
	if len(left)*len(right) > maxCombinations {
		return nil, tooManyCombinations(at)
	}
	product := make([]combination, 0, len(left)*len(right))
	for _, a := range left {
		for _, b := range right {
			both, err := join(a, b)
			if err != nil {
				return nil, err
			}
			product = append(product, both)
		}
	}
	return product, nil
}

func join(a, b combination) (combination, error) {
	both := append(make(combination, 0, len(a)+len(b)), a...)
	for _, f := range b {
		i, repeated := slices.BinarySearchFunc(both, f, func(x, y *field) int { return slices.Compare(x.at.names, y.at.names) })
		if repeated {
			// EventBridge keeps the one written last, but an object's keys have no order.
			return nil, f.at.errorf("the field %.80q is named twice; keep one, or move it into each branch of the $or", f.name)
		}
		if len(both) == maxFields {
			return nil, f.at.errorf("the pattern asks for more than the limit of %d fields at once; check the others in the workflow's if", maxFields)
		}
		both = slices.Insert(both, i, f)
	}
	return both, nil
}

func tooManyCombinations(at place) error {
	return at.errorf("the branches of $or make more than the limit of %d combinations; list several values under one field, or use the workflow's if", maxCombinations)
}
