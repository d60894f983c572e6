package times_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"bide/internal/base/times"
)

func window(start, end string, zone *time.Location, repeat times.Repeat) times.Window {
	return times.Window{Start: must(times.ParseWall(start, zone)), End: must(times.ParseWall(end, zone)), Zone: zone, Repeat: repeat}
}

func TestAWindowHoldsFromItsStartToJustBeforeItsEnd(t *testing.T) {
	christmas := window("2027-12-24T12:00", "2027-12-27T08:00", berlin, times.Once)
	weekend := window("2027-03-05T18:00", "2027-03-08T08:00", must(times.LoadZone("America/New_York")), times.Weekly)
	monthEnd := window("2027-01-31", "2027-02-02", time.UTC, times.Monthly)
	leapDay := window("2028-02-29", "2028-03-01", time.UTC, times.Yearly)
	for _, c := range []struct {
		window  times.Window
		at, end string
	}{
		{christmas, "2027-12-24T10:59:59Z", ""},
		{christmas, "2027-12-24T11:00:00Z", "2027-12-27T07:00:00Z"},
		{christmas, "2027-12-27T07:00:00Z", ""},
		{christmas, "2028-12-25T00:00:00Z", ""},
		{weekend, "2027-02-27T12:00:00Z", ""},
		{weekend, "2027-03-13T12:00:00Z", "2027-03-15T12:00:00Z"},
		{weekend, "2427-03-06T12:00:00Z", "2427-03-08T13:00:00Z"},
		{monthEnd, "2027-02-28T12:00:00Z", "2027-03-02T00:00:00Z"},
		{monthEnd, "2027-03-29T12:00:00Z", ""},
		{leapDay, "2029-02-28T12:00:00Z", "2029-03-01T00:00:00Z"},
		{leapDay, "2032-02-28T12:00:00Z", ""},
	} {
		if p, ok := c.window.At(instant(c.at)); ok != (c.end != "") || ok && !p.End.Equal(instant(c.end)) {
			t.Errorf("%v at %s: got %v, %v; want the end %q", c.window.Start, c.at, p, ok, c.end)
		}
	}
}

func TestAWallWrittenWithAnOffsetKeepsItsInstant(t *testing.T) {
	if must(times.ParseWall("2027-12-24T11:00:00Z", berlin)) != must(times.ParseWall("2027-12-24 12:00", berlin)) {
		t.Error("two spellings of one wall differ")
	}
	w := window("2027-10-31T01:30:00Z", "2027-10-31T05:00", berlin, times.Yearly)
	want := []times.Period{
		{Start: instant("2027-10-31T02:30:00+01:00"), End: instant("2027-10-31T05:00:00+01:00")},
		{Start: instant("2028-10-31T02:30:00+01:00"), End: instant("2028-10-31T05:00:00+01:00")},
	}
	if got := w.Periods(instant("2020-01-01T00:00:00Z"), instant("2029-01-01T00:00:00Z")); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if w.Start.String() != "2027-10-31T02:30+01:00" || w.End.String() != "2027-10-31T05:00" || w.Length() != 150*time.Minute {
		t.Errorf("got %v to %v, %v long", w.Start, w.End, w.Length())
	}
}

func TestOccurrencesMatchADayByDayReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const quarter = 15 * time.Minute
	for _, name := range []string{"UTC", "America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "Pacific/Kiritimati"} {
		zone := must(times.LoadZone(name))
		for i := range 48 {
			// Weekends, months' ends and the hours round midnight are where the traps lie.
			start := time.Date(2028, time.Month(1+random.IntN(12)), 26+random.IntN(7), 0, 0, 0, 0, time.UTC)
			if i%2 == 0 {
				start = start.AddDate(0, 0, -int(start.Weekday()))
			}
			start = start.Add(time.Duration(random.IntN(20)-6) * quarter)
			length := time.Duration(1+random.IntN([]int{8, 480}[random.IntN(2)])) * quarter
			repeat := []times.Repeat{times.Weekly, times.Monthly, times.Yearly}[i%3]
			w := window(start.Format(time.DateTime), start.Add(length).Format(time.DateTime), zone, repeat)
			checkOccurrences(t, w, walkDays(start, length, zone, repeat))
		}
	}
}

func checkOccurrences(t *testing.T, w times.Window, want []times.Period) {
	t.Helper()
	if got := w.Periods(want[0].Start.AddDate(-2, 0, 0), want[len(want)-1].End); !slices.Equal(got, want) {
		t.Fatalf("%+v: got %d periods that differ from the %d wanted", w, len(got), len(want))
	}
	for _, p := range want {
		first, _ := w.At(p.Start)
		last, _ := w.At(p.End.Add(-1))
		_, before := w.At(p.Start.Add(-1))
		_, after := w.At(p.End)
		if first != p || last != p || before || after || len(w.Periods(p.End.Add(-1), p.End.Add(day))) != 1 {
			t.Fatalf("%+v is wrong at the edges of %v", w, p)
		}
	}
}

func walkDays(start time.Time, length time.Duration, zone *time.Location, repeat times.Repeat) []times.Period {
	var periods []times.Period
	for d, stop := start, start.AddDate(30, 0, 0); d.Before(stop); d = d.Add(day) {
		sameDay := d.Day() == start.Day() || d.Day() < start.Day() && d.Add(day).Day() == 1
		if repeat == times.Weekly && d.Weekday() == start.Weekday() ||
			repeat == times.Monthly && sameDay ||
			repeat == times.Yearly && sameDay && d.Month() == start.Month() {
			if p := (times.Period{Start: watchClock(d, zone), End: watchClock(d.Add(length), zone)}); p.End.After(p.Start) {
				periods = append(periods, p)
			}
		}
	}
	return periods
}

// watchClock goes forward from an hour or two before the reading until the clock
// shows it, or jumps over it.
func watchClock(reading time.Time, zone *time.Location) time.Time {
	ahead := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	for t := reading.Add(-ahead(reading) - 2*time.Hour); ; t = t.Add(15 * time.Minute) {
		switch shown := t.Add(ahead(t)); {
		case shown.Equal(reading):
			return t
		case shown.After(reading):
			return reading.Add(-ahead(t.Add(-1)))
		}
	}
}
