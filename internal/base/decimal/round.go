package decimal

import "github.com/cockroachdb/apd/v3"

// Ceil returns the least whole number that is not below x.
func Ceil(x *Number) (any, error) { return toWhole(losslessly.Ceil, x) }

// Floor returns the greatest whole number that is not above x.
func Floor(x *Number) (any, error) { return toWhole(losslessly.Floor, x) }

// Truncate returns x without its fraction.
func Truncate(x *Number) (any, error) {
	if x.exact.Negative {
		return Ceil(x)
	}
	return Floor(x)
}

func toWhole(operation func(d, x *apd.Decimal) (apd.Condition, error), x *Number) (any, error) {
	var d apd.Decimal
	_, err := operation(&d, &x.exact)
	return result(&d, 0, err)
}

// Round returns x with at most that many decimal places, from 0 to ExactDigits. Halves round away from zero.
func Round(x *Number, places int) (any, error) {
	var d apd.Decimal
	_, err := losslessly.Quantize(&d, &x.exact, int32(-places))
	return result(&d, 0, err)
}

// Format is Round, but returns text with exactly that many decimal places.
func Format(x *Number, places int) (string, error) {
	var d apd.Decimal
	if _, err := losslessly.Quantize(&d, &x.exact, int32(-places)); err != nil {
		return "", ErrOutOfRange
	}
	if d.IsZero() {
		d.Negative = false
	}
	return d.Text('f'), nil
}
