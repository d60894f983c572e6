// Package times reads durations, times and offsets as users write them, and
// does arithmetic on the wall clock across clock changes.
package times

import (
	_ "embed"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Lambda and small containers have no zone files

	"github.com/agnivade/levenshtein"

	"bide/internal/base/mask"
)

// longestInput bounds what the parsers look at.
const longestInput = 100

// zoneNames lists the zones in time/tzdata. Only these load, because the other
// names that a machine may know, such as localtime, differ from one to the next.
//
//go:generate sh -c "unzip -Z1 $GOROOT/lib/time/zoneinfo.zip | grep -vx Factory | LC_ALL=C sort > zones.txt"
//go:embed zones.txt
var zoneNames string

var zoneLoaders = sync.OnceValue(func() map[string]func() (*time.Location, error) {
	loaders := map[string]func() (*time.Location, error){}
	for name := range strings.FieldsSeq(zoneNames) {
		loaders[foldZone(name)] = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
	}
	return loaders
})

// ZoneNames lists the time zones that LoadZone knows, sorted.
func ZoneNames() []string { return strings.Fields(zoneNames) }

// LoadZone returns the IANA time zone of that name, in any letter case. It is
// cached and safe for concurrent use. The machine's own zone cannot be named.
func LoadZone(name string) (*time.Location, error) {
	folded := foldZone(name)
	if load, ok := zoneLoaders()[folded]; ok {
		return load()
	}
	if nearest := nearestZone(folded); nearest != "" {
		return nil, fmt.Errorf("%s is not a time zone; did you mean %q?", mask.Quote(name), nearest)
	}
	return nil, fmt.Errorf("%s is not a time zone; write an IANA name such as Europe/Berlin, America/New_York or UTC", mask.Quote(name))
}

func foldZone(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_")
}

// nearestZone goes by the city alone, since the region is what people leave out
// or get wrong. It offers nothing for an offset: Etc/GMT+2 lies west of Greenwich.
func nearestZone(folded string) string {
	if len(folded) > longestInput || strings.ContainsAny(folded, "0123456789") {
		return ""
	}
	city := path.Base(folded)
	nearest, least := "", min(len(city)/5, 2)+1
	for name := range strings.FieldsSeq(zoneNames) {
		if distance := levenshtein.ComputeDistance(city, path.Base(foldZone(name))); distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
