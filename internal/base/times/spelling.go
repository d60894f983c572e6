package times

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	// namedMonth is a date such as "24 dec 2027" or "december 24th, 2027", and what follows it.
	namedMonth = regexp.MustCompile(`^(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?),?[ -](\d{4})(?:,|\b)(.*)$`)
	// basicPattern is ISO 8601 without separators, 20270301t090000z.
	basicPattern = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d(?:[.,]\d+)?)?(z|[-+][\d:]+)?$`)
	// mailPattern is the date of a mail or HTTP header, old forms included: "mon, 1 mar 2027 04:00:00 -0500 (est)".
	mailPattern = regexp.MustCompile(`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ?)?(\d\d?[ -][a-z]{3})[ -](\d{4}|\d\d) ([\d:.]+)(?: ([a-z]{1,5}|[-+][\d:]+))?(?: ?\(([^()]*)\))?$`)
)

// mailZones are the names that RFC 5322 gives to offsets.
var mailZones = map[string]string{
	"ut": "z", "est": "-05", "edt": "-04", "cst": "-06", "cdt": "-05", "mst": "-07", "mdt": "-06", "pst": "-08", "pdt": "-07",
}

// respell rewrites the other spellings of a tidy text so that timePattern reads them.
func respell(text string, zone *time.Location) string {
	if match := basicPattern.FindStringSubmatch(text); match != nil {
		return fmt.Sprintf("%s-%s-%s %s:%s:%s%s", match[1], match[2], match[3], match[4], match[5], cmp.Or(match[6], "00"), match[7])
	}
	match := mailPattern.FindStringSubmatch(text)
	if match == nil {
		return yearFirst(text)
	}
	reading := yearFirst(match[1] + " " + fullYear(match[2]) + " " + match[3])
	// A comment only repeats the zone before it, but if it stands alone it is the zone.
	return strings.TrimSpace(reading + " " + offsetNamed(cmp.Or(match[4], match[5]), reading, zone))
}

// yearFirst rewrites a date whose month is named in English, which leaves no doubt of the order.
func yearFirst(text string) string {
	match := namedMonth.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), match[2]+match[3]) {
			return fmt.Sprintf("%s-%d-%s%s", match[5], month, match[1]+match[4], match[6])
		}
	}
	return text
}

// fullYear puts a year of two digits between 1969 and 2068, as package time does.
func fullYear(year string) string {
	switch {
	case len(year) > 2:
		return year
	case year >= "69":
		return "19" + year
	}
	return "20" + year
}

// offsetNamed returns the offset that an abbreviation stands for, or else name as it is.
// The reader's own zone comes first: in Shanghai, CST is not Chicago's.
func offsetNamed(name, reading string, zone *time.Location) string {
	date, _, _ := strings.Cut(reading, " ")
	const layout = "2006-1-2 15 MST"
	noon, err := time.ParseInLocation(layout, date+" 12 "+strings.ToUpper(name), zone)
	// Go makes up a location for an abbreviation that zone does not use.
	if err != nil || noon.Location() != zone || zone == time.UTC {
		return cmp.Or(mailZones[name], name)
	}
	// A name that is out of season, such as CET in July, moves noon, and so its offset is not that of noon.Zone.
	asUTC, _ := time.Parse(layout, date+" 12 UTC")
	return asUTC.In(time.FixedZone("", int(asUTC.Sub(noon).Seconds()))).Format("-07:00")
}
