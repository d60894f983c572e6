package value

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Digits is the number Sign × 0.Significant × 10^Point. Significant has no zero at either
// end, so equal numbers have equal Digits. Unlike math/big, it takes linear time on a
// number of a million digits.
type Digits struct {
	Sign        int
	Significant string
	Point       int
}

// Between these two places of the point, a number is spelled with no exponent, as in
// JavaScript and encoding/json. Stored keys depend on that spelling.
const (
	lowestPlainPoint  = -5
	highestPlainPoint = 21
)

// DigitsOf takes apart a value for which IsNumber holds.
func DigitsOf(number any) Digits {
	literal, ok := number.(json.Number)
	if !ok {
		literal = json.Number(strconv.Itoa(number.(int)))
	}
	d, _ := parseDigits(string(literal))
	return d
}

// IsWhole reports whether the number has no fraction.
func (d Digits) IsWhole() bool { return d.Point >= len(d.Significant) }

func cutExponent(literal string) (mantissa, exponent string, found bool) {
	for i := range len(literal) {
		if literal[i] == 'e' || literal[i] == 'E' {
			return literal[:i], literal[i+1:], true
		}
	}
	return literal, "", false
}

// parseDigits is exact unless the exponent has some twenty digits, and then takes the nearest that it can hold.
func parseDigits(literal string) (d Digits, exact bool) {
	mantissa, exponent, hasExponent := cutExponent(unsigned(literal))
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if significant == "" {
		return Digits{}, true
	}
	d = Digits{Sign: 1, Significant: strings.TrimRight(significant, "0"), Point: len(significant) - len(fraction)}
	if literal[0] == '-' {
		d.Sign = -1
	}
	if !hasExponent {
		return d, true
	}
	shift, err := strconv.ParseInt(exponent, 10, 62)
	d.Point += int(shift)
	return d, err == nil
}

// number returns the JSON value of digits that were written as literal. A large number
// keeps the form that it came in: receivers read long integers only in plain digits, and
// writing out an exponent could make a small body huge.
func (d Digits) number(literal string) any {
	_, _, hasExponent := cutExponent(literal)
	switch {
	case d.Point < lowestPlainPoint, d.Point > highestPlainPoint && hasExponent:
		return json.Number(d.scientific())
	case d.IsWhole():
		return wholeNumber(d.plain())
	}
	return json.Number(d.plain())
}

func (d Digits) minus() string {
	if d.Sign < 0 {
		return "-"
	}
	return ""
}

// plain writes the number with no exponent, which takes as many bytes as Point says.
func (d Digits) plain() string {
	switch {
	case d.Sign == 0:
		return "0"
	case d.Point <= 0:
		return d.minus() + "0." + strings.Repeat("0", -d.Point) + d.Significant
	case d.IsWhole():
		return d.minus() + d.Significant + strings.Repeat("0", d.Point-len(d.Significant))
	}
	return d.minus() + d.Significant[:d.Point] + "." + d.Significant[d.Point:]
}

// scientific writes a number other than zero as 1.5e+30 or 1e-7.
func (d Digits) scientific() string {
	mantissa := strings.TrimSuffix(d.Significant[:1]+"."+d.Significant[1:], ".")
	return fmt.Sprintf("%s%se%+d", d.minus(), mantissa, d.Point-1)
}
