package times

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"bide/internal/base/mask"
	"bide/internal/base/value"
)

// How many decimal places lie between a unit of Unix time and a second.
const (
	inSeconds      = 0
	inMilliseconds = 3
)

// A bare number is a time only in these years. Seconds and milliseconds do not overlap
// there, and neither meets a spreadsheet's count of days or a date written as 20270301.
const (
	firstUnixYear = 1990
	lastUnixYear  = 2200
)

// dotNetPattern is /Date(1803891600000+0100)/. Its number counts in UTC, whatever the offset.
var dotNetPattern = regexp.MustCompile(`^\\?/date\((-?\d+)(?:[-+]\d{4})?\)\\?/$`)

// FromUnix reads a JSON number as Unix seconds, in any year from 0 to 9999, and returns the instant in UTC.
func FromUnix(seconds any) (time.Time, bool) { return fromUnix(seconds, inSeconds) }

// fromUnix drops what is less than a nanosecond.
func fromUnix(number any, unit int) (time.Time, bool) {
	const secondsDigits, fractionDigits = 12, 9
	d := value.DigitsOf(number)
	point := d.Point - unit
	if point > secondsDigits {
		return time.Time{}, false
	}
	if point < -fractionDigits {
		return time.Unix(0, 0).UTC(), true
	}
	significant := d.Significant[:min(len(d.Significant), secondsDigits+fractionDigits)]
	padded := strings.Repeat("0", secondsDigits-point) + significant + strings.Repeat("0", secondsDigits+fractionDigits)
	seconds := d.Sign * digits(padded[:secondsDigits])
	nanoseconds := d.Sign * digits(padded[secondsDigits:][:fractionDigits])
	t := time.Unix(int64(seconds), int64(nanoseconds)).UTC()
	return t, 0 <= t.Year() && t.Year() <= 9999
}

// parseUnix reads a number, which was written as s, in the unit that puts it in the likely years.
func parseUnix(s string, number any) (time.Time, error) {
	for _, unit := range []int{inSeconds, inMilliseconds} {
		if t, ok := fromUnix(number, unit); ok && firstUnixYear <= t.Year() && t.Year() <= lastUnixYear {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf(`%s is not a time, since a number must be Unix seconds or milliseconds from %d to %d; `+
		`read other seconds with date(n, "unix"), and digits such as 20270301 with date(string(n), "20060102")`, mask.Quote(s), firstUnixYear, lastUnixYear)
}

func parseDotNet(s, milliseconds string) (time.Time, error) {
	number, _ := value.NumberInText(milliseconds)
	t, ok := fromUnix(number, inMilliseconds)
	if !ok {
		return time.Time{}, fmt.Errorf("%s is not between the years 0 and 9999", mask.Quote(s))
	}
	return t, nil
}
