package ical

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/teambition/rrule-go"
)

func TestRulesAgreeWithTheLibraryWhereItEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 1000 {
		text := pick(
			"FREQ=YEARLY"+pick("", ";BYMONTH=2,11", ";BYDAY=20MO,-1FR", ";BYMONTH=5,3;BYDAY=-1MO,2SU", ";BYYEARDAY=1,60,-1",
				";BYWEEKNO=1,20,-1;BYDAY=MO,SU", ";BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8", ";BYDAY=MO,TU;BYSETPOS=3,-2", ";BYMONTHDAY=13"),
			"FREQ=MONTHLY"+pick("", ";BYMONTHDAY=31,-3", ";BYDAY=5FR,-2TU", ";BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1,1", ";BYDAY=FR;BYMONTHDAY=13"),
			"FREQ=WEEKLY"+pick("", ";BYDAY=SU,TU", ";BYDAY=SA,MO;BYMONTH=1,12"),
			"FREQ=DAILY"+pick("", ";BYDAY=SA,SU", ";BYMONTH=2", ";BYMONTHDAY=-1"),
			"FREQ=HOURLY"+pick(";BYMONTHDAY=1", ";BYDAY=MO;BYMONTH=6"),
		) + pick("", "", ";INTERVAL=5", ";INTERVAL=11") + pick("", ";WKST=SU", ";WKST=TH") +
			pick("", "", ";BYHOUR=17,9", ";BYMINUTE=0,30;BYSECOND=5,6")
		options, err := rrule.StrToROption(text)
		if err != nil {
			t.Fatal(err)
		}
		options.Dtstart = newYear(2020).Add(time.Duration(random.IntN(2_000_000)) * time.Minute)
		library, err := rrule.NewRRule(*options)
		if err != nil {
			t.Fatal(err)
		}
		// The library counts DTSTART only if the rule names it.
		start := library.After(options.Dtstart, true)
		if start.IsZero() {
			continue
		}
		ending := pick("", fmt.Sprint(";COUNT=", 1+random.IntN(300)), ";UNTIL=20270601T120000")
		if options, err = rrule.StrToROption(text + ending); err != nil {
			t.Fatal(err)
		}
		options.Dtstart = start
		if library, err = rrule.NewRRule(*options); err != nil {
			t.Fatal(err)
		}
		r, err := parseRule(property{name: "RRULE", text: "RRULE:" + text + ending}, start, func(until stamp) time.Time { return until.reading })
		if err != nil {
			t.Fatal(err)
		}
		from, work := start.Add(time.Duration(random.IntN(30_000))*time.Hour+time.Second/2), fullBudget
		to := from.AddDate(3, 0, 0)
		if got, want := slices.Collect(r.between(from, to, &work)), library.Between(from, to, false); !slices.Equal(got, want) {
			t.Fatalf("%s%s from %s, between %s and %s:\n got %.300v\nwant %.300v", text, ending, start, from, to, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}
