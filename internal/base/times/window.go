package times

import "time"

// Repeat says how often a Window comes round.
type Repeat string

// The ways in which a Window can repeat.
const (
	Once    Repeat = ""
	Weekly  Repeat = "weekly"
	Monthly Repeat = "monthly"
	Yearly  Repeat = "yearly"
)

// Period is the time from Start up to, but not including, End.
type Period struct{ Start, End time.Time }

// Window is a stretch of wall-clock time in a zone, which may repeat. Each repeat
// keeps the wall-clock start and length; from a day that a month lacks, it starts
// on that month's last. There is no occurrence before the first.
type Window struct {
	Start, End Wall
	Zone       *time.Location
	Repeat     Repeat
}

// Length returns how long w is by the wall clock.
func (w Window) Length() time.Duration {
	return w.End.reading.Sub(w.Start.reading)
}

// At returns the occurrence that holds t, in constant time.
func (w Window) At(t time.Time) (Period, bool) {
	if p := w.occurrence(w.lastStartedBy(t)); !t.Before(p.Start) && t.Before(p.End) {
		return p, true
	}
	return Period{}, false
}

// Periods returns, in order, the whole occurrences that overlap [from, to). One
// that a clock change leaves no time for is left out.
func (w Window) Periods(from, to time.Time) []Period {
	n := w.lastStartedBy(from)
	for n > 0 && w.occurrence(n-1).End.After(from) {
		n--
	}
	var periods []Period
	for ; from.Before(to) && (n == 0 || w.repeats()); n++ {
		p := w.occurrence(n)
		if !p.Start.Before(to) {
			break
		}
		if p.End.After(from) && p.End.After(p.Start) {
			periods = append(periods, p)
		}
	}
	return periods
}

func (w Window) repeats() bool {
	return w.Repeat == Weekly || w.Repeat == Monthly || w.Repeat == Yearly
}

// lastStartedBy returns the number of the last occurrence that starts at or
// before t, or 0 if none does.
func (w Window) lastStartedBy(t time.Time) int {
	// A reading two days on is past every offset, so the guess is never too low.
	first, reading := w.Start.reading, t.UTC().Add(2*day)
	var n int
	switch w.Repeat {
	case Weekly:
		n = int((reading.Unix() - first.Unix()) / int64(week/time.Second))
	case Monthly:
		n = (reading.Year()-first.Year())*12 + int(reading.Month()-first.Month())
	case Yearly:
		n = reading.Year() - first.Year()
	}
	for n > 0 && w.occurrence(n).Start.After(t) {
		n--
	}
	return max(n, 0)
}

func (w Window) occurrence(n int) Period {
	if n == 0 {
		return Period{w.Start.In(w.Zone), w.End.In(w.Zone)}
	}
	start := w.Start.reading
	switch w.Repeat {
	case Weekly:
		start = start.AddDate(0, 0, 7*n)
	case Monthly:
		start = addMonths(start, n)
	case Yearly:
		start = addMonths(start, 12*n)
	}
	return Period{Resolve(start, w.Zone), Resolve(start.Add(w.Length()), w.Zone)}
}
