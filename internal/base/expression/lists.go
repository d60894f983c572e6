package expression

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/builtin"

	"bide/internal/base/value"
)

var (
	aListOrNull = param{want: "a list", convert: func(_ *evaluation, v any) (any, error) {
		return accept(v, v == nil || is[[]any](v))
	}}
	aCollection = param{want: "a list, an object or text", convert: func(_ *evaluation, v any) (any, error) {
		return accept(v, is[[]any](v) || is[map[string]any](v) || is[string](v))
	}}
	// anOrder becomes 1 for ascending and -1 for descending.
	anOrder = param{want: `"asc" or "desc"`, convert: func(_ *evaluation, v any) (any, error) {
		if v == "desc" {
			return -1, nil
		}
		return accept(1, v == "asc")
	}}
)

var listFunctions = map[string]function{
	"type":    {params: []param{anything}, run: typeName},
	"len":     {params: []param{aCollection}, run: length},
	"get":     {params: anyTwo, run: access},
	"first":   {params: []param{aListOrNull}, run: func(ev *evaluation, args []any) (any, error) { return access(ev, []any{args[0], 0}) }},
	"last":    {params: []param{aListOrNull}, run: func(ev *evaluation, args []any) (any, error) { return access(ev, []any{args[0], -1}) }},
	"take":    {params: []param{aList, anInteger}, run: exprs("take")},
	"reverse": {params: []param{aListToCopy}, run: exprs("reverse")},
	"concat":  {params: []param{aListToCopy}, variadic: true, run: concat},
	"flatten": {params: []param{aList}, run: func(ev *evaluation, args []any) (any, error) { return ev.flatten([]any{}, args, value.MaxDepth) }},
	"uniq":    {params: []param{aListToCopy}, run: uniq},
	"sort":    {params: []param{aListToCopy, anOrder}, optional: 1, run: sort},
}

// typeName gives expr's names. A whole number is an int however it was written.
func typeName(ev *evaluation, args []any) (any, error) {
	switch v := args[0]; {
	case isBigInteger(v):
		return "int", ev.spend(digitsCost(v))
	case is[json.Number](v):
		return "float", ev.spend(digitsCost(v))
	case is[zone](v):
		return builtin.Type(time.Location{}), nil
	}
	return builtin.Type(args[0]), nil
}

func length(ev *evaluation, args []any) (any, error) {
	if text, ok := args[0].(string); ok {
		return utf8.RuneCountInString(text), ev.spend(len(text) * 3 * scanCost)
	}
	return containerSize(args[0]), nil
}

func concat(_ *evaluation, args []any) (any, error) {
	all := []any{}
	for _, list := range args {
		all = append(all, list.([]any)...)
	}
	return all, nil
}

// flatten appends to flat all that is not a list in items, at any depth.
func (ev *evaluation) flatten(flat, items []any, depth int) (_ []any, err error) {
	if depth < 0 {
		return nil, value.ErrTooDeep
	}
	if err := cmp.Or(ev.allocate(listBytes(len(items))), ev.spend(len(items)*itemCost)); err != nil {
		return nil, err
	}
	for _, item := range items {
		list, isList := item.([]any)
		if !isList {
			flat = append(flat, item)
			continue
		}
		if flat, err = ev.flatten(flat, list, depth-1); err != nil {
			return nil, err
		}
	}
	return flat, nil
}

func uniq(ev *evaluation, args []any) (any, error) {
	unique, seen := []any{}, map[string]bool{}
	for _, item := range args[0].([]any) {
		key, err := ev.identity(item)
		if err != nil {
			return nil, err
		}
		if !seen[key] {
			seen[key] = true
			unique = append(unique, item)
		}
	}
	return unique, nil
}

// identity is a text that equal values share, and no others.
func (ev *evaluation) identity(v any) (string, error) {
	return ev.write(v, value.Identity)
}

func sort(ev *evaluation, args []any) (any, error) {
	return sortBy(ev, append([]any{args[0]}, args...))
}

// sortBy takes items, their keys and perhaps a direction. Items with equal keys
// keep their order, and those whose key is null come last.
func sortBy(ev *evaluation, args []any) (_ any, err error) {
	items := args[0].([]any)
	keys := args[1].([]any)
	direction := 1
	if len(args) == 3 {
		direction = args[2].(int)
	}
	ranks, err := ev.ranks(keys)
	if err != nil {
		return nil, err
	}
	var keyed, unkeyed []int
	for i, key := range keys {
		if key == nil {
			unkeyed = append(unkeyed, i)
		} else {
			keyed = append(keyed, i)
		}
	}
	slices.SortFunc(keyed, func(i, j int) (order int) {
		if err == nil {
			order, err = ev.orderRanks(ranks[i], ranks[j])
		}
		return cmp.Or(order*direction, i-j)
	})
	sorted := make([]any, 0, len(items))
	for _, i := range append(keyed, unkeyed...) {
		sorted = append(sorted, items[i])
	}
	return sorted, err
}

// groupBy takes items and their keys. Items whose key is null go under "null".
func groupBy(ev *evaluation, args []any) (any, error) {
	items, groups := args[0].([]any), map[string]any{}
	for i, v := range args[1].([]any) {
		if v == nil {
			v = "null"
		}
		key, err := ev.key(v)
		if err != nil {
			return nil, err
		}
		group, _ := groups[key].([]any)
		groups[key] = append(group, items[i])
	}
	return groups, ev.allocate(objectBytes(len(groups)))
}
