package engine

import (
	"time"

	"bide/internal/core/workflow"
)

const (
	firstDelay   = 5 * time.Second
	longestDelay = time.Hour
	jitterShare  = 0.2
)

// nextAttempt returns when to try again after a failure, or false once the
// policy is spent. A server's Retry-After can only lengthen the delay.
func (r *Run) nextAttempt(policy workflow.Retry, open *OpenStep, f *Failure) (time.Time, bool) {
	if !f.Transient {
		return time.Time{}, false
	}
	if policy.Period == 0 {
		left := open.FailingSince.Add(workflow.MaxCountedPeriod).Sub(r.now)
		allowed := open.Failures <= policy.Count && (f.RetryAfter <= 0 || f.RetryAfter <= left)
		return r.now.Add(max(policy.Interval, f.RetryAfter)), allowed
	}
	left := open.FailingSince.Add(policy.Period).Sub(r.now)
	if left <= 0 || f.RetryAfter > left {
		return time.Time{}, false
	}
	backoff := min(firstDelay<<min(open.Failures-1, 10), longestDelay)
	varied := time.Duration(float64(backoff) * (1 + jitterShare*(2*r.env.Random()-1))).Round(time.Millisecond)
	return r.now.Add(min(max(varied, f.RetryAfter), left)), true
}
