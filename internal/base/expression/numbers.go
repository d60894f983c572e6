package expression

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"bide/internal/base/decimal"
	"bide/internal/base/value"
)

var (
	oneNumber   = []param{aNumber}
	twoIntegers = []param{anInteger, anInteger}

	aNumberOrText = param{want: "a number or text", convert: func(ev *evaluation, v any) (any, error) {
		if s, ok := v.(string); ok {
			return v, ev.spend(numberTextCost(s))
		}
		return aNumber.convert(ev, v)
	}}

	errPast64Bits = errors.New("overflow: the whole number must fit in 64 bits here")
)

var numberFunctions = map[string]function{
	"int":     {params: []param{aNumberOrText}, run: toInt},
	"float":   {params: []param{aNumberOrText}, run: toFloat},
	"abs":     {params: oneNumber, run: abs},
	"ceil":    {params: oneNumber, run: rounding(decimal.Ceil)},
	"floor":   {params: oneNumber, run: rounding(decimal.Floor)},
	"round":   {params: []param{aNumber, anInteger}, optional: 1, run: round},
	"log2":    {params: oneNumber, run: log2},
	"min":     {params: []param{aValue}, variadic: true, run: extreme(-1)},
	"max":     {params: []param{aValue}, variadic: true, run: extreme(+1)},
	"mean":    {params: []param{aValue}, variadic: true, run: average("mean", mean)},
	"median":  {params: []param{aValue}, variadic: true, run: average("median", median)},
	"bitand":  {params: twoIntegers, run: exprs("bitand")},
	"bitor":   {params: twoIntegers, run: exprs("bitor")},
	"bitxor":  {params: twoIntegers, run: exprs("bitxor")},
	"bitnand": {params: twoIntegers, run: exprs("bitnand")},
	"bitnot":  {params: []param{anInteger}, run: exprs("bitnot")},
	"bitshl":  {params: twoIntegers, run: shiftLeft},
	"bitshr":  {params: twoIntegers, run: exprs("bitshr")},
	"bitushr": {params: twoIntegers, run: exprs("bitushr")},

	"format_number": {params: []param{aNumber, anInteger}, run: formatNumber},
}

func toInt(ev *evaluation, args []any) (any, error) {
	text, isText := args[0].(string)
	if !isText {
		return rounding(decimal.Truncate)(ev, args)
	}
	n, ok := value.NumberInText(text)
	if !ok || strings.ContainsAny(text, ".eE") {
		return nil, errors.New("int() got text that is not a whole number; for a decimal such as 12.5, use float()")
	}
	return n, decimal.Check(n)
}

func toFloat(_ *evaluation, args []any) (any, error) {
	n := args[0]
	if text, isText := n.(string); isText {
		var ok bool
		if n, ok = value.NumberInText(text); !ok {
			return nil, errors.New("float() got text that is not a number; it must look like 1234.5")
		}
	}
	return n, decimal.Check(n)
}

func abs(ev *evaluation, args []any) (any, error) {
	if order, _ := value.Compare(args[0], 0); order < 0 {
		return negate(ev, args)
	}
	return args[0], nil
}

// rounding makes a function that leaves an int as it is.
func rounding(to func(*decimal.Number) (any, error)) operation {
	return func(ev *evaluation, args []any) (any, error) {
		if is[int](args[0]) {
			return args[0], nil
		}
		x, err := ev.operand(args[0])
		if err != nil {
			return nil, err
		}
		return to(x)
	}
}

func round(ev *evaluation, args []any) (any, error) {
	places := 0
	if len(args) == 2 {
		places = args[1].(int)
	}
	if err := ev.keepPlaces("round()", places); err != nil {
		return nil, err
	}
	return rounding(func(x *decimal.Number) (any, error) { return decimal.Round(x, places) })(ev, args)
}

func formatNumber(ev *evaluation, args []any) (any, error) {
	places := args[1].(int)
	x, err := ev.operand(args[0])
	if err := cmp.Or(err, ev.keepPlaces("format_number()", places)); err != nil {
		return nil, err
	}
	text, err := decimal.Format(x, places)
	if err != nil {
		return nil, err
	}
	return ev.newText(text)
}

// keepPlaces checks a count of decimal places, and pays for writing them.
func (ev *evaluation) keepPlaces(name string, places int) error {
	if places < 0 || places > decimal.ExactDigits {
		return fmt.Errorf("%s keeps from 0 to %d decimal places", name, decimal.ExactDigits)
	}
	return ev.spend(places * digitCost)
}

func log2(ev *evaluation, args []any) (any, error) {
	x, err := ev.operand(args[0])
	if err != nil {
		return nil, err
	}
	if err := ev.spend(seriesCost(x)); err != nil {
		return nil, err
	}
	return decimal.Log2(x)
}

func shiftLeft(_ *evaluation, args []any) (any, error) {
	n, by := args[0].(int), args[1].(int)
	if by < 0 {
		return nil, errors.New("bitshl() cannot shift by a negative count")
	}
	if n<<by>>by != n {
		return nil, errPast64Bits
	}
	return n << by, nil
}

// sum takes items and the number that each counts for.
func sum(ev *evaluation, args []any) (any, error) {
	return ev.total(args[1].([]any))
}

func (ev *evaluation) total(numbers []any) (total any, err error) {
	total = 0
	for _, n := range numbers {
		if total, err = ev.calculate(addition, total, n); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func extreme(direction int) operation {
	return func(ev *evaluation, args []any) (any, error) {
		items, err := ev.flatten(nil, args, value.MaxDepth)
		if err != nil || len(items) == 0 {
			return nil, err
		}
		ranks, err := ev.ranks(items)
		if err != nil {
			return nil, err
		}
		best := 0
		for i := 1; i < len(items); i++ {
			order, err := ev.orderRanks(ranks[i], ranks[best])
			if err != nil {
				return nil, err
			}
			if order == direction {
				best = i
			}
		}
		return items[best], nil
	}
}

// average makes a function of numbers and lists of them. With no numbers it gives 0, as expr's do.
func average(name string, of func(ev *evaluation, numbers []any) (any, error)) operation {
	return func(ev *evaluation, args []any) (any, error) {
		items, err := ev.flatten(nil, args, value.MaxDepth)
		if err != nil || len(items) == 0 {
			return 0, err
		}
		for _, item := range items {
			if !value.IsNumber(item) {
				return nil, fmt.Errorf("%s() needs numbers, but got %s", name, kind(item))
			}
		}
		return of(ev, items)
	}
}

func mean(ev *evaluation, numbers []any) (any, error) {
	total, err := ev.total(numbers)
	if err != nil {
		return nil, err
	}
	return ev.calculate(division, total, len(numbers))
}

func median(ev *evaluation, numbers []any) (any, error) {
	sorted, err := sort(ev, []any{numbers})
	if err != nil {
		return nil, err
	}
	count := len(numbers)
	return mean(ev, sorted.([]any)[(count-1)/2:count/2+1])
}
