//go:build holidays

package holiday

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

var python = flag.String("python", "python3", "a Python that has the package holidays")

// The source is read without the generator, so that this shows the generator's faults too.
func TestEveryCodeAgreesWithTheSource(t *testing.T) {
	command := exec.CommandContext(t.Context(), *python, "testdata/source.py")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var source map[string]map[string]string // names by code and date
	if err := json.Unmarshal(output, &source); err != nil {
		t.Fatal(err)
	}
	if len(source) != 250+623 {
		t.Fatalf("the source has %d codes", len(source))
	}
	for code, names := range source {
		if slices.Contains([]string{"AU", "CH", "GB"}, code) {
			continue
		}
		region, err := Find(code)
		if err != nil {
			t.Fatal(err)
		}
		for year := max(region.FirstYear, 2020); year <= min(region.LastYear, 2100); year++ {
			compareYear(t, region, year, names, source[countryOf(code)])
		}
	}
}

func compareYear(t *testing.T, region Region, year int, own, nationwide map[string]string) {
	leftOut := map[string][]string{
		"AU-QLD": {"The Royal Queensland Show"}, "CH-ZH": {"Knabenschiessen", "Saint Berchtold's Day"}, "FI": {"Christmas Eve"}, "SE": {"Sunday"},
	}[region.Code]
	days := region.Days(year)
	for date := startOfYear(year); date.Year() == year; date = date.AddDate(0, 0, 1) {
		text := date.Format(time.DateOnly)
		got := slices.Contains(days, date)
		want := own[text] != "" && !slices.Contains(leftOut, own[text])
		if want && !got {
			t.Errorf("%s lacks %s, %s", region.Code, text, own[text])
		}
		if got && !want && nationwide[text] == "" && !mayBeAdded(region.Code, date) {
			t.Errorf("%s has %s, and the source does not", region.Code, text)
		}
	}
}

// mayBeAdded allows a moved holiday's own day on a weekend, and the generator's corrections.
func mayBeAdded(code string, date time.Time) bool {
	if date.Weekday() == time.Saturday || date.Weekday() == time.Sunday {
		return true
	}
	if code == "IL" && date.Weekday() == time.Friday {
		return true
	}
	switch code + date.Format(" 01-02") {
	case "AU-ACT 04-27", "NL 05-05", "ZA 12-27":
		return true
	}
	return code == "CA" || code == "JP" && date.Year() == 2100
}
