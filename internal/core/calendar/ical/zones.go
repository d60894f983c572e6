package ical

import (
	"regexp"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"bide/internal/base/times"
)

const (
	// maxZones bounds the work of finding zones by their cities or definitions.
	maxZones    = 100
	longestTZID = 200
)

// zones finds what each TZID of a file means.
type zones struct {
	defined map[string]*component
	first   string
	found   map[string]foundZone
	work    budget
}

type foundZone struct {
	zone *time.Location
	err  error
}

func newZones(components []*component) *zones {
	z := &zones{defined: map[string]*component{}, found: map[string]foundZone{}, work: fullBudget}
	for _, c := range components {
		if c.name == "VTIMEZONE" {
			tzid := strings.Trim(ics.FromText(c.value("TZID")), `"`)
			if len(z.defined) == 0 {
				z.first = tzid
			}
			z.defined[tzid] = c
		}
	}
	return z
}

// ofOwner returns the zone that the file defines first, which Exchange makes its owner's.
func (z *zones) ofOwner() (*time.Location, bool) {
	c := z.defined[z.first]
	if c == nil {
		return nil, false
	}
	zone, err := z.lookUp(z.first, c.line) // a flaw is reported if an event is in this zone
	return zone, err == nil
}

// find returns the zone for a TZID on that line.
func (z *zones) find(tzid string, line int) (*time.Location, error) {
	tzid = strings.TrimSpace(tzid)
	found, ok := z.found[tzid]
	if !ok {
		if len(z.found) == maxZones {
			return nil, errorAt(line, "the file uses more time zones than the limit of %d", maxZones)
		}
		found.zone, found.err = z.lookUp(tzid, line)
		z.found[tzid] = found
	}
	return found.zone, found.err
}

// lookUp prefers a zone that it knows to the file's definition, which may be out
// of date. A bare name such as EST is the file's to define.
func (z *zones) lookUp(tzid string, line int) (*time.Location, error) {
	if len(tzid) > longestTZID {
		return nil, errorAt(line, "the TZID is longer than the limit of %d characters", longestTZID)
	}
	name := tzid
	if zone := ics.WindowsTimezoneToIANA(tzid); zone != nil {
		name = zone.String()
	} else if prefixed := prefixedName.FindStringSubmatch(tzid); prefixed != nil {
		name = prefixed[1]
	}
	definition := z.defined[tzid]
	if definition == nil || strings.Contains(name, "/") {
		if zone, err := times.LoadZone(name); err == nil {
			return zone, nil
		}
	}
	if definition != nil {
		return defineZone(definition, &z.work)
	}
	if zone, ok := displayedZone(tzid); ok {
		return zone, nil
	}
	return nil, errorAt(line, "the time zone %q is unknown, and no VTIMEZONE defines it; use an IANA name such as Europe/Berlin", tzid)
}

// areas are the first parts of IANA's names for cities.
var areas = []string{"Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic", "Indian"}

// prefixedName matches such as /mozilla.org/20070129_1/Europe/Berlin.
var prefixedName = regexp.MustCompile(`^/(?:.*/)?((?:` + strings.Join(areas, "|") + `)/.+)$`)
