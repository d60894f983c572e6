// Package decimal does arithmetic on the numbers of users' JSON, in decimal digits.
// Each operation returns a JSON value (see package value).
package decimal

import (
	"errors"
	"fmt"

	"github.com/cockroachdb/apd/v3"

	"bide/internal/base/value"
)

const (
	// ExactDigits is how many significant digits a result keeps. Further decimal places are
	// rounded off, and a whole part that would lose a digit is an error.
	ExactDigits = 100
	// roundedDigits is how many are kept of a result that does not end.
	roundedDigits = 16
	// reach bounds the digits and the exponent of a number, and with them the time of an operation.
	reach = 1000
)

// The errors of arithmetic.
var (
	ErrOverflow       = errors.New("overflow: the whole part of the result has more than the limit of 100 digits")
	ErrOutOfRange     = errors.New("overflow: the number is past the limit for arithmetic, which is 1,000 digits and a size between 1e-1000 and 1e1000")
	ErrDivisionByZero = errors.New("division by zero")
)

// A Number is an operand. No operation changes it.
type Number struct {
	exact apd.Decimal
	width int
}

// Read takes a value for which value.IsNumber holds. It refuses one that is past the limits
// before it does any work that grows faster than the number's text.
func Read(number any) (*Number, error) {
	n := new(Number)
	if small, ok := number.(int); ok {
		n.exact.SetInt64(int64(small))
		n.width = int(n.exact.NumDigits())
		return n, nil
	}
	digits := value.DigitsOf(number)
	if err := check(digits); err != nil {
		return nil, err
	}
	length := len(digits.Significant)
	n.exact.Coeff.SetString(digits.Significant, 10)
	n.exact.Exponent = int32(digits.Point - length)
	n.exact.Negative = digits.Sign < 0
	n.width = max(digits.Point, length, length-digits.Point)
	return n, nil
}

// Check returns the error that Read would.
func Check(number any) error { return check(value.DigitsOf(number)) }

func check(digits value.Digits) error {
	if len(digits.Significant) > reach || !inRange(digits.Point) {
		return ErrOutOfRange
	}
	return nil
}

// Width is how many digits the number has when written out, which is what an operation's time grows with.
func (n *Number) Width() int { return n.width }

// IsWhole reports whether the number has no fraction.
func (n *Number) IsWhole() bool { return n.exact.Exponent >= 0 }

func inRange(point int) bool { return -reach < point && point <= reach+1 }

// pointOf is how many digits d has before its point, or less than one if d is below 1.
func pointOf(d *apd.Decimal) int { return int(d.NumDigits()) + int(d.Exponent) }

// keeping returns a context that rounds to that many digits, with halves away from zero.
func keeping(digits int) *apd.Context {
	context := apd.BaseContext.WithPrecision(uint32(digits))
	context.Rounding = apd.RoundHalfUp
	return context
}

var (
	exactly = keeping(ExactDigits)
	// losslessly has room for the whole part of any operand beside the fraction of any other.
	losslessly = keeping(4 * reach)
)

// result returns d as a JSON value, given what apd reported when it made d.
func result(d *apd.Decimal, condition apd.Condition, err error) (any, error) {
	point := pointOf(d)
	switch {
	case err != nil:
		// Zero divisors and undefined results are refused beforehand, which leaves apd's own range.
		return nil, ErrOutOfRange
	case d.IsZero():
		return 0, nil
	case !inRange(point):
		return nil, ErrOutOfRange
	case condition.Inexact() && point > ExactDigits:
		return nil, ErrOverflow
	}
	number, ok := value.NumberInText(d.Text('f'))
	if !ok {
		return nil, fmt.Errorf("the result is %s, which JSON cannot hold", d)
	}
	return number, nil
}
