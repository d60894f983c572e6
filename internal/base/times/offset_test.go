package times_test

import (
	"testing"
	"time"

	"bide/internal/base/times"
)

func TestAWaitsOffsetCountsDaysFromMidnightOrAt(t *testing.T) {
	for _, c := range []struct{ from, offset, at, want string }{
		{"2027-03-10T15:30:00+01:00", "-2h", "", "2027-03-10T13:30:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "48h", "", "2027-03-12T15:30:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "-2d", "", "2027-03-08T00:00:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "0d", "", "2027-03-10T00:00:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "-1 day", "09:00", "2027-03-09T09:00:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "2d9h", "", "2027-03-12T09:00:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "-2d9h", "", "2027-03-07T15:00:00+01:00"},
		{"2027-03-10T15:30:00+01:00", "-30m", "9am", "2027-03-10T08:30:00+01:00"},
		{"2027-03-10T23:30:00Z", "0s", "09:00", "2027-03-11T09:00:00+01:00"},
		{"2027-01-31T12:00:00+01:00", "1mo", "", "2027-02-28T00:00:00+01:00"},
		{"2028-02-29T12:00:00+01:00", "P1Y", "", "2029-02-28T00:00:00+01:00"},
		{"2027-03-21T12:00:00+01:00", "1w", "09:00", "2027-03-28T09:00:00+02:00"},
		{"2027-03-27T12:00:00+01:00", "1d", "02:30", "2027-03-28T03:30:00+02:00"},
	} {
		var at *times.Clock
		if c.at != "" {
			at = new(must(times.ParseClock(c.at)))
		}
		if got := must(times.ParseOffset(c.offset)).Target(instant(c.from), at, berlin); !got.Equal(instant(c.want)) {
			t.Errorf("%+v: got %v", c, got.In(berlin))
		}
	}
}

func TestAddKeepsTheWallClockForDaysAndIsExactForHours(t *testing.T) {
	for _, c := range []struct{ from, offset, want string }{
		{"2027-03-27T12:00:00+01:00", "1d", "2027-03-28T12:00:00+02:00"},
		{"2027-03-27T12:00:00+01:00", "24h", "2027-03-28T13:00:00+02:00"},
		{"2027-03-31T12:00:00+02:00", "−1 month", "2027-02-28T12:00:00+01:00"},
		{"2027-01-31T12:00:00+01:00", "+1y1mo1d1.5h", "2028-03-01T13:30:00+01:00"},
		{"2027-10-31T02:30:00+01:00", "0d10m", "2027-10-31T02:40:00+01:00"},
	} {
		if got := must(times.ParseOffset(c.offset)).Add(instant(c.from), berlin); !got.Equal(instant(c.want)) {
			t.Errorf("%+v: got %v", c, got.In(berlin))
		}
	}
}

func TestTheZeroOffsetMovesNothing(t *testing.T) {
	var zero times.Offset
	from := instant("2027-10-31T02:30:00+01:00")
	if zero.HasDays() || !zero.Add(from, berlin).Equal(from) || !zero.Target(from, nil, berlin).Equal(from) {
		t.Error("the zero Offset moved a time")
	}
}

func TestBadOffsetsAreRefusedWithTheFix(t *testing.T) {
	for s, want := range map[string]string{
		"-2": "no unit", "1.5d": "1d12h", "1d-2h": "one sign in front", "--1d": "one sign", "1M": "mo for months",
		"1Y2M": "mo for months", "291y": "290 years", "-": "as in 90s",
	} {
		_, err := times.ParseOffset(s)
		wantError(t, s, err, want)
	}
}

func FuzzOffsetsAgreeWithDurationsInUTC(f *testing.F) {
	for _, s := range []string{"2d9h", "-1mo", "P1Y2M3DT4H", "1.5 hours"} {
		f.Add(s)
	}
	from := instant("2027-01-31T12:00:00Z")
	f.Fuzz(func(t *testing.T, s string) {
		offset, err := times.ParseOffset(s)
		if err != nil {
			return
		}
		got := offset.Add(from, time.UTC)
		if d, err := times.ParseDuration(s); err == nil && !got.Equal(from.Add(d)) {
			t.Errorf("%q moves to %v, but lasts %v", s, got, d)
		}
	})
}
