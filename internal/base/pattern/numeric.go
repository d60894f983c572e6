package pattern

import "bide/internal/base/value"

// comparison says how a number may stand to the bound.
type comparison struct {
	below, equal, above bool
	bound               any
}

var comparisons = map[string]comparison{
	"<":  {below: true},
	"<=": {below: true, equal: true},
	"=":  {equal: true},
	">=": {above: true, equal: true},
	">":  {above: true},
}

func (c comparison) holds(leaf any) bool {
	order, ok := value.Compare(leaf, c.bound)
	switch {
	case !ok:
		return false
	case order < 0:
		return c.below
	case order > 0:
		return c.above
	}
	return c.equal
}

func compileNumeric(operand any, at place) (test, error) {
	terms, _ := operand.([]any)
	if len(terms) != 2 && len(terms) != 4 {
		return nil, at.errorf(`numeric takes a comparison such as [">=", 100], or a range such as [">", 0, "<=", 5]`)
	}
	first, err := parseComparison(terms, 0, at)
	if err != nil || len(terms) == 2 {
		return first.holds, err
	}
	second, err := parseComparison(terms, 2, at)
	if err != nil {
		return nil, err
	}
	if !first.above || !second.below {
		return nil, at.errorf(`a range has ">" or ">=" first and "<" or "<=" second, as in [">", 0, "<=", 5]`)
	}
	if order, _ := value.Compare(first.bound, second.bound); order >= 0 {
		return nil, at.errorf(`a range's first number must be less than its second; for a single number write ["=", 5]`)
	}
	return func(leaf any) bool { return first.holds(leaf) && second.holds(leaf) }, nil
}

func parseComparison(terms []any, i int, at place) (comparison, error) {
	sign, _ := terms[i].(string)
	c, ok := comparisons[sign]
	if !ok {
		return c, at.item(i).errorf(`a comparison is "<", "<=", "=", ">=" or ">", in quotes; for "not equal" use anything-but`)
	}
	c.bound = terms[i+1]
	if !value.IsNumber(c.bound) {
		return c, at.item(i+1).errorf("%q is followed by %s; write a number, without quotes", sign, value.Kind(c.bound))
	}
	return c, nil
}
