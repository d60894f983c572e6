package cron

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"bide/internal/base/times"
)

func mustZone(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := times.LoadZone(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func utc(t testing.TB, text string) time.Time {
	t.Helper()
	parsed, err := times.ParseTime(text, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestTimesFollowInOrderBothWays(t *testing.T) {
	for _, c := range []struct {
		rule, cron, zone, after string
		want                    []string
	}{
		{"a fixed time fires once in a repeated hour", "30 1 * * *", "America/New_York", "2027-11-07", []string{"2027-11-07 05:30", "2027-11-08 06:30"}},
		{"an interval fires in both passes", "*/20 * * * *", "Europe/London", "2027-10-30 23:59", []string{
			"2027-10-31 00:00", "2027-10-31 00:20", "2027-10-31 00:40", "2027-10-31 01:00", "2027-10-31 01:20", "2027-10-31 01:40", "2027-10-31 02:00",
		}},
		{"a skipped time fires when the gap ends", "0 1 28 3 *", "Europe/Lisbon", "2027-01-01", []string{"2027-03-28 01:00", "2028-03-28 00:00"}},
		{"skipped times fire as one", "15,45 2 * * *", "Europe/Berlin", "2027-03-28", []string{"2027-03-28 01:00", "2027-03-29 00:15"}},
		{"29 February skips 2100", "0 6 29 2 *", "UTC", "2096-01-01", []string{"2096-02-29 06:00", "2104-02-29 06:00"}},
		{"either day field may match", "0 0 13 * fri", "UTC", "2027-01-07", []string{"2027-01-08", "2027-01-13", "2027-01-15"}},
		{"a weekday fires where the date never comes", "0 0 30 2 mon", "UTC", "2027-01-01", []string{"2027-02-01", "2027-02-08"}},
	} {
		t.Run(c.rule, func(t *testing.T) {
			cron := mustParse(t, c.cron)
			zone := mustZone(t, c.zone)
			at := utc(t, c.after)
			for i, text := range c.want {
				next := cron.Next(at, zone)
				if !next.Equal(utc(t, text)) {
					t.Fatalf("after %s came %s, want %s", at, next, text)
				}
				if previous := cron.Previous(next.Add(-time.Nanosecond), zone); i > 0 && !previous.Equal(at) {
					t.Fatalf("before %s came %s, want %s", next, previous, at)
				}
				at = next
			}
		})
	}
}

func TestNextAgreesWithCronos(t *testing.T) {
	type vector struct {
		Cron, Zone  string
		After, Next time.Time
		Tags        []string
	}
	vectors := []vector{{Cron: "0 0 31 * *", Zone: "UTC", After: utc(t, "2027-01-31"), Next: utc(t, "2027-03-31")}}
	for _, name := range []string{"dst.json", "next.json"} {
		data, err := os.ReadFile("../../../../../shared/vectors/cron/" + name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var file struct{ Cases []vector }
		if err := errors.Join(err, json.Unmarshal(data, &file)); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, file.Cases...)
	}
	vectors = slices.DeleteFunc(vectors, func(v vector) bool {
		return slices.Contains(v.Tags, "L-W-#") || slices.Contains(v.Tags, "dom-and-dow")
	})
	for _, v := range vectors {
		if got := mustParse(t, v.Cron).Next(v.After, mustZone(t, v.Zone)); !got.Equal(v.Next) {
			t.Errorf("%q in %s after %s: got %s, want %s", v.Cron, v.Zone, v.After, got, v.Next.UTC())
		}
	}
	t.Logf("%d cases", len(vectors))
}

// watchClock looks at the wall clock once a minute, as a cron daemon would.
func watchClock(c *Cron, zone *time.Location, from, to time.Time) []time.Time {
	readingAt := func(t time.Time) time.Time { return t.Add(times.OffsetAt(t, zone)) }
	matches := func(r time.Time) bool {
		return c.minutes.has(r.Minute()) && c.hours.has(r.Hour()) && c.months.has(int(r.Month())) && c.firesOn(r.Day(), r.Weekday())
	}
	var fired []time.Time
	latest := readingAt(from.Add(-time.Minute))
	for t := from; t.Before(to); t = t.Add(time.Minute) {
		fires := c.bothPasses && matches(readingAt(t))
		for latest.Before(readingAt(t)) {
			latest = latest.Add(time.Minute)
			fires = fires || matches(latest)
		}
		if fires {
			fired = append(fired, t)
		}
	}
	return fired
}

func TestNextAndPreviousAgreeWithWatchingTheClock(t *testing.T) {
	changes := [][2]string{
		{"America/New_York", "2027-03-14 07:00"}, {"America/New_York", "2027-11-07 06:00"},
		{"Europe/Berlin", "2040-03-25 01:00"}, {"Europe/Berlin", "2040-10-28 01:00"},
		{"Australia/Lord_Howe", "2027-04-03 15:00"}, {"Australia/Lord_Howe", "2027-10-02 15:30"}, // half an hour
		{"America/Santiago", "2027-04-04 03:00"}, {"America/Santiago", "2027-09-05 04:00"}, // at midnight
		{"Antarctica/Troll", "2027-03-28 01:00"}, {"Antarctica/Troll", "2027-10-31 01:00"}, // two hours
		{"Pacific/Apia", "2011-12-30 10:00"}, // a whole day
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 400 {
		change := changes[random.IntN(len(changes))]
		zone, middle := mustZone(t, change[0]), utc(t, change[1])
		if times.OffsetAt(middle.Add(-time.Second), zone) == times.OffsetAt(middle, zone) {
			t.Fatalf("%s is no clock change", change)
		}
		c := mustParse(t, fmt.Sprint(
			pick("*", "0", "30", "59", "15,45", "*/20", "25-35", fmt.Sprint(random.IntN(60))), " ",
			pick("*", "0", "1", "2", "3", "23", "1,2", "0-2", "*/2"), " ",
			pick("* * *", "* * *", "*/2 * *", "1 * 0-5")))
		fired := watchClock(c, zone, middle.Add(-4*day), middle.Add(4*day))
		for range 40 {
			reach := []int{3 * 60, 26 * 60}[random.IntN(2)]
			at := middle.Add(time.Duration(random.IntN(2*reach)-reach)*time.Minute + time.Duration(random.IntN(3)-1))
			i := slices.IndexFunc(fired, at.Before)
			if got := c.Next(at, zone); !got.Equal(fired[i]) {
				t.Fatalf("%s in %s after %s: got %s, want %s", c, zone, at, got, fired[i])
			}
			if got := c.Previous(at, zone); !got.Equal(fired[i-1]) {
				t.Fatalf("%s in %s at or before %s: got %s, want %s", c, zone, at, got, fired[i-1])
			}
		}
	}
}

func BenchmarkNextAndPrevious(b *testing.B) {
	zone, now := mustZone(b, "Europe/Berlin"), utc(b, "2100-01-01")
	for name, text := range map[string]string{"every minute": "* * * * *", "leap day": "0 6 29 2 *"} {
		c := mustParse(b, text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.Next(now, zone)
				c.Previous(now, zone)
			}
		})
	}
}
