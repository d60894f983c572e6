package calendar

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// maxShifts bounds the work of a day.
const maxShifts = 48

// A shift is open time by the wall clock, counted from the midnight before its start.
type shift struct{ start, end time.Duration }

func compileShifts(n document.Node) []shift {
	if n.IsNull() {
		n.Errorf(`%s has no hours; write them like 09:00-17:00, or "closed". Inside { }, put quotes around a list such as "sat,sun"`, n.Name)
	}
	if n.Is("closed") {
		return nil
	}
	var shifts []shift
	for _, item := range n.OneOrMany() {
		more, _ := document.Parsed(item, parseShifts)
		shifts = append(shifts, more...)
	}
	if len(shifts) > maxShifts {
		n.Errorf("%s has %d ranges of hours, but the limit is %d", n.Name, len(shifts), maxShifts)
	}
	return shifts
}

// parseShifts reads "09:00-17:30", "9am-5pm", "22:00-06:00" or "9-12, 13-17".
func parseShifts(text string) ([]shift, error) {
	var shifts []shift
	for _, item := range items(text) {
		s, err := parseShift(item)
		if err != nil {
			return nil, err
		}
		shifts = append(shifts, s)
	}
	return shifts, nil
}

func parseShift(text string) (shift, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		return shift{}, fmt.Errorf(`%.40q is not a range of hours; write it like 09:00-17:30 or 9am-5pm, 00:00-24:00 for all day, or "closed"`, text)
	}
	start, err := parseTimeOfDay(from)
	if err != nil {
		return shift{}, err
	}
	end, err := parseTimeOfDay(to)
	if err != nil {
		return shift{}, err
	}
	const half = 12 * time.Hour
	// 9-5 and 1-5pm are hardly meant as 20 and 16 hours.
	endsAfterNoon := end < start && start < end+half && eitherHalf.MatchString(to)
	startsAfterNoon := start+half < end && eitherHalf.MatchString(from) && strings.Contains(to, "p")
	switch {
	case endsAfterNoon || startsAfterNoon:
		return shift{}, fmt.Errorf("%.40q is ambiguous; write am or pm on both times, or both with two digits for the hour, as in 09:00-17:00", text)
	case start == end || start == day:
		return shift{}, fmt.Errorf("%.40q holds no time; for all day write 00:00-24:00", text)
	case end < start:
		end += day
	}
	return shift{start, end}, nil
}

var (
	// eitherHalf matches a time that may be on the 12-hour clock, yet has no am or pm.
	eitherHalf = regexp.MustCompile(`^[1-9](?:[:.]\d\d)?$`)
	looseTime  = regexp.MustCompile(`^(\d\d?)(?:\.(\d\d)( ?[ap].*)?)?$`)
)

// parseTimeOfDay also takes 9 and 9.30, which are clear enough in a range.
func parseTimeOfDay(text string) (time.Duration, error) {
	if match := looseTime.FindStringSubmatch(text); match != nil {
		text = match[1] + ":" + (match[2] + "00")[:2] + match[3]
	}
	clock, err := times.ParseClock(text)
	return clock.SinceMidnight(), err
}
