package times

import (
	"fmt"
	"regexp"
	"time"

	"bide/internal/base/mask"
	"bide/internal/base/value"
)

var (
	timePattern = regexp.MustCompile(`^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[t ]([\d:.,]+(?: ?[ap]\.?m\.?)?) ?(z|utc|gmt|([-+])(\d\d?)(?::?(\d\d))?)?)?$`)
	yearLast    = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d\d`)
	dateLike    = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d`)
)

// ParseTime reads RFC 3339, or a local 2027-12-24T12:00, 2027-12-24 12:00,
// 2027-12-24 or 24 Dec 2027 in zone, and returns the instant in UTC. It also reads what
// other systems send: Unix seconds and milliseconds, 20271224T110000Z, /Date(…)/ and the
// dates of mail and HTTP.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	t, local, err := parseWritten(s, zone)
	if err != nil || !local {
		return t, err
	}
	return Resolve(t, zone), nil
}

// ParseInstant is ParseTime for a time that states its own offset from UTC. It returns false for any other text.
func ParseInstant(s string, zone *time.Location) (time.Time, bool) {
	t, local, err := parseWritten(s, zone)
	return t, err == nil && !local
}

// StartsWithDate tells what is meant as a time, valid or not, from a duration.
func StartsWithDate(s string) bool {
	_, err := ParseTime(s, time.UTC)
	return err == nil || dateLike.MatchString(respell(tidy(s), time.UTC))
}

// IsDateAlone says whether s is written as a date with no time of day.
func IsDateAlone(s string) bool {
	match := timePattern.FindStringSubmatch(yearFirst(tidy(s)))
	return match != nil && match[4] == ""
}

// parseWritten returns an instant or, if s is local, what the wall clock reads.
func parseWritten(s string, zone *time.Location) (t time.Time, local bool, err error) {
	text := tidy(s)
	if number, ok := value.NumberInText(text); ok {
		t, err = parseUnix(s, number)
		return t, false, err
	}
	if match := dotNetPattern.FindStringSubmatch(text); match != nil {
		t, err = parseDotNet(s, match[1])
		return t, false, err
	}
	match := timePattern.FindStringSubmatch(text)
	if match == nil {
		match = timePattern.FindStringSubmatch(respell(text, zone))
	}
	if match == nil {
		if yearLast.MatchString(text) {
			return t, false, fmt.Errorf("%s is ambiguous, since day and month come in either order; write the year first, as in 2027-12-24", mask.Quote(s))
		}
		return t, false, fmt.Errorf("%s is not a time; write it like 2027-12-24T12:00:00Z, 2027-12-24 12:00 or 2027-12-24", mask.Quote(s))
	}
	month, dayOfMonth := time.Month(digits(match[2])), digits(match[3])
	date := time.Date(digits(match[1]), month, dayOfMonth, 0, 0, 0, 0, time.UTC)
	if date.Month() != month || date.Day() != dayOfMonth {
		return t, false, fmt.Errorf("%s names a day that does not exist; the order is year-month-day", mask.Quote(s))
	}
	clock, ok := parseClock(match[4])
	if !ok && match[4] != "" {
		return t, false, fmt.Errorf("%s has no valid time of day; write one from 00:00 to 23:59:59", mask.Quote(s))
	}
	hours, minutes := digits(match[7]), digits(match[8])
	if hours > 23 || minutes > 59 {
		return t, false, fmt.Errorf("%s has no valid offset from UTC; write one like +01:00 or Z", mask.Quote(s))
	}
	offset := time.Duration(hours*60+minutes) * time.Minute
	if match[6] == "-" {
		offset = -offset
	}
	return date.Add(clock.sinceMidnight - offset), match[5] == "", nil
}

// FormatTime writes t for people, as "Mon 27 Dec 08:41 CET", with seconds only if
// they are not zero.
func FormatTime(t time.Time, zone *time.Location) string {
	return format(t.In(zone), "Mon 2 Jan")
}

// FormatTimeFrom is FormatTime, with the year if t is so far from now that a
// reader could mistake it.
func FormatTimeFrom(t, now time.Time, zone *time.Location) string {
	if t.Sub(now).Abs() > 300*day {
		return format(t.In(zone), "Mon 2 Jan 2006")
	}
	return FormatTime(t, zone)
}

func format(t time.Time, date string) string {
	if t.Second() != 0 {
		return t.Format(date + " 15:04:05 MST")
	}
	return t.Format(date + " 15:04 MST")
}
