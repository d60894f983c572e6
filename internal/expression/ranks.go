package expression

import (
	"errors"
	"slices"
	"time"

	"bide/internal/value"
)

// ranks returns what the items of a list are ordered by. Texts stand for numbers if all of them
// are numbers. The choice is made for the whole list, because pair by pair it would give no
// order: "9" < "10" < "1a" < "9".
func (ev *evaluation) ranks(items []any) ([]any, error) {
	switch {
	case !slices.ContainsFunc(items, is[string]):
		return items, nil
	case slices.ContainsFunc(items, is[time.Time]):
		return readTexts(items, func(text string) (any, error) { return ev.toTime(text) })
	case slices.ContainsFunc(items, is[time.Duration]):
		return readTexts(items, func(text string) (any, error) { return ev.toDuration(text) })
	case slices.ContainsFunc(items, value.IsNumber):
		return items, nil // so that orderRanks refuses them
	}
	for _, read := range []func(string) (any, error){ev.numberInText} {
		if ranks, err := readTexts(items, read); !errors.Is(err, errWrongKind) {
			return ranks, err
		}
	}
	return items, nil
}

// readTexts copies items with what read makes of each text, and stops at its first error.
func readTexts(items []any, read func(string) (any, error)) (ranks []any, err error) {
	for _, item := range items {
		if text, ok := item.(string); ok {
			if item, err = read(text); err != nil {
				return nil, err
			}
		}
		ranks = append(ranks, item)
	}
	return ranks, nil
}

func (ev *evaluation) numberInText(text string) (any, error) {
	if err := ev.spend(numberTextCost(text)); err != nil {
		return nil, err
	}
	return accept(value.NumberInText(text))
}

func numberTextCost(text string) int {
	return nodeCost + len(text)*decodeCost
}
