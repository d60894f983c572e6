package expression

import (
	"cmp"
	"fmt"
	"math"

	"bide/internal/base/decimal"
	"bide/internal/base/value"
)

// What decimal arithmetic costs in units of work.
const (
	operandCost  = 300    // reading one operand, and its share of a sum, product or rounding
	digitCost    = 15     // each digit of an operand
	quotientCost = 3_000  // dividing to a hundred digits
	squaringCost = 15_000 // the squarings for each digit of a whole exponent
)

// A calculation is an operator on two numbers.
type calculation struct {
	verb string
	// ints is the quick way, which gives false if the result is no int.
	ints     func(x, y int) (int, bool)
	decimals func(x, y *decimal.Number) (any, error)
	// cost, if set, is the work beyond that of the operands.
	cost func(x, y *decimal.Number) int
}

var (
	addition       = calculation{verb: "add", ints: addInts, decimals: decimal.Add}
	subtraction    = calculation{verb: "subtract", ints: subtractInts, decimals: decimal.Subtract}
	multiplication = calculation{verb: "multiply", ints: multiplyInts, decimals: decimal.Multiply}
	division       = calculation{verb: "divide", ints: divideInts, decimals: decimal.Divide, cost: divisionCost}
	remainder      = calculation{verb: "divide", ints: remainderOfInts, decimals: decimal.Remainder}
	raising        = calculation{verb: "raise", ints: raiseInts, decimals: decimal.Power, cost: powerCost}
)

func (ev *evaluation) calculate(c calculation, a, b any) (any, error) {
	if is[int](a) && is[int](b) {
		if n, fits := c.ints(a.(int), b.(int)); fits {
			return n, nil
		}
	}
	if !value.IsNumber(a) || !value.IsNumber(b) {
		return nil, fmt.Errorf("cannot %s %s and %s; convert with int(), float(), string() or duration()", c.verb, kind(a), kind(b))
	}
	x, errX := ev.operand(a)
	y, errY := ev.operand(b)
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	if c.cost != nil {
		if err := ev.spend(c.cost(x, y)); err != nil {
			return nil, err
		}
	}
	return c.decimals(x, y)
}

// operand reads a number for arithmetic, and pays for that and for its share of the result.
func (ev *evaluation) operand(number any) (*decimal.Number, error) {
	n, err := decimal.Read(number)
	if err != nil {
		return nil, err
	}
	return n, cmp.Or(ev.spend(operandCost+n.Width()*digitCost), ev.allocate(n.Width()))
}

func divisionCost(_, _ *decimal.Number) int { return quotientCost }

func powerCost(base, exponent *decimal.Number) int {
	cost := exponent.Width() * squaringCost * (1 + base.Width()/decimal.ExactDigits)
	if !exponent.IsWhole() {
		cost += seriesCost(base)
	}
	return cost
}

// seriesCost is for a logarithm, or a power that is found through one.
func seriesCost(x *decimal.Number) int {
	return 100_000 + x.Width()*x.Width()*100
}

// addInts and the like return false if the result is not an int.
func addInts(x, y int) (int, bool) {
	sum := x + y
	return sum, (sum > x) == (y > 0)
}

func subtractInts(x, y int) (int, bool) {
	difference := x - y
	return difference, (difference < x) == (y > 0)
}

func multiplyInts(x, y int) (int, bool) {
	if x == 0 {
		return 0, true
	}
	// Dividing back finds every overflow but this one, in which the division overflows too.
	if x == -1 && y == math.MinInt {
		return 0, false
	}
	product := x * y
	return product, product/x == y
}

func divideInts(x, y int) (int, bool) {
	if y == 0 || x%y != 0 || x == math.MinInt && y == -1 {
		return 0, false
	}
	return x / y, true
}

func remainderOfInts(x, y int) (int, bool) {
	if y == 0 {
		return 0, false
	}
	return x % y, true
}

func raiseInts(base, exponent int) (int, bool) {
	if exponent < 0 {
		return 0, false
	}
	// Past 64 only 0, 1 and -1 fit, and for them only the exponent's parity counts.
	result := 1
	for range min(exponent, 64+exponent%2) {
		product, fits := multiplyInts(result, base)
		if !fits {
			return 0, false
		}
		result = product
	}
	return result, true
}
