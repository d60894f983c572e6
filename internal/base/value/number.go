package value

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var numberLiteral = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// Number turns a JSON number literal into an int or, if none can hold it, a json.Number.
func Number(literal string) (any, error) {
	if !numberLiteral.MatchString(literal) {
		return nil, fmt.Errorf("%.40q is not a number; write one such as 12, -0.5 or 1e6", literal)
	}
	return narrow(literal), nil
}

// NumberInText returns the number that text is, if it is one. Beyond JSON's grammar
// it takes spaces around it, a plus, leading zeros, ".5" and "5.".
func NumberInText(text string) (any, bool) {
	text = strings.TrimSpace(text)
	mantissa, exponent, hasExponent := cutExponent(unsigned(text))
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if whole == "" && fraction == "" || !onlyDigits(whole) || !onlyDigits(fraction) {
		return nil, false
	}
	if power := unsigned(exponent); hasExponent && (power == "" || !onlyDigits(power)) {
		return nil, false
	}
	d, exact := parseDigits(text)
	if !exact {
		return nil, false
	}
	return d.number(text), true
}

func unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func onlyDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// narrow gives a valid literal its type and spelling. The usual ones have the spelling already.
func narrow(literal string) any {
	if _, _, hasExponent := cutExponent(literal); !hasExponent {
		if !strings.Contains(literal, ".") {
			return wholeNumber(literal)
		}
		if !strings.HasSuffix(literal, "0") && !strings.HasPrefix(unsigned(literal), "0.000000") {
			return json.Number(literal)
		}
	}
	d, exact := parseDigits(literal)
	if !exact {
		return json.Number(literal)
	}
	return d.number(literal)
}

func wholeNumber(digits string) any {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return json.Number(digits)
}

// IsNumber reports whether v is a JSON number, whichever type holds it.
func IsNumber(v any) bool {
	switch v.(type) {
	case int, json.Number:
		return true
	}
	return false
}

// Compare orders two numbers exactly, and returns false if either is no number.
func Compare(a, b any) (int, bool) {
	if !IsNumber(a) || !IsNumber(b) {
		return 0, false
	}
	if x, ok := a.(int); ok {
		if y, ok := b.(int); ok {
			return cmp.Compare(x, y), true
		}
	}
	x, y := DigitsOf(a), DigitsOf(b)
	magnitude := cmp.Or(cmp.Compare(x.Point, y.Point), cmp.Compare(x.Significant, y.Significant))
	return cmp.Or(cmp.Compare(x.Sign, y.Sign), x.Sign*magnitude), true
}
