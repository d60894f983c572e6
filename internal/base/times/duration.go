package times

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"bide/internal/base/mask"
)

var (
	errNegative = errors.New("is negative; a duration has no sign, as in 15m")
	errMonths   = errors.New("has months or years, which differ in length; write days, as in 30d or 365d")
)

// ParseDuration reads 90s, 1h30m, 1.5h, 3d, "15 minutes" or ISO 8601's PT15M. A day
// is 24 hours. Bare numbers, negative durations, months and years are refused.
func ParseDuration(s string) (time.Duration, error) {
	d, err := parseDuration(s)
	if err != nil {
		return 0, fmt.Errorf("%s %w", mask.Quote(s), err)
	}
	return d, nil
}

func parseDuration(s string) (time.Duration, error) {
	written, err := parseSpan(s)
	if err != nil {
		return 0, err
	}
	if written.negative {
		return 0, errNegative
	}
	for _, t := range written.terms {
		if t.months != 0 {
			return 0, errMonths
		}
	}
	return total(written.terms)
}

// FormatDuration writes d as ParseDuration reads it: 15m, 1h30m, 24h, 5d. Days are
// used from two days on. A negative duration gets a minus sign.
func FormatDuration(d time.Duration) string {
	if d == 0 {
		return "0s"
	}
	text, rest := "", d.Abs()
	if d < 0 {
		text = "-"
	}
	for _, name := range []string{"d", "h", "m", "s", "ms", "us", "ns"} {
		length := units[name].length
		if rest < length || length == day && rest < 2*day {
			continue
		}
		text += strconv.FormatInt(int64(rest/length), 10) + name
		rest %= length
	}
	return text
}
