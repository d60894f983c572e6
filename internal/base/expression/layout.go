package expression

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"bide/internal/base/times"
)

var (
	namedLayouts = map[string]string{
		"RFC3339": time.RFC3339, "ISO8601": time.RFC3339, "RFC1123": time.RFC1123, "RFC1123Z": time.RFC1123Z,
		"DATEONLY": time.DateOnly, "TIMEONLY": time.TimeOnly, "DATETIME": time.DateTime,
	}
	// foreignLayout finds strftime's and Java's fields, and names of standards, all
	// of which Go would print as they are or garbled.
	foreignLayout = regexp.MustCompile(`%-?[A-Za-z]|YYYY|yyyy|\b(YY|yy|M{2,4}|mm|DD|d{2,4}|HH|hh|ss)\b|^(?i:RFC|ISO) ?\d`)
	// sampleYear finds the year of some other date than Go's reference.
	sampleYear = regexp.MustCompile(`\b(19|20)\d\d\b`)
	// literalUTC finds a last word that says UTC. Go takes it for plain text, which would label a local time as UTC.
	literalUTC = regexp.MustCompile(`[^A-Z](Z|UTC|GMT)$`)
)

// checkLayout returns the Go layout that is meant, or an error if it is not one.
func checkLayout(layout string) (string, error) {
	if named, ok := namedLayouts[strings.ToUpper(layout)]; ok {
		return named, nil
	}
	year := sampleYear.FindString(layout)
	probe := time.Date(1999, 11, 30, 9, 48, 57, 123456789, time.UTC)
	hasOtherYear := year != "" && year != "2006"
	hasNoField := probe.Format(layout) == layout
	if foreignLayout.MatchString(layout) || hasOtherYear || hasNoField {
		return "", errors.New(`the layout is not in Go's form; write how Mon 2 Jan 2006 15:04:05 would look, as in "2006-01-02 15:04"`)
	}
	return layout, nil
}

// formatLayout writes t in its own location, unless the layout says UTC.
func formatLayout(layout string, t time.Time) string {
	if literalUTC.MatchString(layout) {
		t = t.UTC()
	}
	return t.Format(layout)
}

// parseLayout reads text in location, unless it names its own offset or zone.
func parseLayout(layout, text string, location *time.Location) (time.Time, error) {
	t, err := time.ParseInLocation(layout, text, location)
	if err != nil {
		return t, fmt.Errorf("the text is not a time in the layout %q", layout)
	}
	hasOffset := strings.Contains(layout, "-07") || strings.Contains(layout, "Z07")
	if !hasOffset && !strings.Contains(layout, "MST") {
		reading, err := time.ParseInLocation(layout, text, time.UTC)
		if literalUTC.MatchString(layout) {
			return reading.In(location), err
		}
		return times.Resolve(reading, location).In(location), err
	}
	// Go reads an abbreviation that location does not use as if it were UTC.
	name, _ := t.Zone()
	unknownAbbreviation := t.Location() != location && name != "UTC" && name != "GMT"
	if !hasOffset && unknownAbbreviation {
		return t, fmt.Errorf("%s is not used in %s; name its time zone as date()'s third argument", name, location)
	}
	return t.In(location), nil
}
