// Package holiday knows the public holidays of countries and regions. They come
// from https://github.com/vacanza/holidays, whose notice is docs/licenses/holidays.txt.
package holiday

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// usualLastYear is where the source ends. A region that ends sooner has run out of dates.
const usualLastYear = 2100

// Region is a country or a part of one. It is safe for concurrent use.
type Region struct {
	Code string
	// FirstYear and LastYear bound the years for which all its holidays are known.
	FirstYear, LastYear int

	estimatedFrom int     // a year, or 0 if no dates are estimates
	days          []int64 // the Unix times of midnights in UTC, in order
}

// Find returns the region with that ISO 3166 code, in any letter case. One that
// is not covered is refused, and never stood in for by its country or a neighbour.
func Find(code string) (Region, error) {
	code = strings.ToUpper(strings.NewReplacer("_", "-", "–", "-").Replace(strings.TrimSpace(code)))
	for other, line := range linesOf(countryOf(code)) {
		if other == code {
			return parse(code, line)
		}
	}
	return Region{}, notCovered(code)
}

func countryOf(code string) string {
	country, _, _ := strings.Cut(code, "-")
	return country
}

// Days returns the holidays that fall in a year, in order, as midnights in UTC.
// One that is observed on another day gives both days. A year that is not known has none.
func (r Region) Days(year int) []time.Time {
	from, _ := slices.BinarySearch(r.days, startOfYear(year).Unix())
	to, _ := slices.BinarySearch(r.days, startOfYear(year+1).Unix())
	var days []time.Time
	for _, midnight := range r.days[from:to] {
		days = append(days, time.Unix(midnight, 0).UTC())
	}
	return days
}

// Warnings says in what ways the region's holidays cannot be relied on.
func (r Region) Warnings() []string {
	var warnings []string
	if r.LastYear < usualLastYear {
		warnings = append(warnings, fmt.Sprintf(
			`the public holidays of %s are known only to the end of %d; after that the calendar holds runs and fails waits, unless you list them under "closed" instead`,
			r.Code, r.LastYear))
	}
	if r.estimatedFrom != 0 {
		warnings = append(warnings, fmt.Sprintf(
			`from %d on, some public holidays of %s are estimates; add the announced days under "closed"`, r.estimatedFrom, r.Code))
	}
	if len(r.Days(r.LastYear)) == 0 {
		warnings = append(warnings, fmt.Sprintf(`no public holidays are listed for %s; add any days off under "closed"`, r.Code))
	}
	return warnings
}

func startOfYear(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }
