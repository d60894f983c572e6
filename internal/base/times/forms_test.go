package times_test

import (
	"testing"
	"time"

	"bide/internal/base/times"
)

func TestTimesThatOtherSystemsSendAreRead(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2027-03-01T09:00:00Z": {
			"1803891600", " 1803891600000\n", "1803891600.000", "1.8038916e9",
			"20270301T090000Z", "20270301T0900Z", "20270301T100000", "20270301T040000-0500",
			"/Date(1803891600000)/", "/Date(1803891600000-0500)/", `\/Date(1803891600000+0000)\/`,
			"Mon, 01 Mar 2027 04:00:00 EST", "1 Mar 2027 01:00 PST", "Mon, 1 Mar 2027 05:00:00 EDT", "Mon, 01 Mar 2027 03:00:00 CST",
			"Mon, 01 Mar 2027 09:00:00 GMT", "Mon, 01 Mar 2027 09:00:00 UT", "Mon,  1 Mar 2027 04:00:00 -0500",
			"Mon, 1 Mar 2027 09:00:00 +0000 (UTC)", "Mon, 1 Mar 2027 09:00:00 (UTC)", "Mon, 1 Mar 2027 01:00:00 -0800 (Pacific Standard Time)",
			"Mon, 01 Mar 2027 10:00:00 CET", "Mon, 01 Mar 2027 11:00:00 CEST", "01 Mar 27 09:00 UTC", "Monday, 01-Mar-27 09:00:00 GMT", "1 Mar 2027 10:00 am",
		},
		"2027-03-01T09:00:00.123Z":       {"1803891600.123", "1803891600123", "20270301T090000.123Z", "/Date(1803891600123)/"},
		"2027-03-01T09:00:00.123456789Z": {"1803891600.1234567899"},
		"1990-01-01T00:00:00Z":           {"631152000", "631152000000"},
		"2200-12-31T23:59:59Z":           {"7289654399", "7289654399000"},
		"1969-12-31T23:59:58.5Z":         {"/Date(-1500)/"},
	} {
		for _, s := range spellings {
			if got, err := times.ParseTime(s, berlin); err != nil || got.Format(time.RFC3339Nano) != want {
				t.Errorf("ParseTime(%q) = %v, %v; want %s", s, got, err, want)
			}
			if !times.StartsWithDate(s) {
				t.Errorf("%q is not taken for a time", s)
			}
		}
	}
}

func TestAnyOtherNumberIsNoTime(t *testing.T) {
	for _, s := range []string{
		"0", "-1803891600", "46447", "46447.375", "20270301", "202703010900", "20270301090000", "631151999", "7289654400",
		"631151999999", "7289654400000", "1803891600000000", "1e999999999", "1e-999999999",
	} {
		_, err := times.ParseTime(s, berlin)
		wantError(t, s, err, "Unix seconds or milliseconds from 1990 to 2200")
	}
}

func TestSlipsInThoseFormsAreRefused(t *testing.T) {
	for s, want := range map[string]string{
		"20270230T090000Z": "does not exist", "20270301T250000Z": "time of day", "/Date(99999999999999999999)/": "years 0 and 9999",
		"/Date()/": "not a time", "Mon, 01 Mar 2027 09:00:00 IST": "not a time", "Mon, 01 Mar 2027 09:00:00 (Tokyo)": "not a time",
	} {
		_, err := times.ParseTime(s, berlin)
		wantError(t, s, err, want)
	}
}

func TestTheReadersOwnAbbreviationComesFirst(t *testing.T) {
	got := must(times.ParseTime("Mon, 01 Mar 2027 17:00:00 CST", must(times.LoadZone("Asia/Shanghai"))))
	if want := instant("2027-03-01T09:00:00Z"); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
