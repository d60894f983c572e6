package times

import "time"

// Resolve returns the instant, in UTC, at which the clocks in zone show the date
// and time that reading shows in its own location. A time that a clock change
// skips moves forward by the length of the gap, and one that it repeats means the
// first. Use it in place of time.Date, which settles both differently by zone.
func Resolve(reading time.Time, zone *time.Location) time.Time {
	clock := Reading(reading, reading.Location())
	before, after := OffsetAt(clock.Add(-day), zone), OffsetAt(clock.Add(day), zone)
	if OffsetAt(clock.Add(-before), zone) != before && OffsetAt(clock.Add(-after), zone) == after {
		return clock.Add(-after)
	}
	return clock.Add(-before)
}

// Reading returns what the clocks in zone show at t, as a time in UTC, where days
// and hours can be added with no clock change in the way.
func Reading(t time.Time, zone *time.Location) time.Time {
	return t.UTC().Add(OffsetAt(t, zone))
}

// OffsetAt is how far the clocks in zone are ahead of UTC at t.
func OffsetAt(t time.Time, zone *time.Location) time.Duration {
	_, seconds := t.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// addMonths stops at the end of a shorter month, where AddDate would spill over.
func addMonths(reading time.Time, months int) time.Time {
	moved := reading.AddDate(0, months, 0)
	if moved.Day() != reading.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// Wall is a date and time on the wall clock. Walls can be compared with ==.
type Wall struct {
	reading time.Time

	// A Wall in the second pass of a repeated hour keeps the offset that says so.
	secondPass bool
	offset     time.Duration
}

// ParseWall reads a time as ParseTime does, and returns what the clocks in zone
// show then. A local time stays as written, even if a clock change skips it.
func ParseWall(s string, zone *time.Location) (Wall, error) {
	t, local, err := parseWritten(s, zone)
	if err != nil || local {
		return Wall{reading: t}, err
	}
	wall := Wall{reading: Reading(t, zone)}
	if !wall.In(zone).Equal(t) {
		wall.secondPass, wall.offset = true, OffsetAt(t, zone)
	}
	return wall, nil
}

// In returns the instant, in UTC, that w means in the zone that it was read for.
func (w Wall) In(zone *time.Location) time.Time {
	if w.secondPass {
		return w.reading.Add(-w.offset)
	}
	return Resolve(w.reading, zone)
}

// String gives 2027-12-24T12:00, with seconds or an offset only where they are
// needed to read the same Wall back.
func (w Wall) String() string {
	layout := "2006-01-02T15:04"
	if w.reading.Second() != 0 || w.reading.Nanosecond() != 0 {
		layout += ":05.999999999"
	}
	if w.secondPass {
		return w.reading.Add(-w.offset).In(time.FixedZone("", int(w.offset.Seconds()))).Format(layout + "Z07:00")
	}
	return w.reading.Format(layout)
}
