package cron

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// set has a bit for each value of a field.
type set uint64

func (s set) has(value int) bool { return s&(1<<value) != 0 }

// A field takes the numbers from lowest to highest, which come round after cycle.
// Only the day of the week has more numbers than that: Sunday is both 0 and 7.
type field struct {
	name                   string
	lowest, highest, cycle int
	names                  []string
}

var fields = [...]field{
	{"minute", 0, 59, 60, nil},
	{"hour", 0, 23, 24, nil},
	{"day of month", 1, 31, 31, nil},
	{"month", 1, 12, 12, []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}},
	{"day of week", 0, 7, 7, []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}},
}

// quartz matches the marks that other dialects have for the last, nearest or nth day.
var quartz = regexp.MustCompile(`^\d*(l|w|lw)$|#`)

// parse reads a list of values and ranges, each with an optional step.
func (f field) parse(word string) (set, error) {
	var values set
	for item := range strings.SplitSeq(word, ",") {
		span, stepText, stepped := strings.Cut(item, "/")
		first, last, err := f.parseRange(span, stepped)
		if err != nil {
			return 0, err
		}
		step := 1
		if stepped {
			step, err = strconv.Atoi(stepText)
			if err != nil || step < 1 || step > f.cycle {
				return 0, fmt.Errorf(`the %s has the step %q, but a step must be between 1 and %d; for other intervals write "every" in place of cron`, f.name, stepText, f.cycle)
			}
		}
		for value := first; value <= last; value += step {
			values |= 1 << (f.lowest + (value-f.lowest)%f.cycle)
		}
	}
	return values, nil
}

// parseRange counts on past the field's end for a range that wraps, such as fri-mon.
func (f field) parseRange(span string, stepped bool) (first, last int, err error) {
	if span == "*" || span == "?" {
		return f.lowest, f.highest, nil
	}
	from, to, isRange := strings.Cut(span, "-")
	if first, err = f.parseValue(from); err != nil {
		return 0, 0, err
	}
	switch {
	case isRange:
		last, err = f.parseValue(to)
		if last < first {
			last += f.cycle
		}
		return first, last, err
	case stepped:
		return first, f.highest, nil
	}
	return first, first, nil
}

func (f field) parseValue(text string) (int, error) {
	if value, err := strconv.Atoi(text); err == nil && value >= f.lowest && value <= f.highest {
		return value, nil
	}
	for i, name := range f.names {
		if len(text) >= 3 && strings.HasPrefix(name, text) {
			return f.lowest + i, nil
		}
	}
	allowed := fmt.Sprintf("between %d and %d", f.lowest, f.highest)
	if f.names != nil {
		allowed += fmt.Sprintf(", or a name from %.3s to %.3s", f.names[0], f.names[len(f.names)-1])
	}
	if quartz.MatchString(text) {
		allowed += `; in place of L, W and # use a calendar with "days: first_open" or "last_open"`
	}
	return 0, fmt.Errorf("the %s has %q, but it must be %s", f.name, text, allowed)
}
