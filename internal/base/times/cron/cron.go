// Package cron reads five-field cron expressions, and finds their times in a
// zone across clock changes.
package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// longestExpression has room for every value of every field in a list.
const longestExpression = 1000

var shorthands = map[string]string{
	"@hourly":   "0 * * * *",
	"@daily":    "0 0 * * *",
	"@midnight": "0 0 * * *",
	"@weekly":   "0 0 * * 0",
	"@monthly":  "0 0 1 * *",
	"@yearly":   "0 0 1 1 *",
	"@annually": "0 0 1 1 *",
}

// Cron is a parsed expression. It is never changed, and it always has a next time.
type Cron struct {
	text                                   string
	minutes, hours, days, months, weekdays set
	// eitherDay is true where both day fields are set, so that one match is enough.
	eitherDay bool
	// bothPasses is true for what runs at an interval, and so goes on through a repeated hour.
	bothPasses bool
}

// Parse reads "minute hour day-of-month month day-of-week", or a shorthand such
// as @daily. It refuses an expression that can never fire.
func Parse(text string) (*Cron, error) {
	words, err := split(text)
	if err != nil {
		return nil, err
	}
	var sets [len(fields)]set
	for i, f := range fields {
		if sets[i], err = f.parse(words[i]); err != nil {
			return nil, err
		}
	}
	c := &Cron{
		text:    strings.Join(strings.Fields(text), " "),
		minutes: sets[0], hours: sets[1], days: sets[2], months: sets[3], weekdays: sets[4],
		eitherDay:  !isAny(words[2]) && !isAny(words[4]),
		bothPasses: strings.ContainsAny(words[0]+words[1], "*?-/"),
	}
	if !c.eitherDay && !c.hasDate() {
		return nil, fmt.Errorf("it can never fire, since month %q has no day %q; the day of the month comes before the month", words[3], words[2])
	}
	return c, nil
}

// String returns the expression as it was written, with single spaces.
func (c *Cron) String() string { return c.text }

// split returns the five fields in lower case.
func split(text string) ([]string, error) {
	if len(text) > longestExpression {
		return nil, fmt.Errorf("a cron expression is at most %d characters long", longestExpression)
	}
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(text), "–", "-"))
	first := ""
	if len(words) > 0 {
		first = words[0]
	}
	const five = `cron has five: minute, hour, day of month, month and day of week, as in "30 9 * * mon-fri"`
	switch expansion, known := shorthands[first]; {
	case known && len(words) == 1:
		return strings.Fields(expansion), nil
	case first == "@every":
		return nil, errors.New(`for an interval write "every: 15m" in place of cron`)
	case strings.HasPrefix(first, "@"):
		return nil, fmt.Errorf("%q is not a shorthand; use @hourly, @daily, @weekly, @monthly or @yearly", text)
	case strings.Contains(first, "tz="):
		return nil, errors.New(`cron takes no time zone; set the workflow's "timezone"`)
	case len(words) == 6 || len(words) == 7:
		return nil, fmt.Errorf("it has %d fields, but %s; leave out the seconds and the year", len(words), five)
	case len(words) == 1:
		return nil, fmt.Errorf("it has 1 field, but %s", five)
	case len(words) != len(fields):
		return nil, fmt.Errorf("it has %d fields, but %s", len(words), five)
	}
	return words, nil
}

func isAny(word string) bool { return word == "*" || word == "?" || word == "*/1" }

// hasDate says whether one of the months has one of the days, at least in a leap year.
func (c *Cron) hasDate() bool {
	for date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() == 2000; date = date.Add(day) {
		if c.months.has(int(date.Month())) && c.days.has(date.Day()) {
			return true
		}
	}
	return false
}
