package times

import (
	"errors"
	"math/big"
	"regexp"
	"strings"
	"time"
)

// A unit has a fixed length, or is a number of months.
type unit struct {
	length time.Duration
	months int
}

const (
	day  = 24 * time.Hour
	week = 7 * day
)

var units = func() map[string]unit {
	byName := map[string]unit{}
	for names, u := range map[string]unit{
		"ns nanosecond nanoseconds":              {length: time.Nanosecond},
		"us µs μs microsecond microseconds":      {length: time.Microsecond},
		"ms msec msecs millisecond milliseconds": {length: time.Millisecond},
		"s sec secs second seconds":              {length: time.Second},
		"m min mins minute minutes":              {length: time.Minute},
		"h hr hrs hour hours":                    {length: time.Hour},
		"d day days":                             {length: day},
		"w wk wks week weeks":                    {length: week},
		"mo mos mon mons month months":           {months: 1},
		"y yr yrs year years":                    {months: 12},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = u
		}
	}
	return byName
}()

// A term is one amount with its unit: the 30m of 1h30m.
type term struct {
	amount *big.Rat
	unit
}

// A span is what durations and offsets are both written as.
type span struct {
	negative bool
	terms    []term
}

var (
	termPattern = regexp.MustCompile(`^(\d*\.?\d+) ?(\pL*),? ?(?i:and )?`)
	isoPattern  = regexp.MustCompile(strings.ReplaceAll(`^P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, "#", `(\d+(?:[.,]\d+)?)`))
	isoUnits    = []string{"y", "mo", "w", "d", "h", "m", "s"}
)

// The errors of parseSpan go on from the input: `"90" names no unit; ...`.
var (
	errMalformed    = errors.New("cannot be read; write a number and a unit, as in 90s, 15m, 1h30m, 3d or 2w")
	errNoUnit       = errors.New("has a number with no unit; add s, m, h, d or w, as in 90s or 1h30m")
	errUnknownUnit  = errors.New("has an unknown unit; use s, m, h, d or w, or spell it out, as in 15 minutes")
	errCapitalM     = errors.New("is ambiguous; write m for minutes or mo for months")
	errDecimalComma = errors.New("has a comma in a number; write a fraction with a point, as in 1.5h")
	errInnerSign    = errors.New("has a sign inside; write one sign in front, which counts for the whole, as in -1d2h")
	errRepeatedUnit = errors.New("has the same unit twice; write each unit once, as in 1h30m")
	errTooLong      = errors.New("is too long; the limit is 290 years")
)

func parseSpan(s string) (span, error) {
	if len(s) > longestInput {
		return span{}, errMalformed
	}
	s = strings.Replace(strings.Join(strings.Fields(s), " "), "−", "-", 1)
	s, negative := strings.CutPrefix(s, "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	s = strings.TrimSpace(s)
	if match := isoPattern.FindStringSubmatch(strings.ToUpper(s)); match != nil {
		s = ""
		for i, amount := range match[1:] {
			if amount != "" {
				s += strings.Replace(amount, ",", ".", 1) + isoUnits[i]
			}
		}
	}
	terms, err := parseTerms(s)
	return span{negative, terms}, err
}

func parseTerms(s string) ([]term, error) {
	var terms []term
	for s != "" || terms == nil {
		match := termPattern.FindStringSubmatch(s)
		if match == nil {
			if strings.HasPrefix(s, "-") || strings.HasPrefix(s, "+") {
				return nil, errInnerSign
			}
			return nil, errMalformed
		}
		s = s[len(match[0]):]
		u, known := units[strings.ToLower(match[2])]
		switch {
		case match[2] == "" && strings.HasSuffix(match[0], ","):
			return nil, errDecimalComma
		case match[2] == "":
			return nil, errNoUnit
		case !known:
			return nil, errUnknownUnit
		case match[2] == "M" && !meansMinutes(terms, s):
			return nil, errCapitalM
		}
		for _, earlier := range terms {
			if earlier.unit == u {
				return nil, errRepeatedUnit
			}
		}
		amount, _ := new(big.Rat).SetString(match[1])
		terms = append(terms, term{amount, u})
	}
	return terms, nil
}

// meansMinutes tells from its neighbours that a capital M, which many programs
// read as months, cannot be: 1H30M, 5M30S.
func meansMinutes(before []term, after string) bool {
	if len(before) > 0 {
		return before[len(before)-1].months == 0
	}
	next := termPattern.FindStringSubmatch(after)
	return next != nil && units[strings.ToLower(next[2])].length == time.Second
}

// longestSpan is just inside what a time.Duration holds.
const longestSpan = 290 * 366 * day

// total adds up terms, a month as a twelfth of a leap year, to the nanosecond.
func total(terms []term) (time.Duration, error) {
	sum := new(big.Rat)
	for _, t := range terms {
		length := t.length + time.Duration(t.months)*366*day/12
		sum.Add(sum, new(big.Rat).Mul(t.amount, big.NewRat(int64(length), 1)))
	}
	if sum.Cmp(big.NewRat(int64(longestSpan), 1)) > 0 {
		return 0, errTooLong
	}
	return time.Duration(new(big.Int).Quo(sum.Num(), sum.Denom()).Int64()), nil
}
