package expression

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"bide/internal/base/value"
)

func equals(ev *evaluation, args []any) (any, error) {
	return ev.equal(args[0], args[1])
}

func differs(ev *evaluation, args []any) (any, error) {
	same, err := ev.equal(args[0], args[1])
	return !same, err
}

// equal is value.Equal with its cost paid, and with a time or duration equal to
// any text or number that means it.
func (ev *evaluation) equal(a, b any) (bool, error) {
	if isTemporal(a) || isTemporal(b) {
		order, unordered := ev.order(a, b)
		return unordered == nil && order == 0, ev.spend(5 * nodeCost)
	}
	if err := ev.spend(comparisonCost(a, b)); err != nil {
		return false, err
	}
	// A zone, and any time inside a list or an object, is compared as it is written in JSON.
	size := containerSize(a)
	sameSize := size > 0 && size == containerSize(b)
	if sameSize || is[zone](a) {
		x, _, errX := ev.toJSON(a)
		y, _, errY := ev.toJSON(b)
		return value.Equal(x, y), cmp.Or(errX, errY)
	}
	return value.Equal(a, b), nil
}

func containerSize(v any) int {
	switch v := v.(type) {
	case []any:
		return len(v)
	case map[string]any:
		return len(v)
	}
	return 0
}

func comparisonCost(a, b any) int {
	if x, ok := a.(string); ok {
		y, _ := b.(string)
		return itemCost + compareCost(x, y)
	}
	if is[int](a) && is[int](b) {
		return itemCost
	}
	return itemCost + digitsCost(a) + digitsCost(b)
}

// digitsCost is for a number that is compared digit by digit.
func digitsCost(v any) int {
	switch n := v.(type) {
	case json.Number:
		return nodeCost + len(n)*decodeCost
	case int:
		return nodeCost
	}
	return 0
}

func ordering(holds func(order int) bool) operation {
	return func(ev *evaluation, args []any) (any, error) {
		if args[0] == nil || args[1] == nil {
			return false, nil
		}
		order, err := ev.order(args[0], args[1])
		return holds(order), err
	}
}

// order compares two numbers, texts, times or durations.
func (ev *evaluation) order(a, b any) (int, error) {
	if !is[string](a) || !is[string](b) {
		return ev.orderRanks(a, b)
	}
	ranks, err := ev.ranks([]any{a, b})
	if err != nil {
		return 0, err
	}
	return ev.orderRanks(ranks[0], ranks[1])
}

// orderRanks is order with two texts always taken as text. Beside a time or a duration,
// text is read as one, and so is a number beside a time.
func (ev *evaluation) orderRanks(a, b any) (int, error) {
	if err := ev.spend(comparisonCost(a, b)); err != nil {
		return 0, err
	}
	x, firstText := a.(string)
	y, secondText := b.(string)
	switch {
	case firstText && secondText:
		return cmp.Compare(x, y), nil
	case value.IsNumber(a) && value.IsNumber(b):
		order, _ := value.Compare(a, b)
		return order, nil
	case firstText && value.IsNumber(b), value.IsNumber(a) && secondText:
		return 0, fmt.Errorf("cannot order %s against %s; convert the text with int() or float()", kind(a), kind(b))
	case mayBeTime(a) && mayBeTime(b):
		x, errX := ev.toTime(a)
		y, errY := ev.toTime(b)
		return x.Compare(y), cmp.Or(errX, errY)
	case isOrText[time.Duration](a) && isOrText[time.Duration](b):
		x, errX := ev.toDuration(a)
		y, errY := ev.toDuration(b)
		return cmp.Compare(x, y), cmp.Or(errX, errY)
	}
	return 0, fmt.Errorf("cannot order %s against %s", kind(a), kind(b))
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// isOrText reports whether v is a T, or text that may mean one.
func isOrText[T any](v any) bool {
	return is[T](v) || is[string](v)
}

func isTemporal(v any) bool {
	return is[time.Time](v) || is[time.Duration](v)
}
