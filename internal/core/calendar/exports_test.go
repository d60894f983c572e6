package calendar

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
)

// exported returns a calendar program's export, where the shared test data is at hand.
func exported(t *testing.T, name string) (files, bool) {
	t.Helper()
	data, err := os.ReadFile("../../../../shared/vectors/ical/" + name + ".ics")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return files{"export.ics": string(data)}, err == nil
}

func withExport(zone string) string {
	return "calendar: a\ntimezone: " + zone + "\nclosed:\n- ics: export.ics"
}

func TestExportsGiveTheirClosedPeriods(t *testing.T) {
	christmas := mustCompile(t, withExport("Europe/Berlin"), files{"export.ics": icalendar("DTSTART;VALUE=DATE:20271224\r\nDTEND;VALUE=DATE:20271227")})
	wantClosed(t, christmas, "2027-01-01", "2028-01-01", "2027-12-24/2027-12-27")

	for _, c := range []struct{ file, zone, from, to, want string }{
		{"govuk-england-and-wales", "Europe/London", "2019-01-01", "2030-01-01", `2019-01-01/2019-01-02 2019-04-19/2019-04-20
			2019-04-22/2019-04-23 2019-05-06/2019-05-07 2019-05-27/2019-05-28 2019-08-26/2019-08-27 2019-12-25/2019-12-27`},
		{"google-us-holidays", "America/New_York", "2021-12-20", "2022-01-18", "2021-12-24/2021-12-26 2021-12-31/2022-01-02 2022-01-17/2022-01-18"},
		{"google-exdate-list", "America/Chicago", "2017-06-15", "2017-08-16", `2017-06-19T09:00/2017-06-19T19:00 2017-06-22T09:00/2017-06-22T19:00
			2017-07-03T09:00/2017-07-03T19:00 2017-07-31T09:00/2017-07-31T19:00 2017-08-14T09:00/2017-08-14T19:00 2017-08-15T09:00/2017-08-15T19:00`},
		{"google-exdate-list", "UTC", "2017-12-10", "2017-12-25", "2017-12-18T14:00/2017-12-19 2017-12-19T14:00/2017-12-20"},
		{"apple-us-holidays", "America/Los_Angeles", "2027-10-01", "2028-01-20", `2027-10-11/2027-10-12 2027-10-31/2027-11-01
			2027-11-11/2027-11-12 2027-11-25/2027-11-26 2027-12-25/2027-12-26 2028-01-01/2028-01-02 2028-01-17/2028-01-18`},
		// Its rule for Election Day names a whole week.
		{"apple-us-holidays", "America/Los_Angeles", "2028-11-01", "2028-11-10", "2028-11-02/2028-11-09"},
		{"apple-australia-holidays", "Australia/Sydney", "2003-01-01", "2004-01-01", `2003-01-01/2003-01-02 2003-01-26/2003-01-27
			2003-04-18/2003-04-19 2003-04-21/2003-04-22 2003-04-25/2003-04-26 2003-06-09/2003-06-10 2003-12-25/2003-12-27`},
		{"apple-icloud-multiday", "America/Los_Angeles", "2022-01-01", "2022-09-14", "2022-09-12T09:00/2022-09-12T10:00 2022-09-13T09:00/2022-09-13T10:00"},
		{"apple-icloud-multiday", "America/Los_Angeles", "2022-09-20", "2022-09-21", "2022-09-20T09:00/2022-09-20T11:00"},
		{"apple-icloud-multiday", "America/Los_Angeles", "2023-10-11", "2023-10-19", `2023-10-11/2023-10-13
			2023-10-13T09:00/2023-10-13T10:00 2023-10-14T09:00/2023-10-14T10:00 2023-10-15/2023-10-18 2023-10-18T09:00/2023-10-18T10:00`},
		{"sabredav-school-holidays", "America/New_York", "2000-01-01", "2030-01-01", "2018-07-02/2018-08-11"},
		{"exchange-allday-moved", "America/New_York", "2026-01-01", "2026-03-04", "2026-02-19/2026-02-20 2026-02-24/2026-02-25 2026-02-27/2026-02-28 2026-03-03/2026-03-04"},
		{"exchange-allday-moved", "Europe/Berlin", "2026-08-12", "2027-01-01", "2026-08-13/2026-08-14 2026-08-18/2026-08-19"},
		{"exchange-allday-moved", "UTC", "2026-08-12", "2027-01-01", "2026-08-13/2026-08-14 2026-08-18/2026-08-19"},
		{"exchange-display-name-zones", "UTC", "2020-01-01", "2020-11-07", `2020-10-28T02:30/2020-10-28T04:00 2020-10-28T17:30/2020-10-28T19:00
			2020-11-02T18:30/2020-11-02T20:00 2020-11-05T18:30/2020-11-05T20:00 2020-11-06T18:30/2020-11-06T20:00`},
		{"exchange-display-name-zones", "UTC", "2021-08-27", "2030-01-01", "2021-08-27T17:30/2021-08-27T19:00"},
	} {
		if beside, ok := exported(t, c.file); ok {
			t.Run(c.file, func(t *testing.T) {
				stored := mustCompile(t, withExport(c.zone), beside).Source
				wantClosed(t, mustCompile(t, stored, nil), c.from, c.to, c.want)
			})
		}
	}
}

func TestAMalformedExportIsRefusedAtItsLineAndReadOnceMended(t *testing.T) {
	beside, ok := exported(t, "exchange-windows-zones")
	if !ok {
		beside["export.ics"] = icalendar(strings.Repeat("\n", 149)+`DTSTART;TZID="W. Europe Standard Time:20200609T090000"`+"\nDURATION:PT30M\nRRULE:FREQ=DAILY;UNTIL=20210309",
			"DTSTART:20200904T190000Z\nDURATION:PT30M\nRDATE:20210309T200000Z")
	}
	text := beside["export.ics"]
	if c, problems := compileText(t, withExport("UTC"), beside.read); c != nil || len(problems) != 1 || !strings.Contains(problems.Error(), "line 152: ") {
		t.Errorf("got %v", problems)
	}
	beside["export.ics"] = strings.Replace(text, `:20200609T090000"`, `":20200609T090000`, 1)
	c := mustCompile(t, withExport("UTC"), beside)
	wantClosed(t, c, "2020-09-03", "2020-09-05", "2020-09-03T07:00/2020-09-03T07:30 2020-09-04T07:00/2020-09-04T07:30 2020-09-04T19:00/2020-09-04T19:30")
	wantClosed(t, c, "2021-03-09", "2030-01-01", "2021-03-09T08:00/2021-03-09T08:30 2021-03-09T20:00/2021-03-09T20:30")
}
