package times

import "time"

// Sooner says whether a comes before b, where a zero time means never.
func Sooner(a, b time.Time) bool { return !a.IsZero() && (b.IsZero() || a.Before(b)) }

// Earliest returns the sooner of two times, where a zero one means never.
func Earliest(a, b time.Time) time.Time {
	if Sooner(b, a) {
		return b
	}
	return a
}
