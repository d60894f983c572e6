package pattern

import (
	"maps"
	"slices"
	"strings"
)

// field is what a pattern asks of one field of an event: any one of the values
// and operators in its list.
type field struct {
	at place
	// name is at.names, joined by dots.
	name string

	literals
	operators anyOf
	// mayBeAbsent is {exists: false}.
	mayBeAbsent bool
}

// A test is given null, a boolean, text or a number, never a list or an object.
type test func(leaf any) bool

type anyOf []test

func (tests anyOf) passes(leaf any) bool {
	return slices.ContainsFunc(tests, func(t test) bool { return t(leaf) })
}

func compileField(list []any, at place) (*field, error) {
	if len(list) == 0 {
		return nil, at.errorf("the list is empty, so nothing would match; add a value, or write [{exists: false}] for a field that is missing or an empty list")
	}
	f := &field{at: at, name: strings.Join(at.names, ".")}
	var plain []any
	for i, item := range list {
		switch item := item.(type) {
		case []any:
			return nil, at.item(i).errorf("a list cannot stand in a list; write its values in the outer one")
		case map[string]any:
			if err := f.addOperator(item, at.item(i)); err != nil {
				return nil, err
			}
		default:
			plain = append(plain, item)
		}
	}
	f.literals = newLiterals(plain)
	return f, nil
}

func (f *field) addOperator(object map[string]any, at place) error {
	name, operand, err := soleEntry(object, at)
	if err != nil {
		return err
	}
	if isAbsence(name, operand) {
		f.mayBeAbsent = true
		return nil
	}
	operator, err := compileOperator(name, operand, at.key(name))
	f.operators = append(f.operators, operator)
	return err
}

func isAbsence(operator string, operand any) bool { return operator == "exists" && operand == false }

func soleEntry(object map[string]any, at place) (string, any, error) {
	keys := slices.Collect(maps.Keys(object))
	if len(keys) != 1 {
		return "", nil, at.errorf("an operator is an object with one key, but this has %d; write [{prefix: a}, {suffix: b}] for either, or [{wildcard: a*b}] for both", len(keys))
	}
	return keys[0], object[keys[0]], nil
}

func (f *field) accepts(leaf any) bool {
	return f.contains(leaf) || f.operators.passes(leaf)
}

func (f *field) onlyTexts() bool {
	return len(f.others) == 0 && len(f.operators) == 0 && !f.mayBeAbsent
}
