package holiday

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"bide/internal/base/suggest"
)

// shownCodes is enough for all of Australia's.
const shownCodes = 8

func notCovered(code string) error {
	code = fmt.Sprintf("%.40s", code)
	return fmt.Errorf(`the public holidays of %q are not covered; %s List any others under "closed", as dates or an iCalendar file`, code, advice(code))
}

// advice is a sentence that names the codes which may have been meant.
func advice(code string) string {
	country := countryOf(code)
	if country == "UK" {
		country = "GB"
	}
	if covered := slices.Sorted(maps.Keys(maps.Collect(linesOf(country)))); len(covered) > 0 {
		return fmt.Sprintf("in %s they are for %s.", country, listNearest(code, covered))
	}
	codes := maps.Collect(lines("names"))
	// Any two letters are a slip away from some country's, so they get no guess.
	if name, ok := suggest.Nearest(code, slices.Collect(maps.Keys(codes))); ok && len(country) > 2 {
		return fmt.Sprintf("did you mean %s?", codes[name])
	}
	return "use an ISO 3166 code, such as DE or US-CA."
}

func listNearest(code string, covered []string) string {
	if len(covered) <= shownCodes {
		return strings.Join(covered, ", ")
	}
	slices.SortStableFunc(covered, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(code, a), levenshtein.ComputeDistance(code, b))
	})
	return fmt.Sprintf("%s and %d more", strings.Join(covered[:shownCodes], ", "), len(covered)-shownCodes)
}
