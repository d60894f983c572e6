package ical

import (
	"regexp"
	"strings"
	"time"

	"bide/internal/base/times"
)

// displayName matches what Windows shows for a zone: "(UTC+01:00) Amsterdam, Berlin".
var displayName = regexp.MustCompile(`(?i)^\((?:UTC|GMT)([-+]\d\d[:.]\d\d)?\) *(.+)$`)

// placesOfNoCity holds the display names in which no city is one of IANA's.
var placesOfNoCity = map[string]string{
	"eastern time (us & canada)":  "America/New_York",
	"central time (us & canada)":  "America/Chicago",
	"mountain time (us & canada)": "America/Denver",
	"pacific time (us & canada)":  "America/Los_Angeles",
	"atlantic time (canada)":      "America/Halifax",
	"alaska":                      "America/Anchorage",
	"arizona":                     "America/Phoenix",
	"baja california":             "America/Tijuana",
	"brasilia":                    "America/Sao_Paulo",
	"central america":             "America/Guatemala",
	"city of buenos aires":        "America/Argentina/Buenos_Aires",
	"coordinated universal time":  "UTC",
	"hawaii":                      "Pacific/Honolulu",
	"indiana (east)":              "America/Indiana/Indianapolis",
	"newfoundland":                "America/St_Johns",
	"saskatchewan":                "America/Regina",
	"west central africa":         "Africa/Lagos",
}

// displayedZone returns the zone of the first city in a display name that keeps
// the offset that the name states.
func displayedZone(tzid string) (*time.Location, bool) {
	match := displayName.FindStringSubmatch(tzid)
	places := tzid
	if match != nil {
		places = match[2]
	}
	if name, ok := placesOfNoCity[strings.ToLower(places)]; ok {
		zone, err := times.LoadZone(name)
		return zone, err == nil
	}
	if match == nil {
		return nil, false
	}
	stated, _ := parseOffset(strings.NewReplacer(":", "", ".", "").Replace(match[1])) // none means 0
	cities := strings.Split(places, ",")
	for _, city := range cities[:min(len(cities), 6)] {
		for _, area := range areas {
			if zone, err := times.LoadZone(area + "/" + strings.TrimSpace(city)); err == nil && winterOffset(zone) == stated {
				return zone, true
			}
		}
	}
	return nil, false
}

// winterOffset looks at a fixed year, so that a file always reads the same.
func winterOffset(zone *time.Location) int {
	_, january := time.Date(2025, 1, 15, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(2025, 7, 15, 0, 0, 0, 0, zone).Zone()
	return min(january, july)
}
