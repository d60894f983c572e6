package times

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"bide/internal/base/mask"
)

var clockPattern = regexp.MustCompile(`^(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.?m\.?)?$`)

// Clock is a time of day on the wall clock. The zero Clock is 00:00.
type Clock struct {
	sinceMidnight time.Duration
}

// ParseClock reads a time of day: 09:00, 9:00, 09:00:30, 9am or 5:30 pm. 24:00 is
// the end of the day.
func ParseClock(s string) (Clock, error) {
	clock, ok := parseClock(tidy(s))
	if !ok {
		return Clock{}, fmt.Errorf("%s is not a time of day; write it like 09:00, 17:30:15 or 9am", mask.Quote(s))
	}
	return clock, nil
}

func parseClock(s string) (Clock, bool) {
	match := clockPattern.FindStringSubmatch(s)
	if match == nil {
		return Clock{}, false
	}
	hour := digits(match[1])
	minute := digits(match[2])
	second := digits(match[3])
	half := match[5]
	// RFC 3339 allows a leap second, which counts as the start of the next minute.
	leap := minute == 59 && second == 60
	inRange := minute <= 59 && (second <= 59 || leap)
	bareHour := half == "" && match[2] == ""
	fitsHalf := half == "" || 1 <= hour && hour <= 12
	if !inRange || bareHour || !fitsHalf {
		return Clock{}, false
	}
	switch half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	nanoseconds := digits((match[4] + "000000000")[:9])
	since := time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(nanoseconds)
	return Clock{since}, since <= day
}

// SinceMidnight returns how far c is into a day with no clock change.
func (c Clock) SinceMidnight() time.Duration {
	return c.sinceMidnight
}

// String gives 09:00, or 09:00:30 where there are seconds.
func (c Clock) String() string {
	seconds := int(c.sinceMidnight / time.Second)
	if seconds%60 != 0 {
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	return fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
}

// tidy gives s in lower case with single spaces, or nothing if it is too long to
// be a time.
func tidy(s string) string {
	if len(s) > longestInput {
		return ""
	}
	return strings.ToLower(strings.Join(strings.Fields(s), " "))
}

// digits reads a few digits that a pattern matched; none are 0.
func digits(s string) int {
	if s == "" {
		return 0
	}
	n, _ := strconv.Atoi(s)
	return n
}
