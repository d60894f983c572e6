package expression

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"bide/internal/base/decimal"
	"bide/internal/base/value"
)

func add(ev *evaluation, args []any) (any, error) {
	a, b := args[0], args[1]
	switch {
	case is[string](a) && is[string](b):
		return ev.newText(a.(string) + b.(string))
	case is[time.Duration](a) && is[time.Duration](b):
		return asDuration(ev.calculate(addition, nanoseconds(a), nanoseconds(b)))
	case is[time.Duration](a) && mayBeTime(b):
		return ev.shift(b, a.(time.Duration))
	case is[time.Duration](b) && mayBeTime(a):
		return ev.shift(a, b.(time.Duration))
	}
	return ev.calculate(addition, a, b)
}

func subtract(ev *evaluation, args []any) (any, error) {
	a, b := args[0], args[1]
	switch {
	case is[time.Duration](a) && is[time.Duration](b):
		return asDuration(ev.calculate(subtraction, nanoseconds(a), nanoseconds(b)))
	case is[time.Duration](b) && mayBeTime(a):
		return ev.shift(a, -b.(time.Duration))
	case is[time.Time](a) && mayBeTime(b), mayBeTime(a) && is[time.Time](b):
		x, errX := ev.toTime(a)
		y, errY := ev.toTime(b)
		if err := cmp.Or(errX, errY); err != nil {
			return nil, err
		}
		// Sub stops at the longest duration.
		between := x.Sub(y)
		if !y.Add(between).Equal(x) {
			return nil, errLongDuration
		}
		return asDuration(int(between), nil)
	}
	return ev.calculate(subtraction, a, b)
}

func multiply(ev *evaluation, args []any) (any, error) {
	a, b := args[0], args[1]
	if is[time.Duration](b) {
		a, b = b, a
	}
	if is[time.Duration](a) && value.IsNumber(b) {
		return ev.scale(multiplication, a, b)
	}
	return ev.calculate(multiplication, a, b)
}

func divide(ev *evaluation, args []any) (any, error) {
	a, b := args[0], args[1]
	switch {
	case is[time.Duration](a) && is[time.Duration](b):
		a, b = nanoseconds(a), nanoseconds(b)
	case is[time.Duration](a) && value.IsNumber(b):
		return ev.scale(division, a, b)
	}
	return ev.calculate(division, a, b)
}

func modulo(ev *evaluation, args []any) (any, error) {
	return ev.calculate(remainder, args[0], args[1])
}

func power(ev *evaluation, args []any) (any, error) {
	return ev.calculate(raising, args[0], args[1])
}

func negate(ev *evaluation, args []any) (any, error) {
	switch n := args[0].(type) {
	case time.Duration:
		return asDuration(ev.calculate(subtraction, 0, int(n)))
	case json.Number:
		// This is how a negative literal is written, so it has none of arithmetic's limits.
		digits, negative := strings.CutPrefix(string(n), "-")
		if !negative {
			digits = "-" + digits
		}
		if err := ev.allocate(len(digits) * decodeCost); err != nil {
			return nil, err
		}
		return value.Number(digits)
	case int:
		return ev.calculate(subtraction, 0, n)
	}
	return nil, fmt.Errorf("- needs a number, but got %s", kind(args[0]))
}

func nanoseconds(duration any) int {
	return int(duration.(time.Duration))
}

// scale multiplies or divides a duration by a number, to the nearest nanosecond.
func (ev *evaluation) scale(c calculation, duration, by any) (any, error) {
	exact, err := ev.calculate(c, nanoseconds(duration), by)
	if err != nil {
		return asDuration(nil, err)
	}
	return asDuration(round(ev, []any{exact}))
}

var errLongDuration = errors.New("overflow: a duration can be at most 292 years long")

// asDuration takes the result of arithmetic on whole nanoseconds.
func asDuration(nanoseconds any, err error) (any, error) {
	if err != nil && !errors.Is(err, decimal.ErrOverflow) {
		return nil, err
	}
	n, ok := nanoseconds.(int)
	if !ok || n == math.MinInt {
		return nil, errLongDuration
	}
	return time.Duration(n), nil
}
