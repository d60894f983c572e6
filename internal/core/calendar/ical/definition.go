package ical

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"
)

// A definition's changes are worked out up to this year; Exchange's start in 1601.
const (
	lastDefinedYear = 2300
	maxChanges      = 5000
)

// A change is an instant at which a zone goes from one offset to another, all in seconds.
type change struct {
	at       int64
	from, to int
}

// defineZone turns a VTIMEZONE into a zone like any other.
func defineZone(c *component, work *budget) (*time.Location, error) {
	var changes []change
	for _, observance := range c.children {
		more, err := changesOf(observance, work)
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
		if len(changes) > maxChanges || work.spent() {
			return nil, errorAt(c.line, "the file's VTIMEZONEs change their clocks too often; use IANA names such as Europe/Berlin")
		}
	}
	if len(changes) == 0 {
		return nil, errorAt(c.line, "the VTIMEZONE has no STANDARD or DAYLIGHT part")
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	zone, err := time.LoadLocationFromTZData(c.value("TZID"), zoneData(changes))
	if err != nil {
		return nil, errorAt(c.line, "the VTIMEZONE has too many offsets; use an IANA name such as Europe/Berlin")
	}
	return zone, nil
}

// changesOf reads a STANDARD or DAYLIGHT part, whose times are on the clock before the change.
func changesOf(c *component, work *budget) ([]change, error) {
	from, hasFrom := parseOffset(c.value("TZOFFSETFROM"))
	to, hasTo := parseOffset(c.value("TZOFFSETTO"))
	start, hasStart := parseStamp(c.value("DTSTART"))
	if !hasFrom || !hasTo || !hasStart {
		return nil, errorAt(c.line, "this part of a VTIMEZONE needs a DTSTART like 19700329T020000, and a TZOFFSETFROM and TZOFFSETTO like +0100")
	}
	before := time.FixedZone("", from)
	changes := []change{{start.or(before).instant().Unix(), from, to}}
	for p := range c.all("RDATE") {
		err := eachValue(p, func(text, _ string) error {
			s, ok := parseStamp(text)
			if !ok {
				return p.errorf("RDATE has %.40q, which is no time; write it like 19700329T020000", text)
			}
			changes = append(changes, change{s.or(before).instant().Unix(), from, to})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for p := range c.all("RRULE") {
		rule, err := parseRule(p, start.reading, func(until stamp) time.Time { return until.lastReadingIn(before) })
		if err != nil {
			return nil, err
		}
		if rule == nil {
			continue
		}
		for reading := range rule.between(start.reading, time.Date(lastDefinedYear, 1, 1, 0, 0, 0, 0, time.UTC), work) {
			changes = append(changes, change{reading.Unix() - int64(from), from, to})
			if len(changes) > maxChanges {
				break
			}
		}
	}
	return changes, nil
}

// parseOffset reads +0100 or -075258 as seconds.
func parseOffset(text string) (int, bool) {
	for _, layout := range []string{"-0700", "-070000"} {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			_, offset := t.Zone()
			return offset, max(offset, -offset) < int(day.Seconds())
		}
	}
	return 0, false
}

// zoneData writes changes in the TZif format (RFC 8536), the only way to make a
// time.Location that has any. It is nil if the format cannot hold their offsets.
func zoneData(changes []change) []byte {
	// The first offset holds before any change, so long as no change refers to it.
	offsets := []int{changes[0].from}
	var times, indexes []byte
	for _, c := range changes {
		if !slices.Contains(offsets[1:], c.to) {
			offsets = append(offsets, c.to)
		}
		times = binary.BigEndian.AppendUint64(times, uint64(c.at))
		indexes = append(indexes, byte(1+slices.Index(offsets[1:], c.to)))
	}
	if len(offsets) > 256 {
		return nil
	}
	header := func(changes, offsets, nameBytes int) []byte {
		data := append([]byte("TZif2"), make([]byte, 15+3*4)...)
		for _, count := range []int{changes, offsets, nameBytes} {
			data = binary.BigEndian.AppendUint32(data, uint32(count))
		}
		return data
	}
	data := slices.Concat(header(0, 0, 0), header(len(changes), len(offsets), 1), times, indexes)
	for _, offset := range offsets {
		data = append(binary.BigEndian.AppendUint32(data, uint32(offset)), 0, 0) // not summer time; no name
	}
	return append(data, 0)
}
