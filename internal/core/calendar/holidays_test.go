package calendar

import (
	"errors"
	"strings"
	"testing"
	"time"
)

const colombo = "calendar: colombo\ntimezone: Asia/Colombo\nholidays: [DE, LK]\n"

func TestValidationWarnsOfHolidaysThatEndOrAreEstimated(t *testing.T) {
	for code, want := range map[string][]string{
		"GB-SCT": nil, "GB-NIR": nil, "AU-SA": nil, "CA-ON": nil, "DE-BE": nil, "JP": nil, "MX": nil,
		"LK":    {"LK are known only to the end of 2026"},
		"US-CA": {"US-CA are known only to the end of 2035"},
		"IN":    {"IN are known only to the end of 2035", "from 2026 on, some public holidays of IN are estimates"},
		"UA":    {"no public holidays are listed for UA"},
	} {
		c, problems := compileText(t, berlin+"holidays: "+code, nil)
		if c == nil || len(problems) != len(want) {
			t.Fatalf("%s: got %v, want %q", code, problems, want)
		}
		for _, text := range want {
			if !strings.Contains(problems.Error(), text) {
				t.Errorf("%s: got %v, want %q", code, problems, text)
			}
		}
		if err := c.Check(at(t, c, "2027-03-01")); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestACalendarIsNeverOpenOutsideTheYearsOfItsHolidays(t *testing.T) {
	c := mustCompile(t, colombo, nil)
	second := func(_ any, err error) error { return err }
	for question, err := range map[string]error{
		"a moment after":         second(c.OpensAt(at(t, c, "2027-01-02"))),
		"the last moment before": second(c.OpensAt(at(t, c, "2019-12-31 23:59:59"))),
		"a day":                  second(c.OpenOn(2027, time.March, 1)),
		"counting past the end":  second(c.Add(at(t, c, "2026-12-31 23:00"), 61*time.Minute)),
		"a span past the end":    second(c.Closed(at(t, c, "2026-12-01"), at(t, c, "2027-02-01"))),
	} {
		if !errors.Is(err, errHolidaysUnknown) || !strings.Contains(err.Error(), "LK has them for 2020 to 2026") {
			t.Errorf("%s: got %v", question, err)
		}
	}
}

func TestTheYearsOfHolidaysEndAtMidnightInTheCalendarsZone(t *testing.T) {
	for _, zone := range []string{"Pacific/Kiritimati", "UTC", "Pacific/Pago_Pago"} {
		c := mustCompile(t, "calendar: a\nholidays: LK\ntimezone: "+zone, nil)
		start := at(t, c, "2026-12-31")
		if got, err := c.Add(start, day); err != nil || got != at(t, c, "2027-01-01") {
			t.Errorf("%s: got %s, %v", zone, got, err)
		}
		if _, err := c.Add(start, day+time.Second); !errors.Is(err, errHolidaysUnknown) {
			t.Errorf("%s, a second later: got %v", zone, err)
		}
	}
}

func TestTheFirstAndLastKnownDaysCanBeListed(t *testing.T) {
	c := mustCompile(t, "calendar: a\ntimezone: Asia/Colombo\nholidays: LK\nopen: {daily: 9-17}", nil)
	wantClosed(t, c, "2026-12-31 12:00", "2027-01-01", "2026-12-31T17:00/2027-01-01T09:00")
	wantClosed(t, c, "2020-01-01", "2020-01-01 12:00", "2019-12-31T17:00/2020-01-01T09:00")
}

func TestHolidaysThatFollowRulesAnswerForThePastAndForAHundredYears(t *testing.T) {
	c := mustCompile(t, berlin+"holidays: [DE-BE, US, JP, GB-ENG, ES]", nil)
	if _, err := c.Closed(at(t, c, "2049-01-01"), at(t, c, "2149-01-01")); err != nil {
		t.Error(err)
	}
	c = mustCompile(t, berlin+"holidays: DE", nil)
	wantClosed(t, c, "1999-04-01", "1999-04-10", "1999-04-02/1999-04-03 1999-04-05/1999-04-06")
	wantClosed(t, c, "2126-12-20", "2126-12-30", "2126-12-25/2126-12-27")
}

func TestHolidaysInAnUnknownZoneAreAnErrorOfTheZone(t *testing.T) {
	c, problems := compileText(t, "calendar: a\ntimezone: Mars/Base\nholidays: DE", nil)
	if c != nil || len(problems) != 1 || problems[0].Line != 2 {
		t.Errorf("got %v", problems)
	}
}
