package calendar

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

type files map[string]string

func (f files) read(path string) ([]byte, error) {
	if text, ok := f[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func compileText(t testing.TB, text string, readFile func(string) ([]byte, error)) (*Calendar, document.Problems) {
	t.Helper()
	doc, err := document.One("office.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Compile(doc, readFile)
}

const berlin = "calendar: office\ntimezone: Europe/Berlin\n"

func mustCompile(t testing.TB, text string, beside files) *Calendar {
	t.Helper()
	c, problems := compileText(t, text, beside.read)
	if c == nil {
		t.Fatal(problems)
	}
	return c
}

func at(t testing.TB, c *Calendar, text string) time.Time {
	t.Helper()
	parsed, err := times.ParseTime(text, c.Zone)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// closedBetween writes periods on the calendar's wall clock, midnights as dates alone.
func closedBetween(t testing.TB, c *Calendar, from, to string) []string {
	t.Helper()
	periods, err := c.Closed(at(t, c, from), at(t, c, to))
	if err != nil {
		t.Fatal(err)
	}
	local := func(t time.Time) string { return strings.TrimSuffix(t.In(c.Zone).Format("2006-01-02T15:04"), "T00:00") }
	var written []string
	for _, p := range periods {
		written = append(written, local(p.Start)+"/"+local(p.End))
	}
	return written
}

func wantClosed(t *testing.T, c *Calendar, from, to, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(want), append([]string{}, closedBetween(t, c, from, to)...)); diff != "" {
		t.Errorf("from %s to %s (-want +got):\n%s", from, to, diff)
	}
}

func icalendar(events ...string) string {
	return "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n" + strings.Join(events, "\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\n") + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

func TestProblemsNameThePlaceAndTheFix(t *testing.T) {
	beside := files{"bad.ics": icalendar("DTSTART:tomorrow"), "page.ics": "<html>"}
	for text, want := range map[string]string{
		"holiday: DE":                                      `3:1: unknown key "holiday" in the document; did you mean "holidays"?`,
		"open: {}":                                         "3:7: open names no days",
		"open: 9-17":                                       "must be a mapping",
		"open: {mon-fri: 9-17, friday: 9-14}":              `3:23: Friday is in both "mon-fri" and "friday"`,
		"open: {mun: 9-17}":                                `"mun" is not a day`,
		"open: {sat,sun: closed}":                          `put quotes around a list such as "sat,sun"`,
		"open: {mon: 09:00}":                               "is not a range of hours",
		"open: {mon: 09:00-25:00}":                         `"25:00" is not a time of day`,
		"open: {mon: 9-5}":                                 "is ambiguous",
		"open: {mon: 9am-5:30}":                            "is ambiguous",
		"open: {mon: 1:00-5:00pm}":                         "is ambiguous",
		"open: {mon: 00:00-00:00}":                         "for all day write 00:00-24:00",
		"holidays: [DE, GB-SCO]":                           `3:16: holidays[1]: the public holidays of "GB-SCO" are not covered; in GB they are for GB-ENG, GB-NIR, GB-SCT, GB-WLS`,
		"closed: [{start: 2027-08-02, end: 2027-08-02}]":   "3:35: closed[0].end must be after the start",
		"closed: [2027-08-02 12:00]":                       "needs an end",
		"closed: [03/04/2027]":                             "ambiguous",
		"closed: [{end: 2027-08-02}]":                      "needs one of start or ics",
		"closed: [{ics: gone.ics}]":                        `cannot read "gone.ics"`,
		"closed: [{ics: 'webcal://example.com/days.ics'}]": "download the file",
		"closed: [{ics: bad.ics}]":                         `3:16: "bad.ics", line 3: DTSTART has "tomorrow"`,
		"closed: [{ics: page.ics}]":                        "where BEGIN:VCALENDAR should be",
	} {
		if c, problems := compileText(t, berlin+text, beside.read); c != nil || len(problems) != 1 || !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, problems, want)
		}
	}
}

func TestAPathIsRefusedWhereNoFileIsRead(t *testing.T) {
	if c, problems := compileText(t, berlin+"closed: [{ics: /etc/days.ics}]", nil); c != nil || !strings.Contains(problems.Error(), "the CLI, which sends the file's text") {
		t.Errorf("got %v", problems)
	}
}

func TestIsGoesByTheTopLevelKey(t *testing.T) {
	for text, want := range map[string]bool{
		berlin:                                  true,
		`{"timezone": "UTC", "calendar": "a"}`:  true,
		"calendar: a\nopen: {":                  true,
		"name: w\nsettings:\n  calendar: a":     false,
		"{\"wait\": {\n\"calendar\": \"a\"\n}}": false,
		"- calendar: a":                         false,
	} {
		if doc, err := document.One("", []byte(text)); err != nil || Is(doc) != want {
			t.Errorf("%q: want %t (%v)", text, want, err)
		}
	}
}

func TestACalendarInsideAnotherDocumentStandsAlone(t *testing.T) {
	doc, err := document.One("", []byte("hours: &hours {mon: 9-17}\ninline: {calendar: a, open: *hours}\nwrong: {calendar: A}"))
	if err != nil {
		t.Fatal(err)
	}
	root, _ := doc.Parse(MaxYAMLSize)
	wantClosed(t, mustCompile(t, CompileNode(root.Field("inline"), nil).Source, nil), "2027-03-02", "2027-03-03", "2027-03-01T17:00/2027-03-08T09:00")
	if CompileNode(root.Field("wrong"), nil) != nil || !strings.HasPrefix(doc.Problems().Error(), "3:19: wrong.calendar") {
		t.Errorf("got %v", doc.Problems())
	}
}

func TestSourceHoldsTheFilesAndTheComments(t *testing.T) {
	text := "# above\n\n# head\n" + berlin + "closed: # why\n  - ics: a.ics # from HR\n  # between\n  - &b {ics: b.ics}\n  - *b\n\n# below\n"
	c := mustCompile(t, text, files{
		"a.ics": "\ufeff" + icalendar("SUMMARY:K\xc3\r\n \xb6ln\r\nDTSTART:20271224"),
		"b.ics": icalendar("SUMMARY:K\xf6ln \x00\r\nDTSTART:20271227"),
	})
	for _, want := range []string{"# above", "# head", "# why", "# from HR", "# between", "# below", "text: |\n      BEGIN:VCALENDAR\n", "SUMMARY:Kö\n", "SUMMARY:Köln"} {
		if !strings.Contains(c.Source, want) {
			t.Errorf("no %q in:\n%s", want, c.Source)
		}
	}
	again, problems := compileText(t, c.Source, nil)
	if again == nil || again.Source != c.Source {
		t.Fatalf("%v in:\n%s", problems, c.Source)
	}
	wantClosed(t, again, "2027-01-01", "2028-01-01", "2027-12-24/2027-12-25 2027-12-27/2027-12-28")
}

func TestTheTextMayStandInPlaceOfThePath(t *testing.T) {
	c := mustCompile(t, fmt.Sprintf("%sclosed: [{ics: %q}]", berlin, icalendar("DTSTART:20271224")), nil)
	wantClosed(t, c, "2027-01-01", "2028-01-01", "2027-12-24/2027-12-25")
}

func icalendarOfSize(size int) string {
	const line = "COMMENT:0123456\n"
	event := "DTSTART:20271224"
	room := size - len(icalendar(event))
	return icalendar(strings.Repeat(line, room/len(line)) + strings.Repeat("\n", room%len(line)) + event)
}

func TestSizesAreLimited(t *testing.T) {
	beside := files{
		"full.ics": icalendarOfSize(MaxICalendarSize), "over.ics": icalendarOfSize(MaxICalendarSize + 1), "small.ics": icalendarOfSize(200),
	}
	full := mustCompile(t, berlin+"closed:\n- ics: full.ics", beside)
	if again, problems := compileText(t, full.Source, nil); again == nil {
		t.Errorf("the source of a calendar at the limit: %v", problems)
	}
	inline, long := fmt.Sprintf("closed:\n- ics: %q\n", beside["small.ics"]), strings.Repeat("x", MaxYAMLSize/2)
	for text, want := range map[string]string{
		"closed: [{ics: over.ics}]":                                              "larger than the limit of 4 MB for an iCalendar file",
		"closed: [{ics: small.ics}, {ics: full.ics}]":                            "together are larger than the limit of 4 MB",
		"closed:" + strings.Repeat("\n- ics: small.ics", 101):                    "more iCalendar files than the limit of 100",
		"description: " + long + long:                                            "limit of 256 KB",
		inline + "# " + long + long:                                              "limit of 256 KB",
		inline + "- {start: 2027-01-01, name: &a " + long + "}\ndescription: *a": "limit of 256 KB",
	} {
		if _, problems := compileText(t, berlin+text, beside.read); !strings.Contains(problems.Error(), want) {
			t.Errorf("%.60s: got %.200v, want %q", text, problems, want)
		}
	}
}

func FuzzSourceCompilesToTheSameCalendar(f *testing.F) {
	f.Add("open: {mon-thu: [9-12, 1pm-5.30pm], 'fri,sat': 22:00–06:00}\nholidays: de-be\nclosed: [2027-01-05, {ics: a}]", icalendar("DTSTART:20270301\r\nRRULE:FREQ=WEEKLY"))
	f.Add("# note\nclosed:\n- ics: a # b\n- {start: 2027-01-01, end: 2027-02-01 9am}", "\n\t\n"+icalendar("SUMMARY:🎄\r\n\tx\r\nDTSTART:20270301T090000Z\r\nDURATION:P1DT1H"))
	f.Fuzz(func(t *testing.T, text, events string) {
		doc, err := document.One("", []byte(berlin+text))
		if err != nil {
			return
		}
		c, _ := Compile(doc, files{"a": events}.read)
		if c == nil {
			return
		}
		again, problems := compileText(t, c.Source, nil)
		if again == nil {
			t.Fatalf("%v in:\n%s", problems, c.Source)
		}
		want, wantErr := c.year(2027)
		if got, err := again.year(2027); (err == nil) != (wantErr == nil) || !cmp.Equal(got, want, cmp.AllowUnexported(year{})) {
			t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}

func TestADayIsClosedInEverySpellingOfItsDate(t *testing.T) {
	want := closedBetween(t, mustCompile(t, berlin+"closed: [2027-12-24]", nil), "2027-12-01", "2028-01-01")
	for _, date := range []string{"2027/12/24", "24 Dec 2027", "December 24th, 2027", "{start: 24-Dec-2027}"} {
		got := closedBetween(t, mustCompile(t, berlin+"closed:\n- "+date, nil), "2027-12-01", "2028-01-01")
		if diff := cmp.Diff(want, got); diff != "" || len(got) != 1 {
			t.Errorf("%s closes %v\n%s", date, got, diff)
		}
	}
}
