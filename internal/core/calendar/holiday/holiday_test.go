package holiday

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func daysOf(t *testing.T, code string, year int) []string {
	t.Helper()
	region, err := Find(code)
	if err != nil {
		t.Fatal(err)
	}
	var days []string
	for _, date := range region.Days(year) {
		days = append(days, date.Format(time.DateOnly))
	}
	return days
}

func TestUSFederalDatesMatch(t *testing.T) {
	want := map[int][]string{2022: {
		"2021-12-31", "2022-01-17", "2022-02-21", "2022-05-30", "2022-06-20", "2022-07-04", "2022-09-05", "2022-10-10", "2022-11-11", "2022-11-24", "2022-12-26",
	}}
	if data, err := os.ReadFile("../../../../../shared/vectors/holidays/us-federal-2025-2028.json"); !errors.Is(err, fs.ErrNotExist) {
		var holidays []struct {
			Year     int
			Observed string
		}
		if err := errors.Join(err, json.Unmarshal(data, &holidays)); err != nil {
			t.Fatal(err)
		}
		for _, h := range holidays {
			want[h.Year] = append(want[h.Year], h.Observed)
		}
	}
	for year, observed := range want {
		days := slices.Concat(daysOf(t, "US", year-1), daysOf(t, "US", year))
		onWeekdays := slices.DeleteFunc(days, func(text string) bool {
			date, _ := time.Parse(time.DateOnly, text)
			// The lists count a 31 December that stands for New Year's Day to the new year.
			ofOtherYear := date.AddDate(0, 0, 1).Year() != year
			return ofOtherYear || date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
		})
		if !slices.Equal(onWeekdays, observed) {
			t.Errorf("%d: got %v, want %v", year, onWeekdays, observed)
		}
	}
}

func TestARegionHasItsOwnPublicHolidaysAlone(t *testing.T) {
	for _, c := range []struct {
		code, date string
		want       bool
	}{
		{"de_be", "2027-03-08", true}, {"DE-MV", "2027-03-08", true}, {"DE", "2027-03-08", false}, {"DE", "2027-10-03", true},
		{" gb-eng", "2027-12-28", true}, {"GB-WLS", "2027-08-30", true}, {"GB-ENG", "2027-08-02", false},
		{"IE", "2027-03-17", true}, {"SE", "2027-12-24", false}, {"DK", "2027-06-05", false}, {"BR", "2027-02-09", false},
	} {
		if got := slices.Contains(daysOf(t, c.code, 2027), c.date); got != c.want {
			t.Errorf("%s on %s: got %t", c.code, c.date, got)
		}
	}
}

// wantDays takes codes with their dates, and a minus before a date that is no holiday.
func wantDays(t *testing.T, cases map[string]string) {
	t.Helper()
	for code, dates := range cases {
		for _, text := range strings.Fields(dates) {
			text, working := strings.CutPrefix(text, "-")
			date, err := time.Parse(time.DateOnly, text)
			if err != nil {
				t.Fatal(err)
			}
			if got := slices.Contains(daysOf(t, code, date.Year()), text); got == working {
				t.Errorf("%s on %s: got %t", code, text, got)
			}
		}
	}
}

func TestEachRuleGivesItsDays(t *testing.T) {
	for rule, cases := range map[string]map[string]string{
		"days declared for one year are holidays": {
			"DE-BE":  "2025-05-08 2028-06-17 -2029-06-17",
			"HU":     "2026-01-02 2026-08-21 2026-12-24",
			"AU-NSW": "2026-04-27 2027-04-26",
			"GB-ENG": "2022-09-19",
		},
		"a region includes its country's days": {
			"GB-SCT":      "2027-01-04 2027-08-02 2027-11-30 2027-12-25 -2027-08-30",
			"GB-NIR":      "2027-03-17 2027-07-12",
			"AU-SA":       "2027-03-08 2027-01-26",
			"US-CA":       "2027-03-31 2027-10-11",
			"US-PR":       "2028-11-10",
			"de-augsburg": "2027-08-08 2027-10-03",
		},
		"Canada is the federal list and a province is its own": {
			"CA":    "2027-03-29 2027-05-24 2027-08-02 2027-09-30 2027-11-11 2027-12-28 -2027-02-15",
			"CA-ON": "2027-02-15 2027-07-01 -2027-11-11",
			"CA-QC": "2027-06-24 -2027-08-02",
		},
		"a moved holiday closes its own day only on a weekend": {
			"AU-VIC": "2030-01-26 2030-01-28",
			"NL":     "2031-04-26 2031-04-27",
			"ES":     "2027-08-15",
			"CO":     "-2027-01-06 2027-01-11",
		},
		"Sundays and customary or local days are no holidays": {
			"SE":     "-2027-01-10",
			"FI":     "-2027-12-24",
			"AU-QLD": "-2027-08-11",
			"CH-ZH":  "-2027-09-11 -2029-01-02",
		},
		"holidays that the source lacks are kept": {
			"NL":     "2027-05-05",
			"ZA":     "2033-12-27",
			"AU-ACT": "2037-04-27",
			"JP":     "2101-03-21 2101-09-23 -2101-09-22",
		},
	} {
		t.Run(rule, func(t *testing.T) { wantDays(t, cases) })
	}
}

func TestARegionEndsWhenAnyOfItsHolidaysRunsOutOfDates(t *testing.T) {
	for code, want := range map[string]int{
		"LK": 2026, "IN": 2035, "IN-MH": 2035, "US-CA": 2035, "NZ": 2052, "SA": 2077, "MX": 2100, "CO": 2100, "ES": 2150, "JP": 2150,
	} {
		region, err := Find(code)
		if err != nil || region.LastYear != want {
			t.Errorf("%s ends with %d, %v; want %d", code, region.LastYear, err, want)
		}
	}
}

func TestACodeThatIsNotCoveredIsRefusedWithTheNearest(t *testing.T) {
	const british = "in GB they are for GB-ENG, GB-NIR, GB-SCT, GB-WLS."
	for code, want := range map[string]string{
		"GB": british, "uk": british, "UK-SCT": british, "AU": "AU-ACT, AU-NSW", "CH": "CH-AG, CH-AI",
		"US-CAL": "US-CA,", "DK-84": "in DK they are for DK.", "IT-ROM": "IT-RM",
		"Germany": "did you mean DE?", "DEU": "did you mean DE?", "Scotland": "did you mean GB-SCT?", "new zeeland": "did you mean NZ?",
		"XX": "such as", "": "such as", "../names": "such as", strings.Repeat("DE-", 10_000): "in DE",
	} {
		_, err := Find(code)
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
			t.Errorf("%.20q: got %v, want %q", code, err, want)
		}
	}
}

func TestEveryCodeHasHolidaysInEachOfItsYears(t *testing.T) {
	countries, err := fs.ReadDir(table(), "countries")
	if err != nil {
		t.Fatal(err)
	}
	parts := 0
	var without []string
	for _, country := range countries {
		for code, line := range linesOf(country.Name()) {
			region, err := parse(code, line)
			if err != nil {
				t.Fatal(err)
			}
			if code != country.Name() {
				parts++
			}
			for year := region.FirstYear; year <= region.LastYear; year++ {
				if len(region.Days(year)) == 0 {
					without = append(without, code)
					break
				}
			}
		}
	}
	// Three are uninhabited, and Ukraine's are suspended under martial law.
	if want := []string{"BV", "HM", "IO", "UA"}; !slices.Equal(without, want) {
		t.Errorf("years without holidays in %v, want %v", without, want)
	}
	if len(countries) != 250 || parts != 623 {
		t.Errorf("got %d countries and %d regions", len(countries), parts)
	}
}

func BenchmarkFirstUse(b *testing.B) {
	// The last code of the largest file is the slowest to find.
	for _, code := range []string{"DE-BE", "US", "IT-VV"} {
		b.Run(code, func(b *testing.B) {
			for b.Loop() {
				table = sync.OnceValue(openTable)
				if _, err := Find(code); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
