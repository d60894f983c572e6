package ical

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"bide/internal/base/times"
)

// file puts events, whose lines are set apart by |, into a calendar. The first starts on line 2.
func file(events ...string) string {
	return strings.ReplaceAll("BEGIN:VCALENDAR|BEGIN:VEVENT|"+strings.Join(events, "|END:VEVENT|BEGIN:VEVENT|")+"|END:VEVENT|END:VCALENDAR|", "|", "\r\n")
}

func parseInBerlin(t testing.TB, data string) (Events, []Problem) {
	t.Helper()
	zone, err := times.LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return Parse(Text([]byte(data)), zone)
}

func newYear(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }

// in2027 writes each occurrence as its start in UTC and its length.
func in2027(t *testing.T, data string) string {
	t.Helper()
	events, problems := parseInBerlin(t, data)
	periods, err := events.Between(newYear(2027), newYear(2028))
	if err != nil || slices.ContainsFunc(problems, func(p Problem) bool { return !p.Warning }) {
		t.Fatal(problems, err)
	}
	var written []string
	for _, p := range periods {
		written = append(written, p.Start.Format("01-02T15:04+")+times.FormatDuration(p.End.Sub(p.Start)))
	}
	slices.Sort(written)
	return strings.Join(written, " ")
}

const (
	thrice       = "UID:a|DTSTART;TZID=Europe/London:20270601T090000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=3"
	thriceAllDay = "UID:a|DTSTART;VALUE=DATE:20270601|RRULE:FREQ=DAILY;COUNT=3"
)

func TestEventsGiveTheirOccurrences(t *testing.T) {
	for _, c := range []struct{ rule, data, want string }{
		{"an all-day event with no end is one day", file("DTSTART;VALUE=DATE:20270328"), "03-27T23:00+23h"},
		{"so is one that ends as it starts", file("DTSTART;VALUE=DATE:20271224|DTEND;VALUE=DATE:20271224"), "12-23T23:00+24h"},
		{"a date ignores its TZID", file("DTSTART;TZID=Nowhere;VALUE=DATE:20271224"), "12-23T23:00+24h"},
		{"a floating time is in the calendar's zone", file("DTSTART:20270601T090000|DTEND:20270601T100000"), "06-01T07:00+1h"},
		{"the ends may be in different zones", file("DTSTART;TZID=Asia/Tokyo:20270601T090000|DTEND:20270601T030000Z"), "06-01T00:00+3h"},
		{"a duration's days are on the wall clock", file("DTSTART:20270327T120000|DURATION:P1DT1H"), "03-27T11:00+24h"},
		{"a duration's hours are exact", file("DTSTART:20270327T120000|DURATION:PT25H"), "03-27T11:00+25h"},
		{"letter case does not matter", strings.ToLower(file(thrice + ";INTERVAL=200;")), "06-01T08:00+1h 12-18T09:00+1h"},
		{"an alarm's lines are not the event's", file("DTSTART:20271224|BEGIN:VALARM|DURATION:PT5M|END:VALARM"), "12-23T23:00+24h"},
		{"a flaw in another property does no harm", file(`ATTENDEE;CN=a"b:c|DTSTART:20271224|RRULE:`), "12-23T23:00+24h"},
		{"joined files are all read", file("DTSTART:20271224") + "\ufeff" + file("DTSTART:20271225"), "12-23T23:00+24h 12-24T23:00+24h"},
		{"a cancelled event closes nothing", file(thrice + "|STATUS:CANCELLED"), ""},
		{"a repeat keeps both ends on the wall clock", file("DTSTART:20270320T180000|DTEND:20270321T080000|RRULE:FREQ=WEEKLY;COUNT=3"), "03-20T17:00+14h 03-27T17:00+13h 04-03T16:00+14h"},
		{"a repeat from last year reaches into this one", file("DTSTART:20001201|DURATION:P6W|RRULE:FREQ=YEARLY;INTERVAL=2"), "11-30T23:00+42d"},
		{"DTSTART counts though the rule does not name it", file("DTSTART:20270601|RRULE:FREQ=WEEKLY;BYDAY=FR;COUNT=2"), "05-31T22:00+24h 06-03T22:00+24h"},
		{"plain and numbered weekdays add up", file("DTSTART:20270602|RRULE:FREQ=MONTHLY;BYDAY=1WE,FR;COUNT=3"), "06-01T22:00+24h 06-03T22:00+24h 06-10T22:00+24h"},
		{"a day that never comes ends the search", file("DTSTART:20200101|RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30|RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=1|RRULE:FREQ=MONTHLY;BYDAY=53MO"), ""},
		{"UNTIL is included", file("DTSTART:20270601T090000|DURATION:PT1H|RRULE:FREQ=DAILY;UNTIL=20270602T070000Z"), "06-01T07:00+1h 06-02T07:00+1h"},
		{"so is all of an UNTIL date", file("DTSTART:20270601T090000|DURATION:PT1H|RRULE:FREQ=DAILY;UNTIL=20270602"), "06-01T07:00+1h 06-02T07:00+1h"},
		{"the last second of a day in UTC is that day", file("DTSTART:20270601|RRULE:FREQ=DAILY;UNTIL=20270602T235959Z"), "05-31T22:00+24h 06-01T22:00+24h"},
		{"every EXDATE line counts", file(thrice + "|EXDATE:20270601T080000Z|EXDATE;TZID=Europe/Berlin:20270603T100000"), "06-02T08:00+1h"},
		{"an EXDATE may be a date or a floating time", file(thrice + "|EXDATE:20270602,20270603T090000"), "06-01T08:00+1h"},
		{"an EXDATE at another time leaves the event", file(thrice + "|EXDATE:20270601T090000Z,20270602,20270603"), "06-01T08:00+1h"},
		{"a timed EXDATE names an all-day event's day", file(thriceAllDay + "|EXDATE:20270601T220000Z,20270603T000000Z"), "05-31T22:00+24h"},
		{"RDATE adds dates, times and periods", file("DTSTART:20270601T090000Z|DURATION:PT1H|RDATE:20270602,20270603T100000|RDATE;VALUE=PERIOD:20270604T100000Z/PT2H,20270605T100000Z/20270605T130000Z"),
			"06-01T09:00+1h 06-02T09:00+1h 06-03T10:00+1h 06-04T10:00+2h 06-05T10:00+3h"},
		{"RECURRENCE-ID moves or cancels one occurrence", file(
			"UID:a|RECURRENCE-ID:20270601T080000Z|DTSTART:20270601T080000Z|DURATION:PT5H", thrice, "UID:a|RECURRENCE-ID:20270602T080000Z|STATUS:CANCELLED"),
			"06-01T08:00+5h 06-03T08:00+1h"},
		{"a moved occurrence needs no series", file("UID:b|RECURRENCE-ID:20270601|DTSTART:20270602"), "06-01T22:00+24h"},
		{"events that share a UID all count", file("UID:a|DTSTART:20271224", "UID:a|DTSTART:20271225"), "12-23T23:00+24h 12-24T23:00+24h"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			if got := in2027(t, c.data); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func definition(tzid string) string {
	return strings.ReplaceAll("BEGIN:VCALENDAR|BEGIN:VTIMEZONE|TZID:"+tzid+
		"|BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD"+
		"|BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT"+
		"|END:VTIMEZONE|END:VCALENDAR|", "|", "\n")
}

func TestZonesAreFoundByAnyOfTheirNames(t *testing.T) {
	for tzid, name := range map[string]string{
		"W. Europe Standard Time":                   "Europe/Berlin",
		"/mozilla.org/20070129_1/Europe/Berlin":     "Europe/Berlin",
		`"(UTC+01:00) Amsterdam, Berlin, Bern"`:     "Europe/Berlin",
		`"(UTC) Dublin, Edinburgh, Lisbon, London"`: "Europe/London",
		`"(GMT+05.30) Chennai, Kolkata, Mumbai"`:    "Asia/Kolkata",
		`"(UTC-07:00) Chihuahua, La Paz, Mazatlan"`: "America/Mazatlan",
		`"(UTC-08:00) Pacific Time (US & Canada)"`:  "America/Los_Angeles",
		`"Customized, Time Zone"`:                   "America/New_York",
		"EST":                                       "America/New_York",
		"Asia/Tokyo":                                "Asia/Tokyo",
	} {
		defined := definition(`Customized\, Time Zone`) + definition("EST") + definition("Asia/Tokyo")
		event := "DTSTART;TZID=%s:20270101T003000|DURATION:PT1M|RRULE:FREQ=DAILY;BYHOUR=0,1,2,3"
		if in2027(t, file(fmt.Sprintf(event, tzid))+defined) != in2027(t, file(fmt.Sprintf(event, name))) {
			t.Errorf("%s is not %s", tzid, name)
		}
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	const start = "DTSTART:20270601|"
	for data, want := range map[string]string{
		"":                                  "line 1: the file is empty",
		"BEGIN:VCALENDAR\n\nBEGIN:VEVENT\n": `line 3: "VEVENT" has no END`,
		"BEGIN:VCALENDAR\nBEGIN:VEVENT\nEND:VCALENDAR":             `line 3: found "END:VCALENDAR", but "VEVENT" from line 2`,
		"BEGIN:VCALENDAR\nDTSTART:20270601":                        "line 2: DTSTART is outside any event",
		file("SUMMARY:a| b| c|and d"):                              `line 6: "and d" is not NAME:VALUE`,
		file("DTEND :20270601"):                                    `line 3: "DTEND " is not a property's name`,
		file("SUMMARY:a"):                                          "line 2: the event has no DTSTART",
		file(start + "DTSTART:20270602"):                           "line 4: the event has a second DTSTART",
		file("DTSTART:20270230"):                                   `line 3: DTSTART has "20270230"`,
		file(`DTSTART;TZID="UTC:20270601T090000"`):                 "line 3: \"DTSTART;TZID=",
		file("DTSTART;TZID=Mars/Base:20270601T090000"):             `line 3: the time zone "Mars/Base" is unknown`,
		file(`DTSTART;TZID="(UTC+09:00) Berlin":20270601T090000`):  "is unknown",
		file(start + "DTEND:20270531"):                             "line 4: DTEND is before",
		file(start + "DURATION:-P1D"):                              "line 4: DURATION has",
		file(start + "EXDATE:20270601,soon"):                       `line 4: EXDATE has "soon"`,
		file(start + "RRULE:FREQ=SECONDLY"):                        "line 4: FREQ=SECONDLY repeats too often",
		file(start + "RRULE:FREQ=YEARLY;RSCALE=HEBREW"):            "line 4: the RRULE cannot be read",
		file(start + "RRULE:FREQ=YEARLY;BYMONTH=13"):               "line 4: BYMONTH has 13, but it must be between 1 and 12",
		file(start + "RRULE:FREQ=YEARLY;UNTIL=never"):              "line 4: UNTIL is",
		file(start + "EXRULE:FREQ=WEEKLY"):                         "line 4: EXRULE is not supported",
		file(start + "RECURRENCE-ID;RANGE=THISANDFUTURE:20270601"): "line 4: RECURRENCE-ID with RANGE",
		strings.ReplaceAll(definition("a"), "-0400", "4") + file("DTSTART;TZID=a:20270601T090000"):       "line 4: this part of a VTIMEZONE needs",
		strings.ReplaceAll(definition("a"), "YEARLY", "HOURLY") + file("DTSTART;TZID=a:20270601T090000"): "line 2: the file's VTIMEZONEs change their clocks too often",
	} {
		if _, problems := parseInBerlin(t, data); len(problems) != 1 || problems[0].Warning || !strings.Contains(problems[0].String(), want) {
			t.Errorf("%q: got %v, want %q", data, problems, want)
		}
	}
}

func TestWhatIsProbablyNotMeantIsPointedOutOnce(t *testing.T) {
	for data, want := range map[string]string{
		"BEGIN:VCALENDAR\nEND:VCALENDAR": "line 1: the file has no events",
		file("DTSTART:20270601|END:VEVENT|BEGIN:VTODO|DTSTART:20270602|END:VTODO|BEGIN:VEVENT|DTSTART:20270603"): `line 5: "VTODO" is not an event`,
		file("DTSTART:20270601T090000", "DTSTART:20270602T090000"):                                               "line 3: an event that ends when it starts closes nothing",
		file(thrice + "|EXDATE:20270602T010000,20270603T010000"):                                                 "line 7: an EXDATE that names no zone",
		file(`DTSTART:20271031|DESCRIPTION:Observance\nTo hide`):                                                 "line 2: this event is an observance",
	} {
		if _, problems := parseInBerlin(t, data); len(problems) != 1 || !problems[0].Warning || !strings.HasPrefix(problems[0].String(), want) {
			t.Errorf("%q: got %v, want %q", data, problems, want)
		}
	}
}

func TestRulesThatTakeTooLongAreRefused(t *testing.T) {
	events, _ := parseInBerlin(t, file("DTSTART:00010101|RRULE:FREQ=HOURLY;COUNT=999999999"))
	if _, err := events.Between(newYear(2027), newYear(2028)); err == nil || !strings.Contains(err.Error(), "too long to work out, at the event on line 2") {
		t.Errorf("got %v", err)
	}
}

func TestTextIsTheSameHoweverTheFileWasSaved(t *testing.T) {
	const want = "A:€\n ö\nB:c\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(want)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, data := range []string{
		"\ufeffA:€\r\n ö\r\nB:c\r\n\x1a", "A:€\r ö\rB:c\r", "A:\xe2\r\n \x82\xacö\r\nB:c\r\n", "\ufeffA:\xe2\x82\n \xacö\nB:c\n", "A:\x80\n \xf6\nB:c\n", string(wide),
	} {
		if got := Text([]byte(data)); got != want {
			t.Errorf("%q: got %q", data, got)
		}
	}
}

func FuzzAnyFileGivesEventsOrALine(f *testing.F) {
	f.Add(file(thrice+"|EXDATE:20270602|RDATE:20270604T100000Z/PT2H", "UID:a|RECURRENCE-ID:20270601|DTSTART:20270602"))
	f.Add(definition("a") + file("DTSTART;TZID=a:20270601T090000|DTEND:20270602|RRULE:FREQ=YEARLY;BYWEEKNO=1,-1;BYDAY=MO;BYSETPOS=-1;WKST=SU;UNTIL=20280101"))
	f.Add(file("SUMMARY:K\xc3| \xb6ln|DTSTART;TZID=\"(UTC+01:00) Berlin\":20270601T090000"))
	f.Fuzz(func(t *testing.T, data string) {
		text := Text([]byte(data))
		if !utf8.ValidString(text) || Text([]byte(text)) != text {
			t.Fatalf("the text is not clean: %q", text)
		}
		events, problems := parseInBerlin(t, data)
		for _, p := range problems {
			if p.Line < 1 || p.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("no such line: %s", p)
			}
		}
		periods, _ := events.Between(newYear(2027), newYear(2028))
		if slices.ContainsFunc(periods, func(p times.Period) bool { return !p.End.After(p.Start) }) {
			t.Fatalf("an empty period in %v", periods)
		}
	})
}
