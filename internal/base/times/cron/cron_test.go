package cron

import (
	"strings"
	"testing"
	"time"
)

func mustParse(t testing.TB, text string) *Cron {
	t.Helper()
	c, err := Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return c
}

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	for text, plain := range map[string]string{
		"@Daily":                     "0 0 * * *",
		" @hourly\n":                 "0 * * * *",
		"@weekly":                    "0 0 * * 0",
		"@monthly":                   "0 0 1 * *",
		"@annually":                  "0 0 1 1 *",
		"00\t09  ? JAN-Mar Mon–FRI":  "0 9 * 1-3 1-5",
		"0 9 * september Tues,thurs": "0 9 * 9 2,4",
		"0 9 * * 7":                  "0 9 * * 0",
		"0 9 * * mon-sun":            "0 9 * * *",
		"0 9 * nov-feb fri-mon":      "0 9 * 1,2,11,12 0,1,5,6",
		"0 9 * * sat-tue/2":          "0 9 * * 1,6",
		"0 9 */1 * 1":                "0 9 * * 1",
		"*/60 22-2 * * *":            "0 0-2,22,23 * * *",
	} {
		got, want := *mustParse(t, text), *mustParse(t, plain)
		got.text = want.text
		if got != want {
			t.Errorf("%q is %+v, but %q is %+v", text, got, plain, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "0 fields, but cron has five",
		"daily":                   "1 field, but",
		"0 0 9 * * *":             "6 fields, but cron has five",
		"60 * * * *":              `the minute has "60", but it must be between 0 and 59`,
		"0 9-24 * * *":            `the hour has "24", but it must be between 0 and 23`,
		"0 0 0 * *":               `the day of month has "0", but it must be between 1 and 31`,
		"0 0 1 13 *":              "between 1 and 12, or a name from jan to dec",
		"0 0 * * mun":             `the day of week has "mun", but it must be between 0 and 7, or a name from sun to sat`,
		"1,,2 * * * *":            `the minute has ""`,
		"*/90 * * * *":            "a step must be between 1 and 60",
		"*/0 * * * *":             "a step must be between 1 and 60",
		"0 0 L * *":               "last_open",
		"0 6 30 2 *":              "can never fire",
		"0 6 31 apr,jun *":        "can never fire",
		"@reboot":                 "use @hourly",
		"@every 5m":               "every: 15m",
		"CRON_TZ=UTC 0 9 * * *":   "timezone",
		strings.Repeat("1,", 600): "at most 1000 characters",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzWhatParsesHasANextAndAPreviousTime(f *testing.F) {
	for _, seed := range []string{"@daily", "0 6 29 2 *", "*/7 22-2/2 1,15 nov-feb sat-tue/2", "0 6 30 2 mon"} {
		f.Add(seed, int32(1806195600))
	}
	zone := mustZone(f, "Australia/Lord_Howe")
	f.Fuzz(func(t *testing.T, text string, seconds int32) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		now := time.Unix(int64(seconds), 0)
		previous, next := c.Previous(now, zone), c.Next(now, zone)
		if previous.After(now) || !next.After(now) || !c.Next(previous, zone).Equal(next) {
			t.Fatalf("%s at %s: previous %s, next %s", c, now, previous, next)
		}
	})
}
