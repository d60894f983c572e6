package times_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"bide/internal/base/times"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func instant(s string) time.Time { return must(time.Parse(time.RFC3339, s)).UTC() }

var berlin = must(times.LoadZone("Europe/Berlin"))

func TestTimesAreReadInEverySpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2027-12-24T11:00:00Z": {"2027-12-24T11:00:00Z", "2027-12-24t11:00z", "2027-12-24T12:00", " 2027-12-24  12:00:00\r\n",
			"2027-12-24 06:00:00 -05:00", "2027-12-24T16:30+0530", "2027-12-24 13:00:00+02", "2027-12-24 11:00 UTC", "2027/12/24 12pm"},
		"2027-12-23T23:00:00Z":           {"2027-12-24", "2027-12-23T24:00"},
		"2027-07-04T22:00:00Z":           {"2027-7-5", "5 July 2027", "JUL 5, 2027", "July 5th 2027, 12am", "05-Jul-2027 00:00"},
		"2027-12-24T11:00:00.123456789Z": {"2027-12-24T11:00:00.1234567891Z"},
		"2017-01-01T00:00:00Z":           {"2016-12-31T23:59:60Z"},
	} {
		for _, s := range spellings {
			if got, err := times.ParseTime(s, berlin); err != nil || got.Format(time.RFC3339Nano) != want {
				t.Errorf("ParseTime(%q) = %v, %v; want %s", s, got, err, want)
			}
		}
	}
}

func TestBadTimesAreRefusedWithTheFix(t *testing.T) {
	for s, want := range map[string]string{
		"03/04/2027": "ambiguous", "3.4.27 12:00": "ambiguous", "2027-02-29": "does not exist", "2027-24-12": "year-month-day",
		"2027-12-24T25:00": "time of day", "2027-12-24T12": "time of day", "2027-12-24T12:00+25:00": "offset",
		"2027-12-24 12:00 CST": "not a time", "31 Feb 2027": "does not exist", "5 Juli 2027": "not a time", "5 July": "not a time",
		"": "not a time", "17987616": "not a time",
	} {
		_, err := times.ParseTime(s, berlin)
		wantError(t, s, err, want)
	}
}

func TestSkippedTimesMoveForwardAndRepeatedTimesMeanTheFirst(t *testing.T) {
	for _, c := range []struct{ zone, local, want string }{
		{"Europe/Berlin", "2027-03-28T02:30", "2027-03-28T03:30:00+02:00"},
		{"Europe/Berlin", "2027-10-31T02:30", "2027-10-31T02:30:00+02:00"},
		{"Europe/Berlin", "2027-10-31T03:00", "2027-10-31T03:00:00+01:00"},
		{"America/New_York", "2027-03-14T02:30", "2027-03-14T03:30:00-04:00"},
		{"America/New_York", "2027-11-07T01:30", "2027-11-07T01:30:00-04:00"},
		{"Australia/Lord_Howe", "2027-10-03T02:15", "2027-10-03T02:45:00+11:00"},
		{"America/Santiago", "2027-09-05", "2027-09-05T01:00:00-03:00"},
		{"Pacific/Apia", "2011-12-30T12:00", "2011-12-31T12:00:00+14:00"},
	} {
		if got := must(times.ParseTime(c.local, must(times.LoadZone(c.zone)))); !got.Equal(instant(c.want)) {
			t.Errorf("%s in %s is %v, want %s", c.local, c.zone, got, c.want)
		}
	}
}

func TestTimesForPeopleShowSecondsAndYearOnlyWhereNeeded(t *testing.T) {
	now := instant("2027-03-01T09:00:15Z")
	for want, got := range map[string]string{
		"Mon 27 Dec 08:41 CET":      times.FormatTime(instant("2027-12-27T07:41:00Z"), berlin),
		"Mon 1 Mar 09:00:15 UTC":    times.FormatTimeFrom(now, now, time.UTC),
		"Tue 4 Apr 2028 11:00 CEST": times.FormatTimeFrom(instant("2028-04-04T09:00:00Z"), now, berlin),
		"Sun 1 Mar 2026 09:00 UTC":  times.FormatTimeFrom(instant("2026-03-01T09:00:00Z"), now, time.UTC),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestClocksAreReadInBothNotations(t *testing.T) {
	for s, want := range map[string]string{
		"09:00": "09:00", "9:00": "09:00", "09:00:30": "09:00:30", "9am": "09:00", "5:30 P.M.": "17:30",
		"12am": "00:00", "12pm": "12:00", "24:00": "24:00",
	} {
		if got, err := times.ParseClock(s); got.String() != want || err != nil {
			t.Errorf("ParseClock(%q) = %v, %v", s, got, err)
		}
	}
	for _, s := range []string{"", "9", "540", "24:01", "9:60", "9:00:60", "13pm", "0am", "9:5"} {
		_, err := times.ParseClock(s)
		wantError(t, s, err, "like 09:00")
	}
}

func TestZonesLoadInAnyLetterCase(t *testing.T) {
	for name := range strings.FieldsSeq(string(must(os.ReadFile("zones.txt")))) {
		if zone, err := times.LoadZone(strings.ToLower(name)); err != nil || zone.String() != name {
			t.Errorf("%s loads as %v, %v", name, zone, err)
		}
	}
}

func TestUnknownAndMachineZonesAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"": "IANA", "Local": "IANA", "localtime": "IANA", "GMT+2": "IANA", "PST": "IANA", "posix/Europe/Berlin": `"Europe/Berlin"?`,
		"Berlin": `"Europe/Berlin"?`, "Europe/Berln": `"Europe/Berlin"?`, "new york": `"America/New_York"?`,
	} {
		_, err := times.LoadZone(name)
		wantError(t, name, err, want)
	}
}

func FuzzTimesAgreeWithRFC3339AndWithWalls(f *testing.F) {
	for _, s := range []string{"2027-10-31T02:30:00+01:00", "2027-03-28 02:30", "2027-12-24T11:00:00.5Z", "03/04/2027"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		got, err := times.ParseTime(s, berlin)
		if err != nil {
			return
		}
		if want, err := time.Parse(time.RFC3339, s); err == nil && !got.Equal(want) {
			t.Errorf("%q is %v, want %v", s, got, want)
		}
		if wall := must(times.ParseWall(s, berlin)); !wall.In(berlin).Equal(got) {
			t.Errorf("%q is %v, but its wall is %v", s, got, wall)
		}
	})
}
