package calendar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bide/internal/base/times"
)

const office = berlin + "open: {mon-fri: 09:00-17:00}\nholidays: [DE]\n"

func TestOpenHoursAreReadAsPeopleTypeThem(t *testing.T) {
	// 1 March 2027 is a Monday.
	for open, want := range map[string]string{
		"{Monday – Sunday: 9:00 – 17:30}":             "2027-02-28T17:30/2027-03-01T09:00 2027-03-01T17:30/2027-03-02T09:00",
		"{daily: 9AM to 5.30 p.m.}":                   "2027-02-28T17:30/2027-03-01T09:00 2027-03-01T17:30/2027-03-02T09:00",
		"{fri-mon: 9-17}":                             "2027-02-28T17:00/2027-03-01T09:00 2027-03-01T17:00/2027-03-05T09:00",
		`{"sat, Sun": 00:00-24:00, weekdays: Closed}`: "2027-03-01/2027-03-06",
		"{sun: 22:00-06:00, Mondays: 9pm-12am}":       "2027-03-01T06:00/2027-03-01T21:00",
		"{mon: [13:00-17:00, 09:00-12:00]}":           "2027-02-22T17:00/2027-03-01T09:00 2027-03-01T12:00/2027-03-01T13:00 2027-03-01T17:00/2027-03-08T09:00",
		"\n  mon & tues: 00:00-12:00, 11:00-24:00":    "",
	} {
		t.Run(open, func(t *testing.T) {
			wantClosed(t, mustCompile(t, berlin+"open: "+open, nil), "2027-03-01", "2027-03-02", want)
		})
	}
}

func TestAHeldRunWaitsOverEasterAndCountsOpenHours(t *testing.T) {
	c := mustCompile(t, office, nil)
	opens, err := c.OpensAt(at(t, c, "2027-03-25T16:30:00Z"))
	if err != nil || opens != at(t, c, "2027-03-30T07:00:00Z") {
		t.Fatalf("opens at %s, %v", opens, err)
	}
	for open, want := range map[time.Duration]string{
		0:                         "2027-03-30 09:00",
		8 * time.Hour:             "2027-03-30 17:00",
		8*time.Hour + time.Second: "2027-03-31 09:00:01",
		10 * time.Hour:            "2027-03-31T09:00:00Z",
	} {
		if got, err := c.Add(opens, open); err != nil || got != at(t, c, want) {
			t.Errorf("%s later: got %s, %v; want %s", open, got, err, want)
		}
	}
}

func TestOpenTimeIsRealTimeAcrossAClockChange(t *testing.T) {
	c := mustCompile(t, berlin+"open: {sat: 22:00-06:00}", nil)
	for start, want := range map[string]string{"2027-03-27": "2027-04-03 23:00", "2027-10-30": "2027-10-31 05:00"} {
		if got, err := c.Add(at(t, c, start), 8*time.Hour); err != nil || got != at(t, c, want) {
			t.Errorf("from %s: got %s, %v; want %s", start, got, err, want)
		}
	}
}

func TestPeriodsThatTouchAreOneAndAreNotClipped(t *testing.T) {
	c := mustCompile(t, office+"closed: [{start: 2026-12-28, end: 2028-12-29, name: Rebuilding}, 2028-12-29, {start: 2029-01-02}]", nil)
	wantClosed(t, c, "2027-06-01", "2027-06-02", "2026-12-24T17:00/2029-01-03T09:00")
	wantClosed(t, c, "2029-01-03 09:00", "2029-01-03 17:00", "")
	wantClosed(t, c, "2027-06-02", "2027-06-01", "")
}

func TestAPeriodWithNoEndInSightIsCut(t *testing.T) {
	wantClosed(t, mustCompile(t, berlin+"open: {daily: closed}", nil), "2027-06-01", "2027-06-02", "2027-06-01/2027-06-02")
}

func TestADayIsOpenIfAnyOfItIs(t *testing.T) {
	c := mustCompile(t, berlin+"open: {thu: 9-17, fri: 22:00-00:01}\nholidays: DE", nil)
	for date, want := range map[int]bool{17: false, 18: true, 19: true, 20: true, 21: false, 26: false} {
		if got, err := c.OpenOn(2027, time.March, date); err != nil || got != want {
			t.Errorf("%d March: got %t, %v", date, got, err)
		}
	}
}

func TestAHolidayClosesItsOwnDayAndTheObservedOne(t *testing.T) {
	c := mustCompile(t, "calendar: us\ntimezone: America/Los_Angeles\nholidays: [us]", nil)
	wantClosed(t, c, "2027-12-01", "2028-01-10", "2027-12-24/2027-12-26 2027-12-31/2028-01-02")
}

func TestSearchesAreBounded(t *testing.T) {
	hourly := "DTSTART:20270101T000000Z\r\nDURATION:PT1M\r\nRRULE:FREQ=HOURLY;BYMINUTE=0,"
	beside := files{"often": icalendar(hourly + "10,20"), "too-often": icalendar(hourly + "1,2,3,4,5,6,7,8,9,10,11")}
	never := mustCompile(t, berlin+"open: {daily: closed}", nil)
	often, tooOften := mustCompile(t, berlin+"closed: {ics: often}", beside), mustCompile(t, berlin+"closed: {ics: too-often}", beside)
	now := at(t, never, "2027-03-01 12:00")
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"closed for the next 5 years":          never.Check(now),
		"does not open within 100 years":       second(never.OpensAt(now)),
		"is not open for 1h within 100 years":  second(never.Add(now, time.Hour)),
		"cannot be counted backwards":          second(never.Add(now, -time.Hour)),
		"longer than the limit of 100 years":   second(never.Closed(now, now.AddDate(101, 0, 0))),
		"to 2032-03-01: its iCalendar events":  often.Check(now),
		"more often than the limit of 100,000": second(often.Closed(now, now.AddDate(4, 0, 0))),
		"in 2027: its iCalendar events occur":  second(tooOften.OpensAt(now)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := often.Closed(now, now.AddDate(3, 9, 0)); err != nil {
		t.Errorf("a span within the limit: %v", err)
	}
}

func TestCheckPassesACalendarThatOpensWithinFiveYears(t *testing.T) {
	c := mustCompile(t, berlin+"closed: {start: 2027-01-01, end: 2033-01-01}", nil)
	if err := c.Check(at(t, c, "2028-01-02")); err != nil {
		t.Error(err)
	}
	if c.Check(at(t, c, "2027-12-31")) == nil {
		t.Error("closed for 5 years and a day, but passed")
	}
}

func TestAnswersAgreeWithReadingTheClock(t *testing.T) {
	const step = 15 * time.Minute
	for _, zone := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Kathmandu", "Europe/Berlin"} {
		c := mustCompile(t, "calendar: a\nopen: {mon-sat: [08:00-12:00, 20:00-07:00]}\nclosed: [2027-12-30]\ntimezone: "+zone, nil)
		isOpen := func(t time.Time) bool {
			t = t.In(c.Zone)
			hour, weekday := t.Hour(), t.Weekday()
			return t.Format(time.DateOnly) != "2027-12-30" &&
				(weekday != time.Sunday && (hour >= 8 && hour < 12 || hour >= 20) || weekday != time.Monday && hour < 7)
		}
		random := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			start := at(t, c, []string{"2027-03-25", "2027-10-28", "2027-12-28"}[random.IntN(3)]).Add(time.Duration(random.IntN(700)) * step)
			opens := start
			end := start
			open := time.Duration(random.IntN(200)) * step
			for !isOpen(opens) {
				opens = opens.Add(step)
			}
			for left := open; left > 0; end = end.Add(step) {
				if isOpen(end) {
					left -= step
				}
			}
			if got, err := c.OpensAt(start); err != nil || got != opens {
				t.Fatalf("%s from %s: opens at %s, %v; want %s", zone, start, got, err, opens)
			}
			if got, err := c.Add(start, open); err != nil || got != end {
				t.Fatalf("%s from %s: %s ends at %s, %v; want %s", zone, start, open, got, err, end)
			}
			closed, err := c.Closed(start, start.Add(step))
			if err != nil || isOpen(start) != (len(closed) == 0) || slices.ContainsFunc(closed, func(p times.Period) bool {
				return p.End != opens || !isOpen(p.Start.Add(-step)) || isOpen(p.Start)
			}) {
				t.Fatalf("%s at %s: closed %v, %v", zone, start, closed, err)
			}
		}
	}
}

func TestManyMayAskAtOnce(t *testing.T) {
	c := mustCompile(t, berlin+"holidays: JP", nil)
	var asking sync.WaitGroup
	for i := range 60 {
		asking.Go(func() {
			if open, err := c.OpenOn(2020+i%20, time.January, 1); open || err != nil {
				t.Errorf("New Year %d: got %t, %v", 2020+i%20, open, err)
			}
		})
	}
	asking.Wait()
}

func BenchmarkTenThousandEvents(b *testing.B) {
	for name, rule := range map[string]string{"single": "", "yearly": "\r\nRRULE:FREQ=YEARLY"} {
		events := make([]string, 10_000)
		for i := range events {
			start := time.Date(2027, 1, 1, 0, 50*i, 0, 0, time.UTC)
			events[i] = fmt.Sprintf("UID:%d\r\nSUMMARY:Stocktaking\r\nDTSTART;TZID=Europe/Berlin:%s\r\nDTEND;TZID=Europe/Berlin:%s%s",
				i, start.Format("20060102T150405"), start.Add(20*time.Minute).Format("20060102T150405"), rule)
		}
		c := mustCompile(b, office+"closed:\n- ics: a", files{"a": icalendar(events...)})
		now := at(b, c, "2027-03-01")
		ask := func(b *testing.B, t time.Time) {
			if _, err := c.OpensAt(t); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(name+"/compile", func(b *testing.B) {
			for b.Loop() {
				mustCompile(b, c.Source, nil)
			}
		})
		b.Run(name+"/first question", func(b *testing.B) {
			for b.Loop() {
				c.years.Purge()
				ask(b, now)
			}
		})
		b.Run(name+"/later questions", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				ask(b, now.Add(time.Duration(i%7000)*time.Hour))
			}
		})
	}
}
