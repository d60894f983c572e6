package decimal

import (
	"errors"

	"github.com/cockroachdb/apd/v3"
)

var one = apd.New(1, 0)

// Add returns x + y.
func Add(x, y *Number) (any, error) { return apply(exactly.Add, x, y) }

// Subtract returns x - y.
func Subtract(x, y *Number) (any, error) { return apply(exactly.Sub, x, y) }

// Multiply returns x × y.
func Multiply(x, y *Number) (any, error) { return apply(exactly.Mul, x, y) }

// Remainder returns what is left of x after taking y from it a whole number of times. It has the sign of x.
func Remainder(x, y *Number) (any, error) {
	if y.exact.IsZero() {
		return nil, ErrDivisionByZero
	}
	return apply(losslessly.Rem, x, y)
}

func apply(operation func(d, x, y *apd.Decimal) (apd.Condition, error), x, y *Number) (any, error) {
	var d apd.Decimal
	condition, err := operation(&d, &x.exact, &y.exact)
	return result(&d, condition, err)
}

// Divide returns x / y. A quotient that does not end within ExactDigits has 16 significant
// digits, or all of its whole part.
func Divide(x, y *Number) (any, error) { return quotient(&x.exact, &y.exact) }

func quotient(x, y *apd.Decimal) (any, error) {
	if y.IsZero() {
		return nil, ErrDivisionByZero
	}
	var d apd.Decimal
	condition, err := exactly.Quo(&d, x, y)
	if err == nil && condition.Inexact() {
		// Rounding d instead would round twice.
		condition, err = keeping(max(roundedDigits, pointOf(&d))).Quo(&d, x, y)
	}
	return result(&d, condition, err)
}

// Power returns x to the power of y. A whole y counts as repeated multiplication, and if it
// is negative, a division after that. Any other gives 16 significant digits.
func Power(x, y *Number) (any, error) {
	var d apd.Decimal
	switch {
	case y.exact.IsZero():
		return 1, nil
	case x.exact.IsZero() && y.exact.Negative:
		return nil, ErrDivisionByZero
	case x.exact.Negative && !y.IsWhole():
		return nil, errors.New("a negative number has no power with a fraction in its exponent")
	case !y.IsWhole():
		return rounded(func(context *apd.Context, d *apd.Decimal) (apd.Condition, error) {
			return context.Pow(d, &x.exact, &y.exact)
		})
	case !y.exact.Negative:
		return apply(exactly.Pow, x, y)
	}
	// A divisor can be over twice as long as the quotient that it ends in: 2 ** -140 has 98 digits, and 5 ** -330 has 100.
	if _, err := keeping(3*ExactDigits).Pow(&d, &x.exact, new(apd.Decimal).Neg(&y.exact)); err != nil {
		return nil, ErrOutOfRange
	}
	return quotient(one, &d)
}

// Log2 returns the binary logarithm of x, to 16 significant digits.
func Log2(x *Number) (any, error) {
	if x.exact.Sign() <= 0 {
		return nil, errors.New("only a number above zero has a logarithm")
	}
	return rounded(func(context *apd.Context, d *apd.Decimal) (apd.Condition, error) {
		if condition, err := context.Ln(d, &x.exact); err != nil {
			return condition, err
		}
		return context.Quo(d, d, lnOfTwo)
	})
}

var lnOfTwo, _, _ = apd.NewFromString("0.6931471805599453094172321214581766")

// rounded works with spare digits and then drops them, so that log2(8) is 3 and not 2.999….
func rounded(calculate func(context *apd.Context, d *apd.Decimal) (apd.Condition, error)) (any, error) {
	const spareDigits = 4
	var d apd.Decimal
	_, err := calculate(keeping(roundedDigits+spareDigits), &d)
	if err == nil {
		_, err = keeping(roundedDigits).Round(&d, &d)
	}
	return result(&d, 0, err)
}
