package engine

import (
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// The backoff doubles from firstDelay up to longestDelay. It varies by jitterShare either way.
const (
	firstDelay   = 5 * time.Second
	longestDelay = time.Hour
	jitterShare  = 0.2
)

// failureStreak is a task's failed attempts in a row.
type failureStreak struct {
	count int
	// lasted is the time from the first failure to the last.
	lasted time.Duration
	last   *Failure
}

// delay returns how long to wait for the next attempt, or false once the policy is spent.
// A server's Retry-After can only lengthen the delay.
func (s failureStreak) delay(policy workflow.Retry, random func() float64) (time.Duration, bool) {
	switch {
	case !s.last.Transient:
		return 0, false
	case policy.Period == 0:
		return s.countedDelay(policy)
	}
	left := policy.Period - s.lasted
	if left <= 0 || s.last.RetryAfter > left {
		return 0, false
	}
	backoff := times.Backoff(firstDelay, s.count-1, longestDelay)
	jitter := 1 + jitterShare*(2*random()-1)
	delay := time.Duration(float64(backoff) * jitter).Round(time.Millisecond)
	delay = max(delay, s.last.RetryAfter)
	return min(delay, left), true
}

func (s failureStreak) countedDelay(policy workflow.Retry) (time.Duration, bool) {
	asked := s.last.RetryAfter
	askedTooMuch := asked > 0 && asked > workflow.MaxCountedPeriod-s.lasted
	if s.count > policy.Count || askedTooMuch {
		return 0, false
	}
	return max(policy.Interval, asked), true
}
