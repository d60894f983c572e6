package engine

import "time"

// clock is the time that the caller has last given. It stands still between calls.
type clock struct{ now time.Time }

// reached says whether a time has come. The zero time never does.
func (c *clock) reached(t time.Time) bool { return !t.IsZero() && !t.After(c.now) }
