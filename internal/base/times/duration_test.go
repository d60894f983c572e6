package times_test

import (
	"strings"
	"testing"
	"time"

	"bide/internal/base/times"
)

const day = 24 * time.Hour

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.40q: got error %v, want one with %q", input, err, want)
	}
}

func TestDurationsAreReadInEverySpelling(t *testing.T) {
	for want, spellings := range map[time.Duration][]string{
		0:                      {"0s", "PT0S"},
		500 * time.Millisecond: {"500ms", ".5s", "0.5 seconds", "PT0,5S", "500 MS"},
		90 * time.Second:       {"90s", "1M30S", "1 min 30 sec"},
		90 * time.Minute:       {"1h30m", "1H30M", " 1 Hour\u00a030 minutes\r\n", "1 hour, and 30 minutes", "1.5h", "PT1H30M", "pt90m", "+90m"},
		36 * time.Hour:         {"1.5d", "P1DT12H", "1 day 12 hrs"},
		14 * day:               {"2w", "P2W", "14 days"},
	} {
		for _, s := range spellings {
			if got, err := times.ParseDuration(s); got != want || err != nil {
				t.Errorf("ParseDuration(%q) = %v, %v; want %v", s, got, err, want)
			}
		}
	}
}

func TestBadDurationsAreRefusedWithTheFix(t *testing.T) {
	for s, want := range map[string]string{
		"90": "no unit", "0": "no unit", "1h30": "no unit", "-5m": "negative", "1mo": "30d", "P1M": "30d", "1 year": "365d",
		"15M": "m for minutes", "1,5h": "point", "3 fortnights": "unknown unit", "1h-5m": "sign", "1m1m": "twice",
		"": "as in 90s", "P": "as in 90s", "PT": "as in 90s", "soon": "as in 90s",
		"99999999999999999999h": "290 years", "15000w15000d": "290 years", strings.Repeat("9", 500) + "s": "a text of 501 bytes",
	} {
		_, err := times.ParseDuration(s)
		wantError(t, s, err, want)
	}
}

func TestDurationsAreWrittenAsPeopleWriteThem(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 15 * time.Minute: "15m", 90 * time.Minute: "1h30m", day: "24h", 5 * day: "5d",
		49 * time.Hour: "2d1h", 1500 * time.Millisecond: "1s500ms", -time.Hour: "-1h",
	} {
		if got := times.FormatDuration(d); got != want {
			t.Errorf("FormatDuration(%v) = %q, want %q", d, got, want)
		}
	}
}

func FuzzDurationsReadBackAsWritten(f *testing.F) {
	for _, s := range []string{"1h30m", "1.000000001 weeks", "P1DT2.5S", "106000d", "7"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		d, err := times.ParseDuration(s)
		if err != nil {
			return
		}
		if again, err := times.ParseDuration(times.FormatDuration(d)); again != d || err != nil {
			t.Errorf("%q is %v, but reads back as %v, %v", s, d, again, err)
		}
	})
}
