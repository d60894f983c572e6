package pattern

import (
	"net/netip"
	"slices"
	"strings"

	"bide/internal/base/suggest"
	"bide/internal/base/value"
)

var operatorNames = []string{"prefix", "suffix", "equals-ignore-case", "wildcard", "anything-but", "numeric", "cidr", "exists"}

// compileOperator takes every operator but {exists: false}, which tests no value.
func compileOperator(name string, operand any, at place) (test, error) {
	switch name {
	case "prefix", "suffix":
		if object, ok := operand.(map[string]any); ok {
			return compileFoldedAffix(name, object, at)
		}
		return compileText(name, operand, at)
	case "equals-ignore-case", "wildcard":
		return compileText(name, operand, at)
	case "anything-but":
		excluded, err := compileExcluded(operand, at)
		return func(leaf any) bool { return !excluded(leaf) }, err
	case "numeric":
		return compileNumeric(operand, at)
	case "cidr":
		return compileCIDR(operand, at)
	case "exists":
		if operand != true {
			return nil, at.errorf("exists has %s, but it takes true or false, without quotes", value.Kind(operand))
		}
		return func(any) bool { return true }, nil
	}
	if nearest, ok := suggest.Nearest(name, operatorNames); ok {
		return nil, at.errorf("unknown operator %.40q; did you mean %q?", name, nearest)
	}
	return nil, at.errorf("unknown operator %.40q; use one of %s. To look into a list of objects, leave out the outer [ ]", name, strings.Join(operatorNames, ", "))
}

// compileExcluded returns a test for what anything-but does not match.
func compileExcluded(operand any, at place) (test, error) {
	if object, ok := operand.(map[string]any); ok {
		return compileExcludedTexts(object, at)
	}
	values, places, err := oneOrMany(operand, at)
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		if _, isText := v.(string); !isText && !value.IsNumber(v) {
			return nil, places[i].errorf("anything-but has %s, but it takes text or numbers; list the values that are to match, or use the workflow's if", value.Kind(v))
		}
		if value.Kind(v) != value.Kind(values[0]) {
			return nil, places[i].errorf("anything-but has both text and numbers; give it only one kind")
		}
	}
	return newLiterals(values).contains, nil
}

func compileExcludedTexts(object map[string]any, at place) (test, error) {
	name, operand, err := soleEntry(object, at)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"prefix", "suffix", "equals-ignore-case", "wildcard"}, name) {
		return nil, at.key(name).errorf("anything-but cannot hold %.40q; use prefix, suffix, equals-ignore-case or wildcard", name)
	}
	values, places, err := oneOrMany(operand, at.key(name))
	if err != nil {
		return nil, err
	}
	tests := make([]test, len(values))
	for i, v := range values {
		if v == "" && (name == "prefix" || name == "suffix") {
			return nil, places[i].errorf("an empty %s excludes every text; give it at least one character", name)
		}
		if tests[i], err = compileText(name, v, places[i]); err != nil {
			return nil, err
		}
	}
	return anyOf(tests).passes, nil
}

// oneOrMany takes a lone value as a list of one, and gives each value's place.
func oneOrMany(operand any, at place) ([]any, []place, error) {
	list, ok := operand.([]any)
	if !ok {
		return []any{operand}, []place{at}, nil
	}
	if len(list) == 0 {
		return nil, nil, at.errorf("the list is empty; name a value to exclude, or write {exists: true} for any value")
	}
	places := make([]place, len(list))
	for i := range list {
		places[i] = at.item(i)
	}
	return list, places, nil
}

func compileCIDR(operand any, at place) (test, error) {
	text, _ := operand.(string)
	block, err := netip.ParsePrefix(text)
	if err != nil {
		return nil, at.errorf("cidr takes one address with a prefix length, such as 10.0.0.0/24 or 2001:db8::/32")
	}
	return onText(func(text string) bool {
		address, err := netip.ParseAddr(text)
		return err == nil && block.Contains(address)
	}), nil
}
