package expression

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
)

var objectFunctions = map[string]function{
	"keys":      listing(func(key string, _ any) any { return key }),
	"values":    listing(func(_ string, field any) any { return field }),
	"toPairs":   listing(func(key string, field any) any { return []any{key, field} }),
	"fromPairs": {params: []param{aList}, run: fromPairs},
	"merge":     {params: []param{anObjectToCopy, anObjectToCopy}, variadic: true, run: merge},
}

// listing makes a function that gives one item for each field, in the order of the keys.
func listing(item func(key string, field any) any) function {
	return function{params: []param{anObjectToCopy}, run: func(ev *evaluation, args []any) (any, error) {
		object := args[0].(map[string]any)
		if err := ev.spend(len(object) * bits.Len(uint(len(object))) * itemCost); err != nil {
			return nil, err
		}
		list := make([]any, len(object))
		for i, key := range slices.Sorted(maps.Keys(object)) {
			list[i] = item(key, object[key])
		}
		return list, nil
	}}
}

func fromPairs(ev *evaluation, args []any) (any, error) {
	pairs := args[0].([]any)
	if err := ev.allocate(objectBytes(len(pairs))); err != nil {
		return nil, err
	}
	object := make(map[string]any, len(pairs))
	for i, item := range pairs {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, fmt.Errorf("fromPairs() needs a list of [key, value] pairs, but the item at index %d is not one", i)
		}
		key, err := ev.key(pair[0])
		if err != nil {
			return nil, err
		}
		object[key] = pair[1]
	}
	return object, nil
}

func merge(_ *evaluation, args []any) (any, error) {
	merged := map[string]any{}
	for _, object := range args {
		maps.Copy(merged, object.(map[string]any))
	}
	return merged, nil
}
