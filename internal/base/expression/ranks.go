package expression

import (
	"errors"
	"slices"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/base/value"
)

// ranks returns what the items of a list are ordered by. Texts stand for numbers if all of them are
// numbers, and for instants if all are times with an offset. The choice is made for the whole list,
// because pair by pair it would give no order: "9" < "10" < "1a" < "9".
func (ev *evaluation) ranks(items []any) ([]any, error) {
	switch {
	case slices.ContainsFunc(items, is[time.Time]):
		return readEach(items, mayBeTime, func(v any) (any, error) { return ev.toTime(v) })
	case slices.ContainsFunc(items, is[time.Duration]):
		return readEach(items, is[string], func(v any) (any, error) { return ev.toDuration(v) })
	case slices.ContainsFunc(items, value.IsNumber):
		return items, nil // text among them stays text, which orderRanks refuses
	}
	ranks, err := readEach(items, is[string], ev.numberInText)
	if errors.Is(err, errWrongKind) {
		ranks, err = readEach(items, is[string], ev.instantInText)
	}
	if errors.Is(err, errWrongKind) {
		return items, nil
	}
	return ranks, err
}

// readEach copies items with what read makes of the chosen ones, and stops at its first error.
func readEach(items []any, chosen func(any) bool, read func(any) (any, error)) (ranks []any, err error) {
	for _, item := range items {
		if chosen(item) {
			if item, err = read(item); err != nil {
				return nil, err
			}
		}
		ranks = append(ranks, item)
	}
	return ranks, nil
}

func (ev *evaluation) numberInText(v any) (any, error) {
	text := v.(string)
	if err := ev.spend(numberTextCost(text)); err != nil {
		return nil, err
	}
	return accept(value.NumberInText(text))
}

// instantInText spares the usual texts the cost of the full parser: RFC 3339, and those without a time of day.
func (ev *evaluation) instantInText(v any) (any, error) {
	const shortest, longest = len("20270301T0900Z"), 100
	text := v.(string)
	if len(text) < shortest || len(text) > longest || !strings.ContainsAny(text, ":T(") {
		return nil, errWrongKind
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, ev.spend(nodeCost)
	}
	return parseText(ev, v, func(text string) (any, error) { return accept(times.ParseInstant(text, ev.scope.Zone())) })
}

func numberTextCost(text string) int {
	return nodeCost + len(text)*decodeCost
}
