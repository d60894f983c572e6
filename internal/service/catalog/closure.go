package catalog

import (
	"context"
	"errors"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
	"bide/internal/service/ids"
)

// A buffer lies between these two, so that a backlog arrives spread out.
const (
	shortestBuffer = time.Minute
	longestBuffer  = time.Hour
)

// lateWake is how late the end of a hold can be acted on, on AWS. A buffer ends so long before its calendar closes again.
const lateWake = 2 * time.Minute

// askAgainAfter is how long a run is held before a calendar that could not answer is asked again.
const askAgainAfter = 5 * time.Minute

// Closure is the time for which a delayed start holds runs. The zero value holds none.
type Closure struct {
	Until time.Time
	// Trouble, unless empty, says why the calendar gives no answer. To run in a holiday would be worse than to wait.
	Trouble string

	// closesAgain, unless zero, ends the opening that follows, so soon that a buffer could miss it.
	closesAgain time.Time
}

// Holds says whether runs are held.
func (c Closure) Holds() bool { return !c.Until.IsZero() }

// Buffer draws the time from the closure's end to a run's start. An opening that is too short for one has none.
func (c Closure) Buffer(random *ids.Source) time.Duration {
	longest := longestBuffer
	if !c.closesAgain.IsZero() {
		longest = c.closesAgain.Sub(c.Until) - lateWake
	}
	if longest < shortestBuffer {
		return 0
	}
	spread := time.Duration(random.Fraction() * float64(longest-shortestBuffer))
	return shortestBuffer + spread.Round(time.Second)
}

// Closure returns what a delayed start, which may be nil, does to a run that is triggered at a time.
func (cs *Calendars) Closure(ctx context.Context, delay *workflow.DelayedStart, at time.Time) (Closure, error) {
	if delay == nil || delay.Calendar == "" {
		if until, active := delay.HoldsUntil(at); active {
			return Closure{Until: until.UTC()}, nil
		}
		return Closure{}, nil
	}
	days, err := cs.Compiled(ctx, delay.Calendar)
	if errors.Is(err, refuse.ErrNotFound) {
		return troubled(err, at), nil
	}
	if err != nil {
		return Closure{}, err
	}
	return closureOf(days, delay, at), nil
}

func closureOf(days *calendar.Calendar, delay *workflow.DelayedStart, at time.Time) Closure {
	opens, err := days.OpensAt(at)
	if err != nil {
		return troubled(err, at)
	}
	if !opens.After(at) {
		return Closure{}
	}
	closed := Closure{Until: opens.UTC()}
	if !delay.Buffer {
		return closed
	}
	next, err := days.Closed(opens, opens.Add(longestBuffer+lateWake))
	if err != nil {
		return troubled(err, at)
	}
	if len(next) > 0 {
		closed.closesAgain = next[0].Start
	}
	return closed
}

func troubled(trouble error, at time.Time) Closure {
	return Closure{Until: at.Add(askAgainAfter), Trouble: trouble.Error()}
}
